package io.feedberg.source;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.feedberg.config.FeedException;
import java.io.BufferedInputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.output.UnsynchronizedByteArrayOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * A body as it arrives: in memory while it is small, then in a temporary file. On Unix that file
 * loses its name as it is opened, so not even a killed process leaves it behind.
 */
final class ReceivedBody implements Payload.Body {
  private static final int MEMORY_BYTES = 256 << 10;
  private static final long DISK_RESERVE = 64L << 20;
  private static final long BYTES_BETWEEN_DISK_CHECKS = 8L << 20;

  private UnsynchronizedByteArrayOutputStream memory = buffer();
  private @Nullable FileChannel disk;
  private @Nullable Path namedCopy;
  private long size;
  private long nextDiskCheck = BYTES_BETWEEN_DISK_CHECKS;

  void append(byte[] bytes, int count) {
    if (size + count <= MEMORY_BYTES) {
      memory.write(bytes, 0, count);
    } else {
      try {
        appendOnDisk(bytes, count);
      } catch (IOException e) {
        throw new FeedException("cannot write a temporary file: " + e.getMessage(), e);
      }
    }
    size += count;
  }

  /** It grows, and is read, without copying. */
  private static UnsynchronizedByteArrayOutputStream buffer() {
    return UnsynchronizedByteArrayOutputStream.builder().setBufferSize(1 << 12).get();
  }

  private void appendOnDisk(byte[] bytes, int count) throws IOException {
    if (disk == null) {
      disk = FileChannel.open(temporaryFile(), READ, WRITE, DELETE_ON_CLOSE);
      writeFully(disk, ByteBuffer.wrap(memory.toByteArray()));
      memory = buffer();
    }
    if (size >= nextDiskCheck) {
      nextDiskCheck += BYTES_BETWEEN_DISK_CHECKS;
      File folder = new File(System.getProperty("java.io.tmpdir"));
      if (folder.getUsableSpace() < DISK_RESERVE) {
        throw new IOException(folder + " is nearly full after " + (size >> 20) + " MiB");
      }
    }
    writeFully(disk, ByteBuffer.wrap(bytes, 0, count));
  }

  private static void writeFully(FileChannel channel, ByteBuffer bytes) throws IOException {
    while (bytes.hasRemaining()) {
      channel.write(bytes);
    }
  }

  private static Path temporaryFile() throws IOException {
    return Files.createTempFile("feedberg-", ".body");
  }

  @Override
  public long size() {
    return size;
  }

  @Override
  public InputStream open() {
    return disk == null ? memory.toInputStream() : new BufferedInputStream(new Cursor(disk));
  }

  @Override
  public Path file() throws IOException {
    if (namedCopy == null) {
      namedCopy = temporaryFile();
      try (InputStream bytes = open();
          OutputStream copy = Files.newOutputStream(namedCopy)) {
        bytes.transferTo(copy);
      }
    }
    return namedCopy;
  }

  @Override
  public void close() {
    try {
      if (disk != null) {
        disk.close();
      }
      if (namedCopy != null) {
        Files.deleteIfExists(namedCopy);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** One reader's place in the file. Closing it leaves the file open for the next. */
  private static final class Cursor extends InputStream {
    private final FileChannel channel;
    private long position;

    Cursor(FileChannel channel) {
      this.channel = channel;
    }

    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
      // A channel copies through a native buffer as large as the request, and keeps it.
      ByteBuffer target = ByteBuffer.wrap(bytes, offset, Math.min(length, MEMORY_BYTES));
      int count = channel.read(target, position);
      position += Math.max(count, 0);
      return count;
    }
  }
}
