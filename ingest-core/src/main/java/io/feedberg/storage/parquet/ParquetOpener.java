package io.feedberg.storage.parquet;

import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.iceberg.inmemory.InMemoryInputFile;
import org.apache.iceberg.io.IOUtil;
import org.apache.iceberg.io.InputFile;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;

/**
 * Opens Parquet files, and keeps the first small ones, since a merge opens a file to find a row and
 * again to rewrite it.
 */
public final class ParquetOpener {
  /** Up to this size, one request for the file beats several for its footer and columns. */
  private static final int SMALL_FILE_BYTES = 1 << 20;

  private static final long KEPT_BYTES = Math.min(16 << 20, Runtime.getRuntime().maxMemory() / 32);
  private static final int BYTES_PER_FOOTER_COLUMN = 2 << 10;

  private static final ParquetReadOptions OPTIONS =
      ParquetReadOptions.builder(new PlainParquetConfiguration())
          .withCodecFactory(new ZstdPages(ZstdPages.DEFAULT_LEVEL))
          .withUseHadoopVectoredIo(false)
          .usePageChecksumVerification(true)
          .build();

  private record Kept(ParquetStreams.Input bytes, ParquetMetadata footer) {}

  private final Map<String, Kept> kept = new ConcurrentHashMap<>();
  private final AtomicLong smallBytes = new AtomicLong();

  public ParquetFileReader open(InputFile file) throws IOException {
    Kept known = kept.get(file.location());
    if (known != null) {
      return ParquetFileReader.open(known.bytes, known.footer, OPTIONS, known.bytes.newStream());
    } else if (file.getLength() > SMALL_FILE_BYTES) {
      return ParquetFileReader.open(new ParquetStreams.Input(file), OPTIONS);
    }
    ParquetStreams.Input bytes = new ParquetStreams.Input(inMemory(file));
    ParquetFileReader reader = ParquetFileReader.open(bytes, OPTIONS);
    long columns = reader.getFileMetaData().getSchema().getFieldCount();
    if (smallBytes.addAndGet(bytes.getLength() + columns * BYTES_PER_FOOTER_COLUMN) <= KEPT_BYTES) {
      kept.put(file.location(), new Kept(bytes, reader.getFooter()));
    }
    return reader;
  }

  private static InputFile inMemory(InputFile file) throws IOException {
    try (var stream = file.newStream()) {
      byte[] bytes = new byte[(int) file.getLength()];
      IOUtil.readFully(stream, bytes, 0, bytes.length);
      return new InMemoryInputFile(file.location(), bytes);
    }
  }
}
