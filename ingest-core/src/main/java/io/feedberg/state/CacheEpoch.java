package io.feedberg.state;

import io.feedberg.storage.Snapshots;
import io.feedberg.storage.StrictTransaction;
import io.feedberg.table.CommitSummary;
import io.feedberg.table.SequenceMark;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;

/**
 * The period for which cached validators count. An unchanged ETag proves that there is nothing to
 * load only while the table still holds what was loaded, so two things end a period:
 *
 * <ul>
 *   <li>Someone else removes or changes rows, or rolls back. Compaction and expiry do not count.
 *   <li>A run edits rows and the feeds table misses it, because the run died or overlapped another.
 *       The feed might go back to the very body that is on record, and would seem unchanged.
 * </ul>
 *
 * @param lineage names the table's life since the last such outside change; null just after one
 * @param through every edit up to this sequence number is accounted for, or is in {@code missed}
 * @param missed the newest edit that the feeds table missed
 */
public record CacheEpoch(UUID entries, @Nullable String lineage, long through, long missed) {
  /** Holds {@code LINEAGE@SNAPSHOT}, with the newest snapshot that is known to belong to it. */
  private static final String LINEAGE = "feedberg.history";

  private static final SequenceMark THROUGH = new SequenceMark("feedberg.reckoned-through");
  private static final SequenceMark MISSED = new SequenceMark("feedberg.doubted-through");

  public static CacheEpoch of(Table entries, Optional<Table> feeds) {
    UUID id = entries.uuid();
    long through = feeds.map(table -> THROUGH.read(table, id)).orElse(0L);
    long missed =
        Snapshots.lastSequence(
            Snapshots.after(entries, through).filter(snapshot -> editor(snapshot).isPresent()));
    return new CacheEpoch(
        id,
        lineage(entries),
        Snapshots.lastSequence(Snapshots.after(entries, 0)),
        Math.max(missed, feeds.map(table -> MISSED.read(table, id)).orElse(0L)));
  }

  /** What a feed's row is saved under. */
  public String name() {
    return lineage + "/" + missed;
  }

  /** This epoch, or after an outside change the next one, which it commits. */
  public CacheEpoch started(Table table) {
    if (lineage != null) {
      return this;
    }
    String next =
        StrictTransaction.commit(
            table,
            transaction -> {
              String name =
                  Objects.requireNonNullElseGet(
                      lineage(transaction.table()), () -> UUID.randomUUID().toString());
              mark(transaction, name);
              return name;
            });
    return new CacheEpoch(entries, next, through, missed);
  }

  /** Accounts for the edits of a run that is about to save every feed that it merged. */
  public CacheEpoch after(String runId, Table table) {
    boolean wasAlone =
        Snapshots.after(table, through)
            .flatMap(snapshot -> editor(snapshot).stream())
            .allMatch(runId::equals);
    return wasAlone
        ? new CacheEpoch(
            entries, lineage, Snapshots.lastSequence(Snapshots.after(table, 0)), missed)
        : this;
  }

  void save(StrictTransaction feeds) {
    THROUGH.raise(feeds, entries, through);
    MISSED.raise(feeds, entries, missed);
  }

  /** Extends an unbroken lineage to the current snapshot, so that rolling that back ends it. */
  public static void extend(StrictTransaction entries) {
    String name = lineage(entries.table());
    if (name != null) {
      mark(entries, name);
    }
  }

  private static @Nullable String lineage(Table table) {
    String mark = table.properties().getOrDefault(LINEAGE, table.uuid() + "@" + Snapshots.NONE);
    int at = mark.indexOf('@');
    boolean unbroken =
        at > 0
            && Snapshots.descendsFrom(
                table, Long.parseLong(mark.substring(at + 1)), CacheEpoch::keepsRows);
    return unbroken ? mark.substring(0, at) : null;
  }

  private static void mark(StrictTransaction entries, String name) {
    entries.setProperty(LINEAGE, name + "@" + Snapshots.currentId(entries.table()));
  }

  private static boolean keepsRows(Snapshot snapshot) {
    return DataOperations.REPLACE.equals(snapshot.operation())
        || DataOperations.APPEND.equals(snapshot.operation())
        || CommitSummary.isMerge(snapshot);
  }

  private static Optional<String> editor(Snapshot snapshot) {
    return CommitSummary.of(snapshot)
        // What was undone must not be loaded again, so that leaves the cache as it is.
        .filter(
            commit ->
                commit.updated() + commit.deleted() > 0
                    && !commit.engine().equals(CommitSummary.UNDO))
        .map(CommitSummary::runId);
  }
}
