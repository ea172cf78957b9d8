package io.feedberg.source;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.jspecify.annotations.Nullable;

/** The ways that a body may be compressed, each known by its first bytes. */
enum Compression {
  GZIP,
  ZSTD,
  BZIP2;

  private static final int BUFFER_BYTES = 16 << 10;

  static @Nullable Compression of(byte[] head) {
    String start = new String(head, ISO_8859_1);
    if (start.startsWith("\u001f\u008b")) {
      return GZIP;
    }
    // Compressing in parallel puts a skippable frame first.
    if (start.startsWith("(\u00b5/\u00fd") || start.startsWith("P*M\u0018")) {
      return ZSTD;
    }
    return start.startsWith("BZh") && start.startsWith("1AY&SY", 4) ? BZIP2 : null;
  }

  InputStream open(InputStream compressed) throws IOException {
    return switch (this) {
      case GZIP -> new GZIPInputStream(compressed, BUFFER_BYTES);
      case ZSTD -> new ZstdFrames(compressed);
      case BZIP2 -> new BZip2CompressorInputStream(new BufferedInputStream(compressed), true);
    };
  }
}
