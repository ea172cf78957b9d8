package io.feedberg.merge;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.feedberg.bytes.ByteReader;
import io.feedberg.bytes.LittleEndian;
import io.feedberg.conform.CanonicalBytes;
import io.feedberg.conform.IsoTimes;
import io.feedberg.conform.Values;
import io.feedberg.storage.parquet.ColumnBatch;
import io.feedberg.storage.parquet.ColumnVector;
import io.feedberg.storage.parquet.StoredNumbers;
import io.feedberg.table.Column;
import io.feedberg.table.Columns;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;

/**
 * Takes new records from the spool straight into columns, on one thread. It gives what {@link
 * RowMerger} would, for a row whose every value fits a scalar column, and refuses any other.
 */
public final class NewRowBatcher {
  private static final int MOST_ROWS = 4_096;
  private static final int MOST_CELLS = 1 << 17;
  private static final int MOST_BYTES = 1 << 20;
  private static final byte[] HEX_DIGITS = "0123456789abcdef".getBytes(UTF_8);

  private final Columns columns;
  private final BiConsumer<SourceDocument, ColumnBatch> batches;
  private final int capacity;

  /** The encoded rows, within which the texts stand, and after each its hash in hexadecimal. */
  private final ByteReader in;

  private final @Nullable ColumnVector[] vectors;
  private final ColumnVector.Texts ids;
  private final ColumnVector.Texts hashes;
  private final ColumnVector.Numbers published;
  private final ColumnVector.Numbers updated;
  private @Nullable NewRowColumns current;
  private int rows;
  private int bytes;

  /** Prepares for about so many rows and bytes, of which it holds some at a time. */
  public NewRowBatcher(
      Columns columns,
      int allRows,
      long allBytes,
      BiConsumer<SourceDocument, ColumnBatch> batches) {
    this.columns = columns;
    this.batches = batches;
    vectors = new ColumnVector[columns.schema().columns().size()];
    capacity = Math.min(Math.min(allRows, MOST_ROWS), Math.max(1, MOST_CELLS / vectors.length));
    in =
        new ByteReader(
            new byte[(int) Math.min(MOST_BYTES, allBytes + (long) allRows * Digest.HEX_DIGITS)]);
    ids = own(Column.ID, new ColumnVector.Texts(in.array(), capacity));
    hashes = own(Column._HASH, new ColumnVector.Texts(in.array(), capacity));
    published =
        own(Column.PUBLISHED, new ColumnVector.Numbers(Column.PUBLISHED.field().type(), capacity));
    updated =
        own(Column.UPDATED, new ColumnVector.Numbers(Column.UPDATED.field().type(), capacity));
  }

  private <V extends ColumnVector> V own(Column column, V vector) {
    vectors[columns.position(column)] = vector;
    return vector;
  }

  /** Adds the row at this place in the spool, or returns false if it has to be made as a whole. */
  public boolean add(NewRowColumns document, long offset, int size) {
    int needed = size + Digest.HEX_DIGITS;
    if (!document.equals(current) || rows == capacity || bytes + needed > in.array().length) {
      flush();
      current = document;
    }
    if (needed > in.array().length || document.needsWholeRows()) {
      return false;
    }
    byte[] row = in.array();
    document.spooled.spool().read(offset, row, bytes, size);
    int idLength = in.seek(bytes + EncodedRow.FIXED_BYTES).getCount();
    int id = in.skip(idLength);
    EncodedRow.skipToCells(in);
    if (!addCells(document)) {
      clear(rows, rows + 1);
      return false;
    }
    ids.set(rows, id, idLength);
    addDates(
        LittleEndian.getLong(row, bytes + EncodedRow.PUBLISHED),
        LittleEndian.getLong(row, bytes + EncodedRow.UPDATED));
    hashes.set(rows, bytes + size, Digest.HEX_DIGITS);
    putHex(row, bytes + EncodedRow.HASH_HIGH, bytes + size);
    putHex(row, bytes + EncodedRow.HASH_LOW, bytes + size + Digest.HEX_DIGITS / 2);
    bytes += needed;
    rows++;
    return true;
  }

  private boolean addCells(NewRowColumns document) {
    for (int left = in.getCount(); left > 0; left--) {
      int slot = in.getCount();
      int values = in.getCount();
      if (values > 0) {
        int position = document.positions[slot];
        int length = in.getCount();
        if (values > 1
            || position == NewRowColumns.ELSEWHERE
            || length == 0
            || !addValue(position, document.numbers[slot], in.skip(length), length)) {
          return false;
        }
      }
    }
    return true;
  }

  private boolean addValue(int position, @Nullable CanonicalBytes numbers, int start, int length) {
    ColumnVector vector = vectors[position] != null ? vectors[position] : newVector(position);
    if (vector instanceof ColumnVector.Texts texts) {
      texts.set(rows, start, length);
      return true;
    }
    long number =
        numbers == null ? CanonicalBytes.NONE : numbers.read(in.array(), start, start + length);
    if (number != CanonicalBytes.NONE) {
      ((ColumnVector.Numbers) vector).set(rows, number);
      return true;
    }
    Type.PrimitiveType type = columns.at(position).type().asPrimitiveType();
    Object value = Values.read(type, new String(in.array(), start, length, UTF_8));
    if (value != null && vector instanceof ColumnVector.Numbers stored) {
      stored.set(rows, StoredNumbers.of(type, value));
    } else if (value != null) {
      ((ColumnVector.Generic) vector).set(rows, value);
    }
    return value != null;
  }

  private ColumnVector newVector(int position) {
    Type type = columns.at(position).type();
    ColumnVector vector =
        type.typeId() == Type.TypeID.STRING
            ? new ColumnVector.Texts(in.array(), capacity)
            : StoredNumbers.covers(type)
                ? new ColumnVector.Numbers(type, capacity)
                : new ColumnVector.Generic(capacity);
    vectors[position] = vector;
    return vector;
  }

  private void addDates(long publishedAt, long updatedAt) {
    if (publishedAt != IsoTimes.NONE || updatedAt != IsoTimes.NONE) {
      published.set(rows, publishedAt != IsoTimes.NONE ? publishedAt : updatedAt);
    }
    if (updatedAt != IsoTimes.NONE) {
      updated.set(rows, updatedAt);
    }
  }

  /** Writes a little-endian long as {@link Digest#hex} does. */
  private static void putHex(byte[] row, int from, int to) {
    for (int i = 0; i < Long.BYTES; i++) {
      int pair = row[from + Long.BYTES - 1 - i];
      row[to + 2 * i] = HEX_DIGITS[pair >>> 4 & 0xF];
      row[to + 2 * i + 1] = HEX_DIGITS[pair & 0xF];
    }
  }

  /** Hands over the rows that it holds. */
  public void flush() {
    if (current == null || rows == 0) {
      return;
    }
    List<ColumnVector> all = new ArrayList<>(vectors.length);
    for (int position = 0; position < vectors.length; position++) {
      ColumnVector vector = vectors[position];
      all.add(vector != null ? vector : new ColumnVector.Constant(current.constants.get(position)));
    }
    batches.accept(current.spooled.document(), new ColumnBatch(columns.schema(), all, rows));
    clear(0, rows);
    rows = 0;
    bytes = 0;
  }

  private void clear(int from, int to) {
    for (ColumnVector vector : vectors) {
      if (vector != null) {
        vector.clear(from, to);
      }
    }
  }
}
