package io.feedberg.storage.parquet;

import io.feedberg.bytes.ByteWriter;
import java.util.BitSet;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.column.impl.ColumnReaderImpl;
import org.apache.parquet.column.page.DataPage;
import org.apache.parquet.column.page.DataPageV1;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.column.values.ValuesWriter;
import org.apache.parquet.column.values.factory.DefaultV1ValuesWriterFactory;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.io.api.PrimitiveConverter;
import org.jspecify.annotations.Nullable;

/**
 * Some rows of a row group, as a row group of their own. Iceberg's readers cannot skip a row, and
 * making one costs many times what skipping its values does.
 */
record SelectedRows(PageReadStore group, BlockMetaData metadata, BitSet rows)
    implements PageReadStore {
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
    return FlatPages.covers(column, metadata) ? picked(column) : skimmed(column);
  }

  private Page picked(ColumnDescriptor column) {
    FlatPages values = new FlatPages(column, group.getPageReader(column));
    int[] levels = new int[rows.cardinality()];
    ByteWriter plain = new ByteWriter(Long.BYTES * levels.length);
    for (int i = 0, filled = 0, row = -1; i < levels.length; i++) {
      row = rows.nextSetBit(row + 1);
      if (values.seek(row)) {
        levels[i] = 1;
        if (values.isBoolean()) {
          plain.extend(filled % Byte.SIZE == 0 ? 1 : 0);
          plain.array()[filled / Byte.SIZE] |=
              (byte) ((values.truth() ? 1 : 0) << (filled % Byte.SIZE));
        } else {
          plain.put(values.array(), values.start(), values.size());
        }
        filled++;
      }
    }
    BytesInput definitions =
        column.getMaxDefinitionLevel() == 0 ? BytesInput.empty() : RunLengths.levels(levels);
    return new Page(
        BytesInput.concat(definitions, BytesInput.from(plain.array(), 0, plain.size())),
        levels.length,
        Encoding.RLE,
        Encoding.RLE,
        Encoding.PLAIN);
  }

  private Page skimmed(ColumnDescriptor column) {
    ColumnReader reader = new ColumnReaderImpl(column, group.getPageReader(column), UNUSED, null);
    PageBuilder page = new PageBuilder(column);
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
    return page.build();
  }

  private static final class PageBuilder {
    private final ColumnDescriptor column;
    private final ValuesWriter repetitions;
    private final ValuesWriter definitions;
    private final ValuesWriter values;
    private int count;

    PageBuilder(ColumnDescriptor column) {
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

    Page build() {
      return new Page(
          BytesInput.concat(repetitions.getBytes(), definitions.getBytes(), values.getBytes()),
          count,
          repetitions.getEncoding(),
          definitions.getEncoding(),
          values.getEncoding());
    }
  }

  /** A column chunk of one page. */
  private static final class Page implements PageReader {
    private final DataPage page;
    private boolean wasRead;

    Page(BytesInput bytes, int count, Encoding repetitions, Encoding definitions, Encoding values) {
      page =
          new DataPageV1(bytes, count, (int) bytes.size(), null, repetitions, definitions, values);
    }

    @Override
    public @Nullable DictionaryPage readDictionaryPage() {
      return null;
    }

    @Override
    public long getTotalValueCount() {
      return page.getValueCount();
    }

    @Override
    public @Nullable DataPage readPage() {
      DataPage next = wasRead ? null : page;
      wasRead = true;
      return next;
    }
  }
}
