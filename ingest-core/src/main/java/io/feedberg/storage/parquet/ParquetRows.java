package io.feedberg.storage.parquet;

import io.feedberg.bytes.TextPredicate;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.BitSet;
import java.util.NoSuchElementException;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetReaders;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.CloseableIterator;
import org.apache.iceberg.parquet.ParquetSchemaUtil;
import org.apache.iceberg.parquet.ParquetValueReader;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/** One pass over a Parquet file's rows. */
public final class ParquetRows implements CloseableIterable<Record> {
  /** Where one row in so many is wanted, it is quicker to make them all. */
  private static final int DENSE = 4;

  private final ParquetFileReader file;
  private final Schema projection;

  private final BitSet wanted = new BitSet();
  private int position = -1;

  public ParquetRows(ParquetFileReader file, Schema projection) {
    this.file = file;
    this.projection = projection;

    wanted.set(0, Math.toIntExact(file.getRecordCount()));
  }

  public ParquetRows only(BitSet positions) {
    wanted.and(positions);
    return this;
  }

  public ParquetRows without(BitSet positions) {
    wanted.andNot(positions);
    return this;
  }

  /** Of the row that was read last. */
  public int position() {
    return position;
  }

  public boolean isReadable() {
    return ParquetSchemaUtil.hasIds(file.getFileMetaData().getSchema())
        && file.getRowGroups().stream()
            .flatMap(group -> group.getColumns().stream())
            .allMatch(column -> column.getCodec() == CompressionCodecName.ZSTD);
  }

  @Override
  public CloseableIterator<Record> iterator() {
    MessageType type = file.getFileMetaData().getSchema();
    file.setRequestedSchema(ParquetSchemaUtil.pruneColumns(type, projection));
    ParquetValueReader<Record> values = GenericParquetReaders.buildReader(projection, type);
    return new CloseableIterator<>() {
      private int groups;
      private int groupEnd;
      private boolean isSelected;

      @Override
      public boolean hasNext() {
        return wanted.nextSetBit(position + 1) >= 0;
      }

      @Override
      public Record next() {
        int next = wanted.nextSetBit(position + 1);
        if (next < 0) {
          throw new NoSuchElementException();
        }
        if (next >= groupEnd) {
          openGroupOf(next);
        }
        while (!isSelected && ++position < next) {
          values.read(null);
        }
        position = next;
        return values.read(null);
      }

      private void openGroupOf(int row) {
        int start;
        do {
          start = groupEnd;
          groupEnd += (int) file.getRowGroups().get(groups++).getRowCount();
        } while (row >= groupEnd);
        BitSet rows = wanted.get(start, groupEnd);
        isSelected = rows.cardinality() < (groupEnd - start) / DENSE;
        PageReadStore group = group(groups - 1);
        values.setPageSource(
            isSelected
                ? new SelectedRows(group, file.getRowGroups().get(groups - 1), rows)
                : group);
        position = start - 1;
      }

      @Override
      public void close() throws IOException {
        file.close();
      }
    };
  }

  /**
   * The wanted rows whose text in the projection's only column passes the test.
   *
   * @return null where that takes making the rows
   */
  public @Nullable BitSet where(TextPredicate test) {
    MessageType type =
        ParquetSchemaUtil.pruneColumns(file.getFileMetaData().getSchema(), projection);
    if (type.getColumns().size() != 1
        || !file.getRowGroups().stream()
            .allMatch(group -> FlatPages.covers(type.getColumns().get(0), group))) {
      return null;
    }
    file.setRequestedSchema(type);
    ColumnDescriptor column = type.getColumns().get(0);
    BitSet found = new BitSet();
    for (int index = 0, start = 0; index < file.getRowGroups().size(); index++) {
      if (file.getRowGroups().get(index).getRowCount() == 0) {
        continue;
      }
      PageReadStore group = group(index);
      FlatPages texts = new FlatPages(column, group.getPageReader(column));
      for (int row = 0, rows = (int) group.getRowCount(); row < rows; row++) {
        if (texts.seek(row)
            && test.test(
                texts.array(), texts.start() + Integer.BYTES, texts.size() - Integer.BYTES)) {
          found.set(start + row);
        }
      }
      start += (int) group.getRowCount();
    }
    found.and(wanted);
    return found;
  }

  private PageReadStore group(int index) {
    try {
      return file.readRowGroup(index);
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read " + file.getFile(), e);
    }
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
