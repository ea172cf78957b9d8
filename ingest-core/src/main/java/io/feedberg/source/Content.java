package io.feedberg.source;

import io.feedberg.config.Checksum;
import io.feedberg.config.FeedException;
import io.feedberg.config.Limits;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PushbackInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.LongConsumer;
import java.util.function.ObjIntConsumer;
import java.util.zip.GZIPInputStream;

/** A body that has been read to its end, decompressed and hashed, within the limits. */
public record Content(Payload.Body body, String hash) {
  private static final int BUFFER_BYTES = 16 << 10;
  private static final int HEAD_BYTES = 64;

  /** A gzipped file may be gzipped once more in transit. */
  private static final int GZIP_LAYERS = 2;

  /**
   * Reads a stream, which the caller closes.
   *
   * @param progress hears how many bytes have arrived so far
   */
  public static Content read(InputStream source, BodySizeLimit sizeLimit, LongConsumer progress)
      throws IOException {
    Arrival arrival = new Arrival(source, sizeLimit, progress);
    ReceivedBody body = new ReceivedBody();
    try (PushbackInputStream plain = decompressed(arrival)) {
      String hash =
          hash(
              plain,
              sizeLimit,
              (bytes, count) -> {
                body.append(bytes, count);
                checkRatio(body.size(), arrival.count);
              });
      // Gzip takes a broken connection between two members for the end. This does not.
      arrival.transferTo(OutputStream.nullOutputStream());
      return new Content(body, hash);
    } catch (IOException | RuntimeException e) {
      body.close();
      throw e;
    }
  }

  public static Content read(InputStream source) throws IOException {
    return read(source, BodySizeLimit.RECORD_FILE, count -> {});
  }

  /** A file that is not compressed stays where it is. */
  public static Content read(Path file) throws IOException {
    try (PushbackInputStream in = new PushbackInputStream(Files.newInputStream(file), HEAD_BYTES)) {
      if (isGzip(peek(in))) {
        return read(in);
      }
      String hash = hash(in, BodySizeLimit.RECORD_FILE, (bytes, count) -> {});
      return new Content(new InPlace(file, Files.size(file)), hash);
    }
  }

  private static String hash(
      PushbackInputStream in, BodySizeLimit sizeLimit, ObjIntConsumer<byte[]> copy)
      throws IOException {
    BodySizeLimit limit = sizeLimit.given(peek(in));
    Checksum checksum = new Checksum();
    byte[] buffer = new byte[BUFFER_BYTES];
    long size = 0;
    for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
      size += count;
      limit.check(size);
      checksum.update(buffer, count);
      copy.accept(buffer, count);
    }
    return checksum.withLength();
  }

  private static PushbackInputStream decompressed(InputStream source) throws IOException {
    PushbackInputStream in = new PushbackInputStream(source, HEAD_BYTES);
    for (int layer = 0; isGzip(peek(in)); layer++) {
      if (layer == GZIP_LAYERS) {
        throw new FeedException("gzipped more than " + GZIP_LAYERS + " times over");
      }
      in = new PushbackInputStream(new GZIPInputStream(in, BUFFER_BYTES), HEAD_BYTES);
    }
    return in;
  }

  private static byte[] peek(PushbackInputStream in) throws IOException {
    byte[] head = in.readNBytes(HEAD_BYTES);
    in.unread(head);
    return head;
  }

  private static boolean isGzip(byte[] head) {
    return head.length >= 2 && head[0] == 0x1f && head[1] == (byte) 0x8b;
  }

  private static void checkRatio(long plain, long compressed) {
    if (plain > Limits.RATIO_APPLIES_FROM && plain > compressed * Limits.COMPRESSION_RATIO) {
      throw new FeedException(
          "expands to more than "
              + Limits.COMPRESSION_RATIO
              + " times its compressed size, the limit for decompression");
    }
  }

  /** Counts the bytes as they come, before any decompression. */
  private static final class Arrival extends FilterInputStream {
    private final BodySizeLimit sizeLimit;
    private final LongConsumer progress;
    private long count;

    Arrival(InputStream source, BodySizeLimit sizeLimit, LongConsumer progress) {
      super(source);
      this.sizeLimit = sizeLimit;
      this.progress = progress;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
      int read = in.read(bytes, offset, length);
      count += Math.max(read, 0);
      sizeLimit.check(count);
      progress.accept(count);
      return read;
    }

    /** Gzip looks for a further member only if bytes are available, and would drop a late one. */
    @Override
    public int available() {
      return 1;
    }

    /** Closing a response reads it to its end, which an endless one never reaches. */
    @Override
    public void close() {}
  }

  private record InPlace(Path file, long size) implements Payload.Body {
    @Override
    public InputStream open() throws IOException {
      return Files.newInputStream(file);
    }

    @Override
    public void close() {}
  }
}
