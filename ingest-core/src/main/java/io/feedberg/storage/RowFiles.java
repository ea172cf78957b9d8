package io.feedberg.storage;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.function.Consumer;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericRecord;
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

  /**
   * The file's live rows, always in the same order. Their first columns are the projection's, and
   * delete files may add more.
   */
  CloseableIterable<Record> read(FileScanTask file, Schema projection);

  DataWriter<Record> write(OutputFile file, @Nullable StructLike partition);

  /** Hands over each live row, and closes the file. */
  default void forEach(FileScanTask file, Schema projection, Consumer<Record> action) {
    drain(file, read(file, projection), action);
  }

  /** The same, but text that is only to be written again may stay {@linkplain #decode encoded}. */
  default void forEachToCopy(FileScanTask file, Schema projection, Consumer<Record> action) {
    forEach(file, projection, action);
  }

  /** Makes a row that was read to be copied like any other. */
  static Record decode(Record row) {
    for (int position = 0; position < row.size(); position++) {
      if (row.get(position) instanceof CharSequence text) {
        row.set(position, text.toString());
      }
    }
    return row;
  }

  static void drain(FileScanTask file, CloseableIterable<Record> rows, Consumer<Record> action) {
    try (rows) {
      rows.forEach(action);
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read " + file.file().location(), e);
    }
  }

  /** The row without any column that delete files have added to it. */
  static Record trimmed(Record row, Schema projection) {
    Record copy = GenericRecord.create(projection);
    for (int position = 0; position < copy.size(); position++) {
      copy.set(position, row.get(position));
    }
    return copy;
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
