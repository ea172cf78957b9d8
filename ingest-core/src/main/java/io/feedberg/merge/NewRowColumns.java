package io.feedberg.merge;

import io.feedberg.conform.CanonicalBytes;
import io.feedberg.conform.Field;
import io.feedberg.table.Column;
import io.feedberg.table.Columns;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.iceberg.data.Record;
import org.jspecify.annotations.Nullable;

/**
 * Where the values of one document's new rows go. It is worked out once, and serves every thread.
 */
public final class NewRowColumns {
  /** For a field whose values need more than a scalar column. */
  static final int ELSEWHERE = -1;

  final SpooledDocument spooled;

  /** By slot: the position of its column. */
  final int[] positions;

  /** By slot: for a column that stores numbers, how to read them. */
  final @Nullable CanonicalBytes[] numbers;

  /** The bookkeeping, which all of its new rows share. */
  final Record constants;

  private boolean fillsRetyped;
  private boolean hasAddresses;

  public NewRowColumns(SpooledDocument spooled, Columns columns, RowMerger merger) {
    this.spooled = spooled;
    List<Field> fields = spooled.document().fields();
    int[] all = fields.stream().mapToInt(columns::position).toArray();
    int[] takers = new int[columns.schema().columns().size()];
    IntStream.of(all)
        .filter(position -> position != Columns.NONE)
        .forEach(position -> takers[position]++);
    positions = new int[all.length];
    numbers = new CanonicalBytes[all.length];
    Arrays.fill(positions, ELSEWHERE);
    for (int slot = 0; slot < all.length; slot++) {
      int position = all[slot];
      if (position != Columns.NONE) {
        fillsRetyped |= columns.retyped(position) != null;
        hasAddresses |=
            position == columns.position(Column.LINK) || position == columns.position(Column.GUID);
        if (takers[position] == 1
            && !fields.get(slot).holdsTree()
            && columns.at(position).type().isPrimitiveType()
            && columns.retyped(position) == null) {
          positions[slot] = position;
          numbers[slot] = CanonicalBytes.of(columns.at(position).type());
        }
        hasAddresses |= takers[position] > 1;
      }
    }
    constants = merger.blankRow(spooled.document());
  }

  public SpooledDocument spooled() {
    return spooled;
  }

  /** Whether a value may fail to fit its column, which has to be counted. */
  public boolean fillsRetyped() {
    return fillsRetyped;
  }

  /**
   * Whether its rows are best made one by one: the key index also knows them by a link or a guid.
   */
  public boolean needsWholeRows() {
    return hasAddresses;
  }
}
