package io.feedberg.source;

import io.feedberg.config.Checksum;
import io.feedberg.config.FeedException;
import io.feedberg.config.Limits;
import java.io.EOFException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PushbackInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.LongConsumer;
import java.util.function.ObjIntConsumer;
import java.util.zip.ZipException;

/** A body that has been read to its end, decompressed and hashed, within the limits. */
public record Content(Payload.Body body, String hash) {
  private static final int BUFFER_BYTES = 16 << 10;
  private static final int HEAD_BYTES = 64;

  /** A compressed file may be compressed once more in transit. */
  private static final int LAYERS = 2;

  /**
   * Reads a stream, which the caller closes.
   *
   * @param progress hears how many bytes have arrived so far
   */
  public static Content read(InputStream source, BodySizeLimit sizeLimit, LongConsumer progress)
      throws IOException {
    return read(source, sizeLimit, progress, Long.MAX_VALUE);
  }

  /** Reads an archive's member, which takes so many bytes there and may be compressed itself. */
  static Content readMember(InputStream member, long packedSize) throws IOException {
    return read(member, BodySizeLimit.RECORD_FILE, count -> {}, packedSize);
  }

  private static Content read(
      InputStream source, BodySizeLimit sizeLimit, LongConsumer progress, long packedSize)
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
                checkRatio(body.size(), Math.min(arrival.count, packedSize));
              });
      // Gzip takes a broken connection between two members for the end. This does not.
      arrival.transferTo(OutputStream.nullOutputStream());
      return new Content(body, hash);
    } catch (IOException | RuntimeException e) {
      body.close();
      if (e instanceof IOException
          && !arrival.failed
          && !(e instanceof ZipException || e instanceof EOFException)) {
        throw new FeedException("the compressed data is damaged or cut off: " + e.getMessage(), e);
      }
      throw e;
    }
  }

  public static Content read(InputStream source) throws IOException {
    return read(source, BodySizeLimit.RECORD_FILE, count -> {});
  }

  /** A file that is not compressed stays where it is. */
  public static Content read(Path file) throws IOException {
    try (PushbackInputStream in = new PushbackInputStream(Files.newInputStream(file), HEAD_BYTES)) {
      if (Compression.of(peek(in)) != null) {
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
    for (int layer = 0; ; layer++) {
      Compression compression = Compression.of(peek(in));
      if (compression == null) {
        return in;
      } else if (layer == LAYERS) {
        in.close();
        throw new FeedException("compressed more than " + LAYERS + " times over");
      }
      in = new PushbackInputStream(compression.open(in), HEAD_BYTES);
    }
  }

  private static byte[] peek(PushbackInputStream in) throws IOException {
    byte[] head = in.readNBytes(HEAD_BYTES);
    in.unread(head);
    return head;
  }

  static void checkRatio(long plain, long compressed) {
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
    private boolean failed;

    Arrival(InputStream source, BodySizeLimit sizeLimit, LongConsumer progress) {
      super(source);
      this.sizeLimit = sizeLimit;
      this.progress = progress;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
      failed = true;
      int read = in.read(bytes, offset, length);
      failed = false;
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
