package io.feedberg.run;

import io.feedberg.config.CatalogSettings;
import io.feedberg.config.Feed;
import io.feedberg.config.Secrets;
import io.feedberg.poll.Cancellation;
import io.feedberg.poll.PollSettings;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a run was asked to do, checked and complete. */
public record RunRequest(
    String runId,
    Instant start,
    CatalogSettings catalog,
    List<Feed> feeds,
    PollSettings polling,
    boolean dryRun,
    boolean force,
    List<String> arguments,
    Secrets secrets,
    Clock clock,
    Progress progress,
    Cancellation cancellation,
    @Nullable WatchState watch) {
  @Nullable TableWatch tableWatch() {
    return watch == null ? null : watch.of(catalog);
  }
}
