package io.feedberg.merge;

import io.feedberg.poll.DocumentSink;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Holds what a run has read until it is merged, so that a document may be larger than memory and
 * still fail before anything is written. Its file has no name, so not even a kill leaves it behind.
 */
public final class Spool implements AutoCloseable {

  /** Some bytes in the spool. */
  record Extent(Spool spool, long offset, int length) implements Version.Body {
    @Override
    public byte[] bytes() {
      return spool.read(offset, length);
    }
  }

  private final Path folder = Path.of(System.getProperty("java.io.tmpdir"));
  private long size;
  private final AtomicLong documents = new AtomicLong();
  private @Nullable RandomAccessFile file;

  /** Starts on a document, and hands it on if it is accepted. */
  public DocumentSink.Staging stage(Consumer<SpooledDocument> accepted) {
    return new SpooledDocument.Builder(this, accepted);
  }

  long nextOrder() {
    return documents.incrementAndGet();
  }

  /** A FileChannel would not do: cancelling one poll would close it for all. */
  synchronized Extent append(Bytes bytes) {
    long offset = size;
    size += bytes.size();
    try {
      RandomAccessFile out = file();
      out.seek(offset);
      bytes.writeTo(out);
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot write to the temporary folder " + folder, e);
    }
    return new Extent(this, offset, bytes.size());
  }

  private synchronized byte[] read(long offset, int length) {
    try {
      byte[] bytes = new byte[length];
      RandomAccessFile in = file();
      in.seek(offset);
      in.readFully(bytes);
      return bytes;
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read from the temporary folder " + folder, e);
    }
  }

  private RandomAccessFile file() throws IOException {
    if (file == null) {
      Path path = Files.createTempFile(folder, "feedberg-", ".spool");
      file = new RandomAccessFile(path.toFile(), "rw");
      Files.delete(path);
    }
    return file;
  }

  @Override
  public synchronized void close() {
    try {
      if (file != null) {
        file.close();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
