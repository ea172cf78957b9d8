package io.feedberg.storage.sorted;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.luben.zstd.Zstd;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32;
import org.apache.iceberg.puffin.Blob;
import org.apache.iceberg.puffin.BlobMetadata;
import org.apache.iceberg.puffin.PuffinCompressionCodec;
import org.apache.iceberg.puffin.PuffinReader;
import org.apache.iceberg.util.ByteBuffers;

/**
 * The blobs of a {@link SortedFile}. Each has its first and last key and a checksum as properties.
 */
final class Blocks {
  static final int ENTRIES = 8_192;

  /**
   * The size before compression, where feedberg has compressed a blob itself. Puffin's own codec is
   * written in Java, and takes several times as long.
   */
  private static final String ZSTD = "zstd";

  private Blocks() {}

  static Blob of(EntryLayout<?> layout, ByteBuffer entries) {
    String first = String.valueOf(entries.getLong(0));
    String last = String.valueOf(entries.getLong(entries.limit() - layout.width()));
    Map<String, String> properties =
        Map.of(
            "first",
            first,
            "last",
            last,
            "crc",
            checksum(first + last, entries),
            ZSTD,
            String.valueOf(entries.limit()));
    ByteBuffer stored = ByteBuffer.wrap(Zstd.compress(ByteBuffers.toByteArray(entries), 1));
    return new Blob(
        layout.blobType(), List.of(), -1, -1, stored, PuffinCompressionCodec.NONE, properties);
  }

  static long first(BlobMetadata block) {
    return Long.parseLong(block.properties().get("first"));
  }

  static long last(BlobMetadata block) {
    return Long.parseLong(block.properties().get("last"));
  }

  static ByteBuffer read(PuffinReader file, BlobMetadata block) throws IOException {
    Map<String, String> properties = block.properties();
    ByteBuffer entries = file.readAll(List.of(block)).iterator().next().second().slice();
    String size = properties.get(ZSTD);
    if (size != null) {
      entries =
          ByteBuffer.wrap(
              Zstd.decompress(ByteBuffers.toByteArray(entries), Integer.parseInt(size)));
    }
    if (!checksum(properties.get("first") + properties.get("last"), entries)
        .equals(properties.get("crc"))) {
      throw new IOException("wrong checksum");
    }
    return entries;
  }

  private static String checksum(String range, ByteBuffer bytes) {
    CRC32 crc = new CRC32();
    crc.update(range.getBytes(UTF_8));
    crc.update(bytes.duplicate());
    return Long.toHexString(crc.getValue());
  }
}
