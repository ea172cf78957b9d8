package io.feedberg.storage;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.ObjIntConsumer;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.BaseDeleteLoader;
import org.apache.iceberg.data.GenericDeleteFilter;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.IdentityPartitionConverters;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.formats.FormatModelRegistry;
import org.apache.iceberg.formats.ReadBuilder;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.PartitionUtil;
import org.jspecify.annotations.Nullable;

/** Iceberg's own readers and writers, which take any file that another engine may have left. */
final class IcebergRowFiles implements RowFiles {
  /** Iceberg's Spark runtime has a private Parquet, whose types nobody else can hand it. */
  static final boolean PARQUET_IS_RELOCATED =
      Table.class.getResource("shaded/org/apache/parquet/schema/MessageType.class") != null;

  private final Table table;

  IcebergRowFiles(Table table) {
    this.table = table;
  }

  @Override
  public CloseableIterable<Record> read(FileScanTask file, Schema projection) {
    CloseableIterable<Record> rows = readAtLeast(file, projection);
    return file.deletes().isEmpty()
        ? rows
        : CloseableIterable.transform(rows, row -> trimmed(row, projection));
  }

  @Override
  public void forEachWithPosition(
      FileScanTask file, Schema projection, ObjIntConsumer<Record> action) {
    List<Types.NestedField> columns = new ArrayList<>(projection.columns());
    int last = columns.size();
    columns.add(MetadataColumns.ROW_POSITION);
    RowFiles.drain(
        file,
        readAtLeast(file, new Schema(columns)),
        row -> action.accept(trimmed(row, projection), Math.toIntExact(row.get(last, Long.class))));
  }

  private static Record trimmed(Record row, Schema projection) {
    Record copy = GenericRecord.create(projection);
    for (int position = 0; position < copy.size(); position++) {
      copy.set(position, row.get(position));
    }
    return copy;
  }

  /** Delete files may add columns after the projection's. */
  private CloseableIterable<Record> readAtLeast(FileScanTask file, Schema projection) {
    GenericDeleteFilter deletes =
        new GenericDeleteFilter(table.io(), file, table.schema(), projection);
    ReadBuilder<Record, Object> reader =
        FormatModelRegistry.readBuilder(
            file.file().format(), Record.class, table.io().newInputFile(file.file()));
    String nameMapping = table.properties().get(TableProperties.DEFAULT_NAME_MAPPING);
    if (nameMapping != null) {
      reader.withNameMapping(NameMappingParser.fromJson(nameMapping));
    }
    return deletes.filter(
        reader
            .project(deletes.requiredSchema())
            .idToConstant(
                PartitionUtil.constantsMap(file, IdentityPartitionConverters::convertConstant))
            .build());
  }

  @Override
  public BitSet deletedPositions(FileScanTask file) {
    BitSet positions = new BitSet();
    if (!file.deletes().isEmpty()) {
      new BaseDeleteLoader(table.io()::newInputFile)
          .loadPositionDeletes(file.deletes(), file.file().location())
          .forEach(position -> positions.set(Math.toIntExact(position)));
    }
    return positions;
  }

  @Override
  public DataWriter<Record> writeDeletes(OutputFile file) {
    return write(file, PositionDeletes.SCHEMA, PartitionSpec.unpartitioned(), null);
  }

  @Override
  public DataWriter<Record> write(OutputFile file, @Nullable StructLike partition) {
    return write(file, table.schema(), table.spec(), partition);
  }

  private DataWriter<Record> write(
      OutputFile file, Schema schema, PartitionSpec spec, @Nullable StructLike partition) {
    try {
      return FormatModelRegistry.<Record, Object>dataWriteBuilder(
              FileFormat.PARQUET, Record.class, table.encryption().encrypt(file))
          .schema(schema)
          .spec(spec)
          .partition(partition)
          .setAll(table.properties())
          .metricsConfig(MetricsConfig.forTable(table))
          .overwrite()
          .build();
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot write " + file.location(), e);
    }
  }
}
