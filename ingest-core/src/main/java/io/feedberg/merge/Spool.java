package io.feedberg.merge;

import io.feedberg.poll.DocumentSink;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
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

  private static final int WINDOW_BYTES = 16 << 20;

  private final Path folder = Path.of(System.getProperty("java.io.tmpdir"));
  private long size;
  private final AtomicLong documents = new AtomicLong();
  private @Nullable RandomAccessFile file;

  /**
   * A merge reads rows in any order and on many threads, and a system call for each would take
   * longer than writing it.
   */
  private final Map<Long, ByteBuffer> mapped = new ConcurrentHashMap<>();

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

  private byte[] read(long offset, int length) {
    byte[] bytes = new byte[length];
    for (int done = 0; done < length; ) {
      int start = (int) ((offset + done) % WINDOW_BYTES);
      int count = Math.min(length - done, WINDOW_BYTES - start);
      long window = offset + done - start;
      ByteBuffer known = mapped.get(window);
      (known != null && known.limit() >= start + count ? known : map(window))
          .get(start, bytes, done, count);
      done += count;
    }
    return bytes;
  }

  private synchronized ByteBuffer map(long window) {
    try {
      ByteBuffer bytes =
          file()
              .getChannel()
              .map(FileChannel.MapMode.READ_ONLY, window, Math.min(WINDOW_BYTES, size - window));
      mapped.put(window, bytes);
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
        // Its mappings, which last until they are collected, must not keep its space.
        file.setLength(0);
        file.close();
        file = null;
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
