package io.feedberg.merge.local;

import io.feedberg.merge.Change;
import io.feedberg.merge.RowKeys;
import io.feedberg.merge.RowMerger;
import io.feedberg.storage.RowPlacement;
import io.feedberg.storage.Scans;
import io.feedberg.table.Column;
import io.feedberg.table.Columns;
import java.util.HashMap;
import java.util.Map;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.jspecify.annotations.Nullable;

/**
 * Says where a new row belongs, on one thread. Under the default layout that is known without
 * making the row.
 */
final class NewRowPlacement {
  /** A partition, and in a sorted table the row's place there. */
  record Placed(PartitionKey partition, @Nullable StructLike sortKey) {}

  private final Table table;
  private final RowMerger merger;
  private final RowPlacement rows;
  private final boolean goesByDay;

  /** Equal partitions are one object. */
  private final Map<PartitionKey, PartitionKey> known = new HashMap<>();

  private final int[] recentDays = new int[4_096];
  private final @Nullable PartitionKey[] recent = new PartitionKey[recentDays.length];

  NewRowPlacement(Table table, Columns columns, RowMerger merger) {
    this.table = table;
    this.merger = merger;
    rows = new RowPlacement(table);
    int published = columns.at(columns.position(Column.PUBLISHED)).fieldId();
    goesByDay =
        table.sortOrder().isUnsorted()
            && table.spec().fields().size() <= 1
            && table.spec().fields().stream()
                .allMatch(
                    field ->
                        field.sourceId() == published
                            && field.transform().toString().equals("day"));
  }

  PartitionKey partition(RowKeys row) {
    return goesByDay ? ofDay(row.day()) : place(Change.inserting(row.version())).partition;
  }

  Placed place(Change insert) {
    if (goesByDay && insert.steps().size() == 1) {
      return new Placed(ofDay(insert.last().identity().day()), null);
    }
    Record row = merger.merge(insert, null).row();
    return row == null
        ? new Placed(ofDay(Scans.NO_DAY), null)
        : new Placed(
            shared(rows.partition(row)), table.sortOrder().isSorted() ? rows.sortKey(row) : null);
  }

  private PartitionKey ofDay(int day) {
    int slot = day & (recent.length - 1);
    PartitionKey partition = recent[slot];
    if (partition == null || recentDays[slot] != day) {
      partition = new PartitionKey(table.spec(), table.schema());
      if (partition.size() == 1 && day != Scans.NO_DAY) {
        partition.set(0, day);
      }
      partition = shared(partition);
      recent[slot] = partition;
      recentDays[slot] = day;
    }
    return partition;
  }

  private PartitionKey shared(PartitionKey partition) {
    PartitionKey first = known.get(partition);
    if (first == null) {
      first = partition.copy();
      known.put(first, first);
    }
    return first;
  }
}
