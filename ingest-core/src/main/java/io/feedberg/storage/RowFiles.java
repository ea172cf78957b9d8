package io.feedberg.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.feedberg.bytes.TextPredicate;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.BitSet;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.io.OutputFile;
import org.jspecify.annotations.Nullable;

/** Reads and writes one table's data files as generic records. */
public interface RowFiles {

  static RowFiles of(Table table) {
    RowFiles general = new IcebergRowFiles(table);
    return IcebergRowFiles.PARQUET_IS_RELOCATED ? general : new DirectRowFiles(table, general);
  }

  /** The file's live rows, always in the same order. */
  CloseableIterable<Record> read(FileScanTask file, Schema projection);

  DataWriter<Record> write(OutputFile file, @Nullable StructLike partition);

  /** For the rows of a file of {@link PositionDeletes}. */
  DataWriter<Record> writeDeletes(OutputFile file);

  /** For a file that has no other kind of deletes. */
  BitSet deletedPositions(FileScanTask file);

  /** Hands over each live row, and closes the file. */
  default void forEach(FileScanTask file, Schema projection, Consumer<Record> action) {
    drain(file, read(file, projection), action);
  }

  /** The same, with each row's position in the file. */
  void forEachWithPosition(FileScanTask file, Schema projection, ObjIntConsumer<Record> action);

  /** The live rows whose text passes the test, in the one column of this schema. */
  default BitSet positionsWhere(FileScanTask file, Schema column, TextPredicate test) {
    BitSet found = new BitSet();
    forEachWithPosition(
        file,
        column,
        (row, position) -> {
          byte[] text = row.get(0) instanceof String value ? value.getBytes(UTF_8) : null;
          found.set(position, text != null && test.test(text, 0, text.length));
        });
    return found;
  }

  /** Hands over those rows, and makes no other. */
  default void forEachWhere(
      FileScanTask file,
      Schema column,
      TextPredicate test,
      Schema projection,
      Consumer<Record> action) {
    BitSet found = positionsWhere(file, column, test);
    if (!found.isEmpty()) {
      forEachAt(file, projection, found, (row, position) -> action.accept(row));
    }
  }

  /** Hands over some live rows, with their positions. */
  default void forEachAt(
      FileScanTask file, Schema projection, BitSet positions, ObjIntConsumer<Record> action) {
    forEachWithPosition(
        file,
        projection,
        (row, position) -> {
          if (positions.get(position)) {
            action.accept(row, position);
          }
        });
  }

  static void drain(FileScanTask file, CloseableIterable<Record> rows, Consumer<Record> action) {
    try (rows) {
      rows.forEach(action);
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read " + file.file().location(), e);
    }
  }

  /** About how much memory a row takes. */
  static long heapBytes(Record row) {
    long bytes = 256 + 32L * row.size();
    for (int position = 0; position < row.size(); position++) {
      bytes += row.get(position) instanceof CharSequence text ? 2L * text.length() : 0;
    }
    return bytes;
  }
}
