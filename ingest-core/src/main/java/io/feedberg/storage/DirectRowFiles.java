package io.feedberg.storage;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * Joins Iceberg's value readers and writers straight to Parquet's files, for the usual case of zstd
 * and no delete files. Iceberg's own path parses Hadoop's XML defaults and builds a codec for every
 * file, which costs more than a day's entries do.
 */
final class DirectRowFiles implements RowFiles {
  private final Table table;
  private final RowFiles general;

  /** Bloom filters, row groups and the like are left to Iceberg's own writer. */
  private final boolean hasUsualSettings;

  private final ParquetOpener opener = new ParquetOpener();
  private ParquetAppender.@Nullable Layout layout;

  DirectRowFiles(Table table, RowFiles general) {
    this.table = table;
    this.general = general;
    hasUsualSettings =
        "zstd".equalsIgnoreCase(table.properties().get(TableProperties.PARQUET_COMPRESSION))
            && table.properties().keySet().stream()
                .noneMatch(
                    key ->
                        key.startsWith("write.parquet.")
                            && !key.startsWith("write.parquet.compression-"));
  }

  @Override
  public CloseableIterable<Record> read(FileScanTask file, Schema projection) {
    return read(file, projection, Set.of());
  }

  /** A partition's value is taken from the text, so that is decoded. */
  @Override
  public void forEachToCopy(FileScanTask file, Schema projection, Consumer<Record> action) {
    Set<Integer> encoded = new HashSet<>();
    for (Types.NestedField column : projection.columns()) {
      if (column.type().equals(Types.StringType.get())
          && table.spec().getFieldsBySourceId(column.fieldId()).isEmpty()) {
        encoded.add(column.fieldId());
      }
    }
    RowFiles.drain(file, read(file, projection, encoded), action);
  }

  private CloseableIterable<Record> read(
      FileScanTask file, Schema projection, Set<Integer> encoded) {
    if (file.file().format() == FileFormat.PARQUET && file.deletes().isEmpty()) {
      try {
        ParquetRows rows =
            new ParquetRows(opener.open(table.io().newInputFile(file.file())), projection, encoded);
        if (rows.isReadable()) {
          return rows;
        }
        rows.close();
      } catch (IOException e) {
        throw new UncheckedIOException("Cannot read " + file.file().location(), e);
      }
    }
    return general.read(file, projection);
  }

  @Override
  public DataWriter<Record> write(OutputFile file, @Nullable StructLike partition) {
    if (!hasUsualSettings) {
      return general.write(file, partition);
    }
    return new DataWriter<>(
        new ParquetAppender(file, layout()),
        FileFormat.PARQUET,
        file.location(),
        table.spec(),
        partition,
        null);
  }

  private synchronized ParquetAppender.Layout layout() {
    if (layout == null) {
      layout = ParquetAppender.Layout.of(table);
    }
    return layout;
  }
}
