package io.feedberg.storage.parquet;

import java.util.stream.Stream;
import org.apache.iceberg.FieldMetrics;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.parquet.ParquetValueWriter;
import org.apache.parquet.column.ColumnWriteStore;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.column.page.PageWriteStore;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/** A column of any type, through Iceberg's value writers and Parquet's column writers. */
final class GeneralChunk implements ColumnChunk {
  private final ColumnWriteStore leaves;
  private final ParquetValueWriter<Record> writer;
  private final Record row;

  /** The schema and the type have just this column. */
  GeneralChunk(
      Schema schema, MessageType type, ParquetProperties properties, PageWriteStore pages) {
    leaves = properties.newColumnWriteStore(type, pages);
    writer = GenericParquetWriter.create(schema, type);
    writer.setColumnStore(leaves);
    row = GenericRecord.create(schema);
  }

  @Override
  public void add(@Nullable Object value, int times) {
    row.set(0, value);
    for (int i = 0; i < times; i++) {
      writer.write(0, row);
      leaves.endRecord();
    }
  }

  @Override
  public long length() {
    return leaves.getBufferedSize();
  }

  @Override
  public void finish() {
    leaves.flush();
  }

  @Override
  public Stream<FieldMetrics<?>> metrics() {
    return writer.metrics();
  }
}
