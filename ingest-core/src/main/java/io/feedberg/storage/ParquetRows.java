package io.feedberg.storage;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.NoSuchElementException;
import java.util.Set;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetReaders;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.CloseableIterator;
import org.apache.iceberg.parquet.ParquetSchemaUtil;
import org.apache.iceberg.parquet.ParquetValueReader;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.schema.MessageType;

/** One pass over a Parquet file's rows. */
final class ParquetRows implements CloseableIterable<Record> {
  private final ParquetFileReader file;
  private final Schema projection;
  private final EncodedText encoded;

  /** The text of the {@code encoded} columns stays in UTF-8. */
  ParquetRows(ParquetFileReader file, Schema projection, Set<Integer> encoded) {
    this.file = file;
    this.projection = projection;
    this.encoded = new EncodedText(projection, encoded);
  }

  boolean isReadable() {
    return ParquetSchemaUtil.hasIds(file.getFileMetaData().getSchema())
        && file.getRowGroups().stream()
            .flatMap(group -> group.getColumns().stream())
            .allMatch(column -> column.getCodec() == CompressionCodecName.ZSTD);
  }

  @Override
  public CloseableIterator<Record> iterator() {
    MessageType type = file.getFileMetaData().getSchema();
    file.setRequestedSchema(ParquetSchemaUtil.pruneColumns(type, projection));
    ParquetValueReader<Record> values =
        GenericParquetReaders.buildReader(encoded.asBytes(), encoded.asBytes(type));
    return new CloseableIterator<>() {
      private long inFile = file.getRecordCount();
      private long inGroup;

      @Override
      public boolean hasNext() {
        return inFile > 0;
      }

      @Override
      public Record next() {
        if (!hasNext()) {
          throw new NoSuchElementException();
        }
        if (inGroup == 0) {
          PageReadStore group = nextGroup();
          values.setPageSource(group);
          inGroup = group.getRowCount();
        }
        inFile--;
        inGroup--;
        return encoded.restore(values.read(null));
      }

      @Override
      public void close() throws IOException {
        file.close();
      }
    };
  }

  private PageReadStore nextGroup() {
    try {
      return file.readNextRowGroup();
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read " + file.getFile(), e);
    }
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
