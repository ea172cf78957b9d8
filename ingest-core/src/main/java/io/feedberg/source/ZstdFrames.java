package io.feedberg.source;

import com.github.luben.zstd.ZstdDecompressCtx;
import com.github.luben.zstd.ZstdException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;

/** Decompresses zstd. The library's own stream takes a later frame that is cut off for the end. */
final class ZstdFrames extends InputStream {
  private static final int BUFFER_BYTES = 64 << 10;

  private final InputStream source;
  private final byte[] chunk = new byte[BUFFER_BYTES];
  private final ByteBuffer packed = ByteBuffer.allocateDirect(BUFFER_BYTES).flip();
  private final ByteBuffer plain = ByteBuffer.allocateDirect(BUFFER_BYTES).flip();
  private final ZstdDecompressCtx context = new ZstdDecompressCtx();
  private boolean betweenFrames;

  ZstdFrames(InputStream source) {
    this.source = source;
  }

  @Override
  public int read() throws IOException {
    return fill() ? Byte.toUnsignedInt(plain.get()) : -1;
  }

  @Override
  public int read(byte[] bytes, int offset, int length) throws IOException {
    if (!fill()) {
      return -1;
    }
    int count = Math.min(length, plain.remaining());
    plain.get(bytes, offset, count);
    return count;
  }

  private boolean fill() throws IOException {
    while (!plain.hasRemaining()) {
      boolean ended = !packed.hasRemaining() && !refill();
      if (ended && betweenFrames) {
        return false;
      }
      try {
        betweenFrames = context.decompressDirectByteBufferStream(plain.clear(), packed);
      } catch (ZstdException e) {
        throw new IOException(e.getMessage(), e);
      }
      if (!plain.flip().hasRemaining() && ended && !betweenFrames) {
        throw new IOException("its last frame has no end");
      }
    }
    return true;
  }

  private boolean refill() throws IOException {
    int count = source.read(chunk);
    packed.clear().put(chunk, 0, Math.max(count, 0)).flip();
    return count >= 0;
  }

  @Override
  public void close() throws IOException {
    context.close();
    source.close();
  }
}
