package io.feedberg.storage.parquet;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.MetricsModes;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.io.FileAppender;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.parquet.ParquetSchemaUtil;
import org.apache.iceberg.parquet.ParquetUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.PropertyUtil;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.column.values.factory.DefaultV1ValuesWriterFactory;
import org.apache.parquet.hadoop.ColumnChunkPageWriteStore;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/**
 * Writes a Parquet file of one row group. Nothing reaches storage before it is closed. A column
 * without any value is left out, and is read as null.
 */
public final class ParquetAppender implements FileAppender<Record> {

  /** What all new files of a table share. */
  public record Layout(
      Schema schema,
      MessageType type,
      ParquetProperties properties,
      MetricsConfig metrics,
      ZstdPages codec) {

    public static Layout of(Table table, Schema schema) {
      MetricsConfig metrics = MetricsConfig.forTable(table);
      ParquetProperties.Builder properties =
          ParquetProperties.builder()
              // The default factory is one for the whole JVM, and takes on the last settings built.
              .withValuesWriterFactory(new DefaultV1ValuesWriterFactory())
              .withSizeStatisticsEnabled(false)
              .withStatisticsTruncateLength(128)
              .withMinRowCountForPageSizeCheck(10);
      for (Types.NestedField column : schema.columns()) {
        // A column without metrics holds prose, in which neither bounds nor a dictionary pay.
        if (metrics.columnMode(column.name()) == MetricsModes.None.get()) {
          properties
              .withDictionaryEncoding(column.name(), false)
              .withStatisticsEnabled(column.name(), false);
        }
      }
      int level =
          PropertyUtil.propertyAsInt(
              table.properties(),
              TableProperties.PARQUET_COMPRESSION_LEVEL,
              ZstdPages.DEFAULT_LEVEL);
      return new Layout(
          schema,
          ParquetSchemaUtil.convert(schema, "table"),
          properties.build(),
          metrics,
          new ZstdPages(level));
    }
  }

  /** A writer that also takes batches. */
  public static final class Writer extends DataWriter<Record> {
    private final ParquetAppender appender;

    private Writer(ParquetAppender appender, PartitionSpec spec, @Nullable StructLike partition) {
      super(appender, FileFormat.PARQUET, appender.file.location(), spec, partition, null);
      this.appender = appender;
    }

    public static Writer of(
        OutputFile file, Layout layout, PartitionSpec spec, @Nullable StructLike partition) {
      return new Writer(new ParquetAppender(file, layout), spec, partition);
    }

    void write(ColumnBatch batch) {
      appender.add(batch);
    }
  }

  private record Started(ColumnChunk chunk, ColumnChunkPageWriteStore pages) {}

  private final OutputFile file;
  private final Layout layout;
  private final @Nullable Started[] columns;
  private final List<Started> started = new ArrayList<>();
  private long rows;
  private long length;
  private @Nullable ParquetMetadata footer;

  private ParquetAppender(OutputFile file, Layout layout) {
    this.file = file;
    this.layout = layout;
    columns = new Started[layout.schema().columns().size()];
    for (int position = 0; position < columns.length; position++) {
      Types.NestedField column = layout.schema().columns().get(position);
      if (column.isRequired() || column.initialDefault() != null) {
        start(position);
      }
    }
  }

  private ColumnChunk start(int position) {
    Types.NestedField column = layout.schema().columns().get(position);
    MessageType type = new MessageType(layout.type().getName(), layout.type().getType(position));
    ParquetProperties properties = layout.properties();
    ColumnChunkPageWriteStore pages =
        new ColumnChunkPageWriteStore(
            layout.codec(),
            type,
            properties.getAllocator(),
            properties.getColumnIndexTruncateLength(),
            true);
    ColumnDescriptor first = type.getColumns().get(0);
    ColumnChunk chunk =
        !ScalarChunk.covers(column.type())
            ? new GeneralChunk(new Schema(column), type, properties, pages)
            : new ScalarChunk(column.type(), first, properties, pages.getPageWriter(first));
    chunk.add(null, Math.toIntExact(rows));
    columns[position] = new Started(chunk, pages);
    started.add(columns[position]);
    return chunk;
  }

  @Override
  public void add(Record row) {
    for (int position = 0; position < columns.length; position++) {
      Object value = row.get(position);
      Started column = columns[position];
      if (column != null) {
        column.chunk.add(value, 1);
      } else if (value != null) {
        start(position).add(value, 1);
      }
    }
    rows++;
  }

  private void add(ColumnBatch batch) {
    for (int position = 0; position < columns.length; position++) {
      ColumnVector vector = batch.columns().get(position);
      Started column = columns[position];
      if (column != null) {
        column.chunk.addAll(vector, batch.rows());
      } else if (vector.hasValue(batch.rows())) {
        start(position).addAll(vector, batch.rows());
      }
    }
    rows += batch.rows();
  }

  @Override
  public long length() {
    return footer == null
        ? started.stream().mapToLong(column -> column.chunk.length()).sum()
        : length;
  }

  /** A column that is left out has its counts, so that a filter on it prunes the file. */
  @Override
  public Metrics metrics() {
    Metrics written =
        ParquetUtil.footerMetrics(
            Objects.requireNonNull(footer),
            started.stream().flatMap(column -> column.chunk.metrics()),
            layout.metrics());
    Map<Integer, Long> values = new HashMap<>(written.valueCounts());
    Map<Integer, Long> nulls = new HashMap<>(written.nullValueCounts());
    for (int position = 0; position < columns.length; position++) {
      Types.NestedField column = layout.schema().columns().get(position);
      if (columns[position] == null
          && column.type().isPrimitiveType()
          && layout.metrics().columnMode(column.name()) != MetricsModes.None.get()) {
        values.put(column.fieldId(), rows);
        nulls.put(column.fieldId(), rows);
      }
    }
    return new Metrics(
        rows,
        written.columnSizes(),
        values,
        nulls,
        written.nanValueCounts(),
        written.lowerBounds(),
        written.upperBounds());
  }

  @Override
  public List<Long> splitOffsets() {
    return ParquetUtil.getSplitOffsets(Objects.requireNonNull(footer));
  }

  @Override
  public void close() {
    ParquetStreams.Output output = new ParquetStreams.Output(file);
    if (started.isEmpty()) {
      start(0);
    }
    int[] written =
        IntStream.range(0, columns.length).filter(position -> columns[position] != null).toArray();
    MessageType type =
        new MessageType(
            layout.type().getName(),
            IntStream.of(written).mapToObj(layout.type()::getType).toList());
    try (ParquetFileWriter writer =
        new ParquetFileWriter(
            output,
            type,
            ParquetFileWriter.Mode.OVERWRITE,
            Long.MAX_VALUE,
            0,
            null,
            layout.properties())) {
      writer.start();
      writer.startBlock(rows);
      for (int position : written) {
        Started column = Objects.requireNonNull(columns[position]);
        column.chunk.finish();
        column.pages.flushToFileWriter(writer);
        column.pages.close();
      }
      writer.endBlock();
      writer.end(Map.of());
      footer = writer.getFooter();
      length = output.length();
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot write " + file.location(), e);
    }
  }
}
