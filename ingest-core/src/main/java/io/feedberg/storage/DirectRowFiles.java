package io.feedberg.storage;

import io.feedberg.bytes.TextPredicate;
import io.feedberg.storage.parquet.ParquetAppender;
import io.feedberg.storage.parquet.ParquetOpener;
import io.feedberg.storage.parquet.ParquetRows;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.function.ObjIntConsumer;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.jspecify.annotations.Nullable;

/**
 * Joins Iceberg's value readers and writers straight to Parquet's files, for the usual case of zstd
 * and no equality deletes. Iceberg's own path parses Hadoop's XML defaults and builds a codec for
 * every file, which costs more than a day's entries do.
 */
final class DirectRowFiles implements RowFiles {
  private final Table table;
  private final RowFiles general;

  /** Bloom filters, row groups and the like are left to Iceberg's own writer. */
  private final boolean hasUsualSettings;

  private final ParquetOpener opener = new ParquetOpener();
  private final IdentityHashMap<Schema, ParquetAppender.Layout> layouts = new IdentityHashMap<>();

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
    ParquetRows rows = open(file, projection);
    return rows == null ? general.read(file, projection) : rows.without(deletedPositions(file));
  }

  @Override
  public void forEachWithPosition(
      FileScanTask file, Schema projection, ObjIntConsumer<Record> action) {
    ParquetRows rows = open(file, projection);
    if (rows == null) {
      general.forEachWithPosition(file, projection, action);
    } else {
      RowFiles.drain(
          file, rows.without(deletedPositions(file)), row -> action.accept(row, rows.position()));
    }
  }

  @Override
  public void forEachAt(
      FileScanTask file, Schema projection, BitSet positions, ObjIntConsumer<Record> action) {
    ParquetRows rows = open(file, projection);
    if (rows == null) {
      general.forEachAt(file, projection, positions, action);
    } else {
      RowFiles.drain(file, rows.only(positions), row -> action.accept(row, rows.position()));
    }
  }

  @Override
  public BitSet positionsWhere(FileScanTask file, Schema column, TextPredicate test) {
    try (ParquetRows rows = open(file, column)) {
      BitSet found = rows == null ? null : rows.without(deletedPositions(file)).where(test);
      return found != null ? found : RowFiles.super.positionsWhere(file, column, test);
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read " + file.file().location(), e);
    }
  }

  @Override
  public BitSet deletedPositions(FileScanTask file) {
    BitSet positions = new BitSet();
    for (DeleteFile deletes : file.deletes()) {
      ParquetRows rows = open(table.io().newInputFile(deletes), PositionDeletes.SCHEMA);
      if (rows == null) {
        return general.deletedPositions(file);
      }
      RowFiles.drain(
          file,
          rows,
          row -> {
            if (file.file().location().equals(row.get(0))) {
              positions.set(Math.toIntExact(row.get(1, Long.class)));
            }
          });
    }
    return positions;
  }

  /** Null for a file that it takes Iceberg's own reader to read. */
  private @Nullable ParquetRows open(FileScanTask file, Schema projection) {
    return file.file().format() == FileFormat.PARQUET && PositionDeletes.areAll(file.deletes())
        ? open(table.io().newInputFile(file.file()), projection)
        : null;
  }

  private @Nullable ParquetRows open(InputFile file, Schema projection) {
    try {
      ParquetRows rows = new ParquetRows(opener.open(file), projection);
      if (rows.isReadable()) {
        return rows;
      }
      rows.close();
      return null;
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read " + file.location(), e);
    }
  }

  @Override
  public DataWriter<Record> writeDeletes(OutputFile file) {
    return !hasUsualSettings
        ? general.writeDeletes(file)
        : ParquetAppender.Writer.of(
            file, layout(PositionDeletes.SCHEMA), PartitionSpec.unpartitioned(), null);
  }

  @Override
  public DataWriter<Record> write(OutputFile file, @Nullable StructLike partition) {
    if (!hasUsualSettings) {
      return general.write(file, partition);
    }
    return ParquetAppender.Writer.of(file, layout(table.schema()), table.spec(), partition);
  }

  private synchronized ParquetAppender.Layout layout(Schema schema) {
    return layouts.computeIfAbsent(schema, absent -> ParquetAppender.Layout.of(table, schema));
  }
}
