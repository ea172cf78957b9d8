package io.feedberg.run;

import io.feedberg.poll.PollResult;
import io.feedberg.run.RunRecord.FeedOutcome;
import io.feedberg.state.FeedStateTable;
import io.feedberg.state.FeedStatus;
import io.feedberg.storage.Snapshots;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;

/** One table's part of a {@link WatchState}. */
final class TableWatch {
  /**
   * Each run parses and rewrites the list of all snapshots. With a commit every few seconds, a
   * week's would be a hundred megabytes.
   */
  static final int MOST_SNAPSHOTS = 1_000;

  private final Map<String, FeedStatus> unsaved = new HashMap<>();
  private final Map<String, List<String>> notes = new HashMap<>();
  private @Nullable Map<String, FeedStatus> stored;
  private String version = "";
  private Map<String, String> errors = Map.of();
  private Instant loggedAt = Instant.EPOCH;
  private @Nullable Instant nextDue;
  private boolean wasIdle;

  /** The feeds' rows as idle runs have left them, unless someone has changed the entries since. */
  synchronized Map<String, FeedStatus> statuses(Optional<Table> entries, FeedStateTable table) {
    wasIdle = false;
    String now = entries.map(found -> found.uuid() + "@" + Snapshots.currentId(found)).orElse("");
    if (stored == null || !now.equals(version)) {
      unsaved.clear();
      stored = table.read();
      version = now;
    }
    Map<String, FeedStatus> all = new HashMap<>(stored);
    all.putAll(unsaved);
    return all;
  }

  /** Takes a run that has merged all it read, and says whether it may go unrecorded. */
  synchronized boolean isIdle(RunRecord run, RunTotals totals, String epoch) {
    totals.statuses(epoch).forEach(status -> unsaved.put(status.feed(), status));
    nextDue = totals.nextDue().orElse(null);
    boolean hasNews = hasNewRemarks(run);
    wasIdle =
        !hasNews
            && run.error() == null
            && run.status() != RunRecord.Status.INTERRUPTED
            && !totals.changedTheTable()
            && run.rejected() == 0
            && run.drift().isEmpty()
            && Duration.between(loggedAt, run.startedAt()).abs().compareTo(RunTotals.REWRITE_EVERY)
                < 0;
    if (!wasIdle) {
      loggedAt = run.error() == null ? run.startedAt() : Instant.EPOCH;
    }
    return wasIdle;
  }

  private boolean hasNewRemarks(RunRecord run) {
    Map<String, String> before = errors;
    errors = new HashMap<>();
    boolean found = false;
    for (FeedOutcome feed : run.feeds()) {
      if (feed.error() != null) {
        errors.put(feed.name(), feed.error());
      } else if (feed.status() != PollResult.Status.NOT_DUE) {
        boolean differ = !feed.notes().equals(notes.put(feed.name(), feed.notes()));
        found |= (differ && !feed.notes().isEmpty()) || feed.status() == PollResult.Status.DEFERRED;
      }
    }
    return found || !errors.equals(before);
  }

  /** These rows, and those that idle runs have held back. The next run reads the table again. */
  synchronized Collection<FeedStatus> withUnsaved(List<FeedStatus> fresh) {
    Map<String, FeedStatus> all = new HashMap<>(unsaved);
    fresh.forEach(status -> all.put(status.feed(), status));
    stored = null;
    return all.values();
  }

  synchronized boolean wasIdle() {
    return wasIdle;
  }

  synchronized Optional<Instant> nextDue() {
    return Optional.ofNullable(nextDue);
  }
}
