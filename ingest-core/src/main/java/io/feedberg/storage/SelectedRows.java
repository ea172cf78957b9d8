package io.feedberg.storage;

import java.util.BitSet;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.column.impl.ColumnReaderImpl;
import org.apache.parquet.column.page.DataPage;
import org.apache.parquet.column.page.DataPageV1;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.column.values.ValuesWriter;
import org.apache.parquet.column.values.factory.DefaultV1ValuesWriterFactory;
import org.apache.parquet.io.api.PrimitiveConverter;
import org.jspecify.annotations.Nullable;

/**
 * Some rows of a row group, as a row group of their own. Iceberg's readers cannot skip a row, and
 * making one costs many times what skipping its values does.
 */
record SelectedRows(PageReadStore group, BitSet rows) implements PageReadStore {
  private static final ParquetProperties PLAIN =
      ParquetProperties.builder()
          .withValuesWriterFactory(new DefaultV1ValuesWriterFactory())
          .withDictionaryEncoding(false)
          .build();
  private static final PrimitiveConverter UNUSED = new PrimitiveConverter() {};

  @Override
  public long getRowCount() {
    return rows.cardinality();
  }

  @Override
  public PageReader getPageReader(ColumnDescriptor column) {
    ColumnReader reader = new ColumnReaderImpl(column, group.getPageReader(column), UNUSED, null);
    Page page = new Page(column);
    int defined = column.getMaxDefinitionLevel();
    int wanted = rows.nextSetBit(0);
    int row = -1;
    for (long left = group.getPageReader(column).getTotalValueCount(); left > 0; left--) {
      if (reader.getCurrentRepetitionLevel() == 0 && ++row > wanted) {
        wanted = rows.nextSetBit(row);
        if (wanted < 0) {
          break;
        }
      }
      if (row == wanted) {
        page.add(reader);
      } else if (reader.getCurrentDefinitionLevel() == defined) {
        reader.skip();
      }
      reader.consume();
    }
    return page;
  }

  /** A column chunk of one plain page. */
  private static final class Page implements PageReader {
    private final ColumnDescriptor column;
    private final ValuesWriter repetitions;
    private final ValuesWriter definitions;
    private final ValuesWriter values;
    private int count;
    private boolean wasRead;

    Page(ColumnDescriptor column) {
      this.column = column;
      repetitions = PLAIN.newRepetitionLevelWriter(column);
      definitions = PLAIN.newDefinitionLevelWriter(column);
      values = PLAIN.newValuesWriter(column);
    }

    void add(ColumnReader reader) {
      count++;
      repetitions.writeInteger(reader.getCurrentRepetitionLevel());
      definitions.writeInteger(reader.getCurrentDefinitionLevel());
      if (reader.getCurrentDefinitionLevel() == column.getMaxDefinitionLevel()) {
        switch (column.getPrimitiveType().getPrimitiveTypeName()) {
          case BOOLEAN -> values.writeBoolean(reader.getBoolean());
          case INT32 -> values.writeInteger(reader.getInteger());
          case INT64 -> values.writeLong(reader.getLong());
          case FLOAT -> values.writeFloat(reader.getFloat());
          case DOUBLE -> values.writeDouble(reader.getDouble());
          case BINARY, FIXED_LEN_BYTE_ARRAY, INT96 -> values.writeBytes(reader.getBinary());
        }
      }
    }

    @Override
    public @Nullable DictionaryPage readDictionaryPage() {
      return null;
    }

    @Override
    public long getTotalValueCount() {
      return count;
    }

    @Override
    public @Nullable DataPage readPage() {
      if (wasRead) {
        return null;
      }
      wasRead = true;
      BytesInput bytes =
          BytesInput.concat(repetitions.getBytes(), definitions.getBytes(), values.getBytes());
      return new DataPageV1(
          bytes,
          count,
          (int) bytes.size(),
          null,
          repetitions.getEncoding(),
          definitions.getEncoding(),
          values.getEncoding());
    }
  }
}
