package io.feedberg.table;

import io.feedberg.storage.StrictTransaction;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Predicate;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;

/**
 * Names a stretch of the table's life in which nobody else removed or changed a row. What a feed
 * remembers, such as its ETag, counts only within one. A rollback, a DELETE or a new table starts
 * the next; compaction and expiry do not.
 */
public final class History {
  /** Stands for the snapshot of a table that has none. */
  public static final long EMPTY = -1;

  /** Holds {@code NAME@SNAPSHOT}: the stretch, and the newest snapshot known to be in it. */
  private static final String PROPERTY = "feedberg.history";

  private History() {}

  static Map<String, String> first() {
    return Map.of(PROPERTY, UUID.randomUUID() + "@" + EMPTY);
  }

  /** The current stretch, or null where the last one has ended. */
  public static @Nullable String current(Table table) {
    String mark = table.properties().getOrDefault(PROPERTY, "");
    int at = mark.indexOf('@');
    boolean unbroken =
        at > 0 && leadsBackTo(table, Long.parseLong(mark.substring(at + 1)), History::keepsRows);
    return unbroken ? mark.substring(0, at) : null;
  }

  /** The current stretch, after starting a new one if need be. */
  public static String currentOrNew(Table table) {
    String name = current(table);
    return name != null
        ? name
        : StrictTransaction.commit(
            table,
            transaction -> {
              String started =
                  Objects.requireNonNullElseGet(
                      current(transaction.table()), () -> UUID.randomUUID().toString());
              mark(transaction, started);
              return started;
            });
  }

  /** Extends an unbroken stretch to the current snapshot, so that rolling that back ends it. */
  public static void extend(StrictTransaction transaction) {
    String name = current(transaction.table());
    if (name != null) {
      mark(transaction, name);
    }
  }

  private static void mark(StrictTransaction transaction, String name) {
    transaction.setProperty(PROPERTY, name + "@" + snapshotId(transaction.table()));
  }

  public static long snapshotId(Table table) {
    return table.currentSnapshot() == null ? EMPTY : table.currentSnapshot().snapshotId();
  }

  /** Whether the table holds exactly the rows that it held at that snapshot. */
  public static boolean hasRowsOf(Table table, long snapshotId) {
    return leadsBackTo(
        table, snapshotId, snapshot -> DataOperations.REPLACE.equals(snapshot.operation()));
  }

  private static boolean keepsRows(Snapshot snapshot) {
    return DataOperations.REPLACE.equals(snapshot.operation())
        || DataOperations.APPEND.equals(snapshot.operation())
        || CommitSummary.isMerge(snapshot);
  }

  private static boolean leadsBackTo(Table table, long ancestor, Predicate<Snapshot> passable) {
    long id = snapshotId(table);
    while (id != ancestor) {
      Snapshot snapshot = table.snapshot(id);
      if (snapshot == null || !passable.test(snapshot)) {
        return false;
      }
      id = snapshot.parentId() == null ? EMPTY : snapshot.parentId();
    }
    return true;
  }
}
