package io.feedberg.storage;

import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.Table;

/** Questions about a table's line of snapshots. */
public final class Snapshots {
  /** Stands for the snapshot of a table that has none. */
  public static final long NONE = -1;

  private Snapshots() {}

  public static long currentId(Table table) {
    return table.currentSnapshot() == null ? NONE : table.currentSnapshot().snapshotId();
  }

  /** Whether the table holds exactly the rows that it held at that snapshot. */
  public static boolean hasRowsOf(Table table, long snapshotId) {
    return descendsFrom(table, snapshotId, Snapshots::changesNoRow);
  }

  private static boolean changesNoRow(Snapshot snapshot) {
    return DataOperations.REPLACE.equals(snapshot.operation())
        || (DataOperations.APPEND.equals(snapshot.operation())
            && snapshot.summary().containsKey(SnapshotSummary.TOTAL_RECORDS_PROP)
            && !snapshot.summary().containsKey(SnapshotSummary.ADDED_FILES_PROP));
  }

  /** Whether only such snapshots lie between that ancestor and the table as it is. */
  public static boolean descendsFrom(Table table, long ancestor, Predicate<Snapshot> passable) {
    long id = currentId(table);
    while (id != ancestor) {
      Snapshot snapshot = table.snapshot(id);
      if (snapshot == null || !passable.test(snapshot)) {
        return false;
      }
      if (snapshot.parentId() == null && !isFirst(table, snapshot)) {
        return false;
      }
      id = snapshot.parentId() == null ? NONE : snapshot.parentId();
    }
    return true;
  }

  /**
   * Whether nothing came before it. Nessie shows only the newest snapshot, and never its parent.
   */
  public static boolean isFirst(Table table, Snapshot snapshot) {
    return snapshot.parentId() == null
        && (snapshot.sequenceNumber() <= 1 || !table.properties().containsKey("nessie.commit.id"));
  }

  /** The retained snapshots, on any branch, with a greater sequence number. */
  public static Stream<Snapshot> after(Table table, long sequence) {
    return StreamSupport.stream(table.snapshots().spliterator(), false)
        .filter(snapshot -> snapshot.sequenceNumber() > sequence);
  }

  public static long lastSequence(Stream<Snapshot> snapshots) {
    return snapshots.mapToLong(Snapshot::sequenceNumber).max().orElse(0);
  }

  /**
   * A REST catalog checks only commits that add a snapshot, and only a snapshot can be rolled back.
   */
  public static void appendEmpty(Table table, Map<String, String> summary) {
    AppendFiles append = table.newFastAppend();
    summary.forEach(append::set);
    ManifestThreads.commit(table, append);
  }
}
