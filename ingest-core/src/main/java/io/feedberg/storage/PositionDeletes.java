package io.feedberg.storage;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.RowLevelOperationMode;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.io.DeleteSchemaUtil;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ContentFileUtil;

/**
 * Hides rows of a data file that is not worth rewriting. Each data file has at most one such delete
 * file.
 */
public final class PositionDeletes {
  static final Schema SCHEMA = DeleteSchemaUtil.pathPosSchema();

  /** A smaller file is rewritten about as quickly as two new files are made. */
  private static final int LEAST_ROWS = 1_000;

  /** A file is rewritten once more than one row in so many would be hidden. */
  private static final int ROWS_PER_DELETE = 10;

  private PositionDeletes() {}

  /**
   * Whether the table allows them, and they cost far less than rewriting the file. Format 3 forbids
   * them.
   */
  public static boolean suit(Table table, FileScanTask file, int rows) {
    long hidden = rows + file.deletes().stream().mapToLong(DeleteFile::recordCount).sum();
    return RowLevelOperationMode.MERGE_ON_READ
            .modeName()
            .equalsIgnoreCase(table.properties().get(TableProperties.MERGE_MODE))
        && TableUtil.formatVersion(table) == 2
        && file.file().recordCount() >= Math.max(LEAST_ROWS, hidden * ROWS_PER_DELETE)
        && ownOf(file).size() == file.deletes().size();
  }

  /** The delete files that bear on no other data file. */
  static List<DeleteFile> ownOf(FileScanTask file) {
    return file.deletes().stream().filter(ContentFileUtil::isFileScoped).toList();
  }

  static boolean areAll(List<DeleteFile> deletes) {
    return deletes.stream()
        .allMatch(
            each ->
                each.content() == FileContent.POSITION_DELETES
                    && each.format() == FileFormat.PARQUET);
  }

  /** Writes the file that replaces the data file's present ones. */
  static DeleteFile write(RowFiles files, OutputFile output, FileScanTask file, BitSet more) {
    BitSet positions = files.deletedPositions(file);
    positions.or(more);
    String path = file.file().location();
    Record row = GenericRecord.create(SCHEMA);
    row.set(0, path);
    DataWriter<Record> writer = files.writeDeletes(output);
    try (writer) {
      positions.stream()
          .forEach(
              position -> {
                row.set(1, (long) position);
                writer.write(row);
              });
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot write " + output.location(), e);
    }
    // Readers of format 2 find a delete file's data file by these bounds.
    Map<Integer, ByteBuffer> bounds =
        Map.of(
            MetadataColumns.DELETE_FILE_PATH.fieldId(),
            Conversions.toByteBuffer(Types.StringType.get(), path));
    return FileMetadata.deleteFileBuilder(file.spec())
        .ofPositionDeletes()
        .withPath(output.location())
        .withFormat(FileFormat.PARQUET)
        .withPartition(file.partition())
        .withFileSizeInBytes(writer.toDataFile().fileSizeInBytes())
        .withMetrics(
            new Metrics((long) positions.cardinality(), null, null, null, null, bounds, bounds))
        .withReferencedDataFile(path)
        .build();
  }
}
