package io.feedberg.run;

import io.feedberg.storage.StrictTransaction;
import io.feedberg.table.CommitSummary;
import java.util.Optional;
import java.util.UUID;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;

/**
 * How far the feeds table accounts for the entries table's edits. An edit that it missed, because
 * the run died or overlapped another, puts all feed state in doubt: the feed might go back to the
 * very body that is on record, and would then seem unchanged.
 *
 * @param through every edit up to this sequence number is accounted for, or is in {@code doubted}
 * @param doubted the newest edit that was missed; state that was saved before it does not count
 */
record Reckoning(UUID entries, long through, long doubted) {
  private static final Watermark THROUGH = new Watermark("feedberg.reckoned-through");
  private static final Watermark DOUBTED = new Watermark("feedberg.doubted-through");

  static Reckoning atStart(Table entries, Optional<Table> feeds) {
    UUID id = entries.uuid();
    long through = feeds.map(table -> THROUGH.read(table, id)).orElse(0L);
    long missed =
        Watermark.newest(
            Watermark.snapshotsAfter(entries, through)
                .filter(snapshot -> editorOf(snapshot).isPresent()));
    return new Reckoning(
        id,
        Watermark.newest(Watermark.snapshotsAfter(entries, 0)),
        Math.max(missed, feeds.map(table -> DOUBTED.read(table, id)).orElse(0L)));
  }

  /** For a run that has settled every feed that it merged. */
  Reckoning after(String runId, Table table) {
    boolean wasAlone =
        Watermark.snapshotsAfter(table, through)
            .flatMap(snapshot -> editorOf(snapshot).stream())
            .allMatch(runId::equals);
    return wasAlone
        ? new Reckoning(entries, Watermark.newest(Watermark.snapshotsAfter(table, 0)), doubted)
        : this;
  }

  /** The name under which feed state is saved, within a stretch of the table's history. */
  String qualify(String history) {
    return history + "/" + doubted;
  }

  void save(StrictTransaction feeds) {
    THROUGH.raise(feeds, entries, through);
    DOUBTED.raise(feeds, entries, doubted);
  }

  private static Optional<String> editorOf(Snapshot snapshot) {
    return CommitSummary.of(snapshot)
        .filter(commit -> commit.updated() > 0)
        .map(CommitSummary::runId);
  }
}
