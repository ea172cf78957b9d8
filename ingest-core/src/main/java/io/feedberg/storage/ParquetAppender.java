package io.feedberg.storage;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.MetricsModes;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.io.FileAppender;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.parquet.ParquetSchemaUtil;
import org.apache.iceberg.parquet.ParquetUtil;
import org.apache.iceberg.parquet.ParquetValueWriter;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.PropertyUtil;
import org.apache.parquet.column.ColumnWriteStore;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.column.values.factory.DefaultV1ValuesWriterFactory;
import org.apache.parquet.hadoop.ColumnChunkPageWriteStore;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/** Writes a Parquet file of one row group. Nothing reaches storage before it is closed. */
final class ParquetAppender implements FileAppender<Record> {

  /** What all new files of a table share. */
  record Layout(
      Schema schema,
      MessageType type,
      ParquetProperties properties,
      MetricsConfig metrics,
      ZstdPages codec,
      Map<String, String> metadata) {

    static Layout of(Table table, Schema schema) {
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
          new ZstdPages(level),
          Map.of("iceberg.schema", SchemaParser.toJson(schema)));
    }
  }

  private final OutputFile file;
  private final Layout layout;
  private final ColumnChunkPageWriteStore pages;
  private final ColumnWriteStore columns;
  private final ParquetValueWriter<Record> values;
  private long rows;
  private long length;
  private @Nullable ParquetMetadata footer;

  ParquetAppender(OutputFile file, Layout layout) {
    this.file = file;
    this.layout = layout;
    ParquetProperties properties = layout.properties();
    pages =
        new ColumnChunkPageWriteStore(
            layout.codec(),
            layout.type(),
            properties.getAllocator(),
            properties.getColumnIndexTruncateLength(),
            true);
    columns = properties.newColumnWriteStore(layout.type(), pages, pages);
    values = GenericParquetWriter.create(layout.schema(), layout.type());
    values.setColumnStore(columns);
  }

  @Override
  public void add(Record row) {
    values.write(0, row);
    columns.endRecord();
    rows++;
  }

  @Override
  public long length() {
    return footer == null ? columns.getBufferedSize() : length;
  }

  @Override
  public Metrics metrics() {
    return ParquetUtil.footerMetrics(
        Objects.requireNonNull(footer), values.metrics(), layout.metrics());
  }

  @Override
  public List<Long> splitOffsets() {
    return ParquetUtil.getSplitOffsets(Objects.requireNonNull(footer));
  }

  @Override
  public void close() {
    ParquetStreams.Output output = new ParquetStreams.Output(file);
    try (pages;
        columns;
        ParquetFileWriter writer =
            new ParquetFileWriter(
                output,
                layout.type(),
                ParquetFileWriter.Mode.OVERWRITE,
                Long.MAX_VALUE,
                0,
                null,
                layout.properties())) {
      columns.flush();
      writer.start();
      writer.startBlock(rows);
      pages.flushToFileWriter(writer);
      writer.endBlock();
      writer.end(layout.metadata());
      footer = writer.getFooter();
      length = output.length();
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot write " + file.location(), e);
    }
  }
}
