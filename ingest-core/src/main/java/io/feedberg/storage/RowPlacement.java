package io.feedberg.storage;

import java.util.Comparator;
import java.util.List;
import org.apache.iceberg.NullOrder;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.SortDirection;
import org.apache.iceberg.SortField;
import org.apache.iceberg.SortKey;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.InternalRecordWrapper;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Comparators;

/**
 * Says which partition a row belongs in, and where in the table's sort order. It is for one thread.
 */
public final class RowPlacement {
  private final PartitionKey partition;
  private final SortKey sortKey;
  private final InternalRecordWrapper wrapper;

  public RowPlacement(Table table) {
    partition = new PartitionKey(table.spec(), table.schema());
    sortKey = new SortKey(table.schema(), table.sortOrder());
    wrapper = new InternalRecordWrapper(table.schema().asStruct());
  }

  /** The result is reused by the next call. */
  public PartitionKey partition(Record row) {
    partition.partition(wrapper.wrap(row));
    return partition;
  }

  public StructLike sortKey(Record row) {
    sortKey.wrap(wrapper.wrap(row));
    return sortKey.copy();
  }

  /** Compares {@linkplain #sortKey sort keys}. */
  public static Comparator<StructLike> order(Table table) {
    Comparator<StructLike> order = Comparator.comparingInt(StructLike::size);
    List<SortField> fields = table.sortOrder().fields();
    for (int i = 0; i < fields.size(); i++) {
      int position = i;
      SortField field = fields.get(i);
      Comparator<Object> values =
          Comparators.forType(
              field
                  .transform()
                  .getResultType(table.schema().findType(field.sourceId()))
                  .asPrimitiveType());
      values = field.direction() == SortDirection.DESC ? values.reversed() : values;
      order =
          order.thenComparing(
              key -> key.get(position, Object.class),
              field.nullOrder() == NullOrder.NULLS_FIRST
                  ? Comparator.nullsFirst(values)
                  : Comparator.nullsLast(values));
    }
    return order;
  }
}
