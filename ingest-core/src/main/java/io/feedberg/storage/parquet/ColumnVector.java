package io.feedberg.storage.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;

/** One column's values for a batch of rows. */
public sealed interface ColumnVector {

  /** As Iceberg's generic value. */
  @Nullable Object get(int row);

  default boolean isNull(int row) {
    return get(row) == null;
  }

  /** Makes these rows null. */
  default void clear(int from, int to) {}

  /** The same value in every row. */
  record Constant(@Nullable Object value) implements ColumnVector {
    @Override
    public @Nullable Object get(int row) {
      return value;
    }
  }

  /** Texts that stand in one array, in UTF-8. */
  final class Texts implements ColumnVector {
    final byte[] bytes;
    final int[] starts;

    /** Negative for a null. */
    final int[] lengths;

    public Texts(byte[] bytes, int capacity) {
      this.bytes = bytes;
      starts = new int[capacity];
      lengths = new int[capacity];
      clear(0, capacity);
    }

    public void set(int row, int start, int length) {
      starts[row] = start;
      lengths[row] = length;
    }

    @Override
    public boolean isNull(int row) {
      return lengths[row] < 0;
    }

    @Override
    public @Nullable Object get(int row) {
      return lengths[row] < 0 ? null : new String(bytes, starts[row], lengths[row], UTF_8);
    }

    @Override
    public void clear(int from, int to) {
      Arrays.fill(lengths, from, to, -1);
    }
  }

  /** {@link StoredNumbers} of one type. */
  final class Numbers implements ColumnVector {
    private final Type type;
    final long[] values;
    final boolean[] isSet;

    public Numbers(Type type, int capacity) {
      this.type = type;
      values = new long[capacity];
      isSet = new boolean[capacity];
    }

    public void set(int row, long value) {
      values[row] = value;
      isSet[row] = true;
    }

    @Override
    public boolean isNull(int row) {
      return !isSet[row];
    }

    @Override
    public @Nullable Object get(int row) {
      return isSet[row] ? StoredNumbers.value(type, values[row]) : null;
    }

    @Override
    public void clear(int from, int to) {
      Arrays.fill(isSet, from, to, false);
    }
  }

  /** Iceberg's generic values, of any type. */
  final class Generic implements ColumnVector {
    private final @Nullable Object[] values;

    public Generic(int capacity) {
      values = new Object[capacity];
    }

    public void set(int row, Object value) {
      values[row] = value;
    }

    @Override
    public @Nullable Object get(int row) {
      return values[row];
    }

    @Override
    public void clear(int from, int to) {
      Arrays.fill(values, from, to, null);
    }
  }

  /** Whether any of the first rows has a value. */
  default boolean hasValue(int rows) {
    for (int row = 0; row < (this instanceof Constant ? 1 : rows); row++) {
      if (!isNull(row)) {
        return true;
      }
    }
    return false;
  }
}
