package io.feedberg.storage.parquet;

import java.util.List;
import java.util.function.Consumer;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.DataWriter;

/**
 * Rows of a table, column by column. Whoever is handed one must be done with it on returning.
 *
 * @param columns one for each of the schema's
 */
public record ColumnBatch(Schema schema, List<ColumnVector> columns, int rows) {

  public void writeTo(DataWriter<Record> writer) {
    if (writer instanceof ParquetAppender.Writer direct) {
      direct.write(this);
    } else {
      forEachRow(writer::write);
    }
  }

  public void forEachRow(Consumer<Record> action) {
    Record blank = GenericRecord.create(schema);
    for (int row = 0; row < rows; row++) {
      Record record = blank.copy();
      for (int position = 0; position < columns.size(); position++) {
        record.set(position, columns.get(position).get(row));
      }
      action.accept(record);
    }
  }
}
