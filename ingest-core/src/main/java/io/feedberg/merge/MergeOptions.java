package io.feedberg.merge;

import io.feedberg.config.ChangeSettings;
import io.feedberg.config.Feed;
import io.feedberg.state.ReadOptions;
import java.time.Clock;
import java.util.List;

/**
 * What a run asks of each of its merges.
 *
 * @param feeds as they are configured
 * @param force whether to let through what a guard would refuse
 */
public record MergeOptions(
    String runId,
    String engine,
    List<Feed> feeds,
    ReadOptions reading,
    boolean dryRun,
    boolean force,
    Clock clock) {

  /** For a feed that a list has named, and whose result is still to come. */
  ChangeSettings defaults() {
    return feeds.stream().map(Feed::changes).filter(ChangeSettings::logged).findAny().isPresent()
        ? ChangeSettings.DEFAULT
        : feeds.get(0).changes();
  }
}
