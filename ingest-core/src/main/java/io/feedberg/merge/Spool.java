package io.feedberg.merge;

import io.feedberg.bytes.ByteWriter;
import io.feedberg.poll.DocumentSink;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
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
      return first(length);
    }

    byte[] first(int most) {
      byte[] bytes = new byte[Math.min(most, length)];
      spool.read(offset, bytes, 0, bytes.length);
      return bytes;
    }
  }

  private static final int WINDOW_BITS = 24;
  private static final int WINDOW_BYTES = 1 << WINDOW_BITS;

  private final Path folder = Path.of(System.getProperty("java.io.tmpdir"));
  private final AtomicLong documents = new AtomicLong();

  private @Nullable RandomAccessFile file;
  private long fileBytes;

  /**
   * The file's windows as they are mapped. A merge reads rows in any order and on many threads, and
   * a system call for each would take longer than writing it.
   */
  private volatile @Nullable ByteBuffer[] windows = {};

  /** Starts on a document, and hands it on if it is accepted. */
  public DocumentSink.Staging stage(Consumer<SpooledDocument> accepted) {
    return new DocumentSpooler(this, accepted);
  }

  long nextOrder() {
    return documents.incrementAndGet();
  }

  /** A FileChannel would not do: cancelling one poll would close it for all. */
  synchronized Extent append(ByteWriter bytes) {
    try {
      RandomAccessFile out = file();
      out.seek(fileBytes);
      out.write(bytes.array(), 0, bytes.size());
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot write to the temporary folder " + folder, e);
    }
    fileBytes += bytes.size();
    return new Extent(this, fileBytes - bytes.size(), bytes.size());
  }

  void read(long offset, byte[] into, int start, int length) {
    for (int done = 0; done < length; ) {
      int index = (int) ((offset + done) >>> WINDOW_BITS);
      int at = (int) (offset + done) & (WINDOW_BYTES - 1);
      int count = Math.min(length - done, WINDOW_BYTES - at);
      @Nullable ByteBuffer[] known = windows;
      ByteBuffer window = index < known.length ? known[index] : null;
      (window != null && window.limit() >= at + count ? window : map(index))
          .get(at, into, start + done, count);
      done += count;
    }
  }

  private synchronized ByteBuffer map(int index) {
    try {
      long start = (long) index << WINDOW_BITS;
      ByteBuffer window =
          file()
              .getChannel()
              .map(FileChannel.MapMode.READ_ONLY, start, Math.min(WINDOW_BYTES, fileBytes - start));
      @Nullable ByteBuffer[] more = Arrays.copyOf(windows, Math.max(windows.length, index + 1));
      more[index] = window;
      windows = more;
      return window;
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
