package io.feedberg.storage.parquet;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import com.github.luben.zstd.ZstdDecompressCtx;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.compression.CompressionCodecFactory;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;

/** Parquet's zstd codec, with pooled contexts, and one pair of buffers for each thread. */
final class ZstdPages
    implements CompressionCodecFactory,
        CompressionCodecFactory.BytesInputCompressor,
        CompressionCodecFactory.BytesInputDecompressor {
  /** Level 3 takes twice as long, for files that are a tenth smaller. */
  static final int DEFAULT_LEVEL = 1;

  private static final ThreadLocal<Scratch> SCRATCH = ThreadLocal.withInitial(Scratch::new);
  private static final Pool<ZstdCompressCtx> COMPRESSORS = new Pool<>(ZstdCompressCtx::new);
  private static final Pool<ZstdDecompressCtx> DECOMPRESSORS = new Pool<>(ZstdDecompressCtx::new);

  private final int level;

  ZstdPages(int level) {
    this.level = level;
  }

  /** The result is valid until this thread's next call, which is all that Parquet needs. */
  @Override
  public BytesInput compress(BytesInput page) throws IOException {
    Scratch scratch = SCRATCH.get();
    byte[] input = scratch.load(page);
    byte[] output = scratch.output((int) Zstd.compressBound(scratch.size()));
    int length =
        COMPRESSORS.apply(
            zstd ->
                zstd.setLevel(level)
                    .compressByteArray(output, 0, output.length, input, 0, scratch.size()));
    return BytesInput.from(output, 0, length);
  }

  @Override
  public BytesInput decompress(BytesInput page, int length) throws IOException {
    return BytesInput.from(inflate(page, length));
  }

  @Override
  public void decompress(ByteBuffer page, int size, ByteBuffer output, int length)
      throws IOException {
    output.put(inflate(BytesInput.from(page.slice(page.position(), size)), length));
    page.position(page.position() + size);
  }

  private static byte[] inflate(BytesInput page, int length) throws IOException {
    Scratch scratch = SCRATCH.get();
    byte[] input = scratch.load(page);
    byte[] output = new byte[length];
    DECOMPRESSORS.apply(
        zstd -> zstd.decompressByteArray(output, 0, length, input, 0, scratch.size()));
    return output;
  }

  @Override
  public CompressionCodecName getCodecName() {
    return CompressionCodecName.ZSTD;
  }

  @Override
  public BytesInputCompressor getCompressor(CompressionCodecName codec) {
    return this;
  }

  @Override
  public BytesInputDecompressor getDecompressor(CompressionCodecName codec) {
    return this;
  }

  @Override
  public void release() {}

  /** A context's native memory is freed only by closing it, so none may end with its thread. */
  private static final class Pool<T extends Closeable> {
    private final Queue<T> idle =
        new ArrayBlockingQueue<>(2 + Runtime.getRuntime().availableProcessors());
    private final Supplier<T> factory;

    Pool(Supplier<T> factory) {
      this.factory = factory;
    }

    int apply(ToIntFunction<T> work) throws IOException {
      T context = Objects.requireNonNullElseGet(idle.poll(), factory);
      try {
        return work.applyAsInt(context);
      } finally {
        if (!idle.offer(context)) {
          context.close();
        }
      }
    }
  }

  private static final class Scratch extends ByteArrayOutputStream {
    private byte[] output = new byte[0];

    byte[] load(BytesInput page) throws IOException {
      reset();
      page.writeAllTo(this);
      return buf;
    }

    byte[] output(int length) {
      if (output.length < length) {
        output = new byte[length + length / 2];
      }
      return output;
    }
  }
}
