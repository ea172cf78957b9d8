package io.feedberg.parse.records;

import io.feedberg.config.FeedException;
import io.feedberg.parse.CellBlock;
import io.feedberg.parse.Document;
import io.feedberg.parse.Entry;
import io.feedberg.source.Payload;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.iceberg.types.Type;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.FileMetaData;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.io.MessageColumnIO;
import org.apache.parquet.io.RecordReader;

/** A Parquet file, read a row group at a time. */
public final class ParquetRecords implements Document.Records {
  private final Payload payload;
  private final List<String> header;
  private final boolean isFlat;
  private final Map<String, String> headings;
  private final Map<String, Type.PrimitiveType> types;

  private ParquetRecords(Payload payload, ParquetRows rows) {
    this.payload = payload;
    header = rows.keys();
    isFlat = rows.isFlat();
    headings = rows.headings();
    types = rows.types();
  }

  /** Reads the file's schema. */
  public static Document.Records open(Payload payload) {
    return decoding(
        () -> {
          try (ParquetFileReader file = reader(payload)) {
            return new ParquetRecords(payload, rows(payload, file));
          }
        });
  }

  @Override
  public List<String> header() {
    return header;
  }

  @Override
  public Map<String, String> headings() {
    return headings;
  }

  @Override
  public Map<String, Type.PrimitiveType> types() {
    return types;
  }

  @Override
  public void scan(Predicate<Entry> visitor) {
    try (ParquetFileReader file = decoding(() -> reader(payload))) {
      FileMetaData metadata = file.getFileMetaData();
      ParquetRows rows = rows(payload, file);
      MessageColumnIO columns =
          decoding(
              () -> new ColumnIOFactory(metadata.getCreatedBy()).getColumnIO(metadata.getSchema()));
      long groups = file.getRowGroups().stream().filter(group -> group.getRowCount() > 0).count();
      boolean wanted = true;
      for (long i = 0; wanted && i < groups; i++) {
        try (PageReadStore group = decoding(file::readNextRowGroup)) {
          RecordReader<Entry> reader = decoding(() -> columns.getRecordReader(group, rows));
          for (long row = 0; wanted && row < group.getRowCount(); row++) {
            wanted = visitor.test(decoding(reader::read));
          }
        }
      }
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  @Override
  public boolean hasBlocks() {
    return isFlat;
  }

  @Override
  public void scanBlocks(Consumer<CellBlock> visitor) {
    AtomicLong number = new AtomicLong();
    try (CellBlocks blocks = new CellBlocks(header, visitor)) {
      scan(
          entry -> {
            blocks.withRoom().add(number.incrementAndGet(), entry);
            return true;
          });
    }
  }

  private static ParquetRows rows(Payload payload, ParquetFileReader file) {
    return new ParquetRows(
        file.getFileMetaData().getSchema(),
        new ParquetExpansion(payload.body().size(), file.getRowGroups()));
  }

  private static ParquetFileReader reader(Payload payload) throws IOException {
    ParquetReadOptions options =
        ParquetReadOptions.builder(new PlainParquetConfiguration())
            .usePageChecksumVerification()
            .build();
    return ParquetFileReader.open(new LocalInputFile(payload.body().file()), options);
  }

  /**
   * The library meets a damaged file with every kind of exception, and a rare codec with errors.
   */
  private static <T> T decoding(Callable<T> step) {
    try {
      return step.call();
    } catch (FeedException e) {
      throw e;
    } catch (Exception | LinkageError e) {
      throw unreadable(e);
    }
  }

  private static FeedException unreadable(Throwable cause) {
    String message = String.valueOf(cause.getMessage()).lines().findFirst().orElse("");
    if (message.contains("is not a Parquet file")) {
      return new FeedException("the Parquet file is cut off: it has no footer", cause);
    }
    return new FeedException("the Parquet file cannot be read: " + message, cause);
  }
}
