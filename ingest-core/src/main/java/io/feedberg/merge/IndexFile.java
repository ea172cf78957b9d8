package io.feedberg.merge;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.zip.CRC32;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.puffin.Blob;
import org.apache.iceberg.puffin.BlobMetadata;
import org.apache.iceberg.puffin.Puffin;
import org.apache.iceberg.puffin.PuffinCompressionCodec;
import org.apache.iceberg.puffin.PuffinReader;
import org.apache.iceberg.puffin.PuffinWriter;
import org.jspecify.annotations.Nullable;

/** One file of the key index: sorted marks, in Puffin blobs that each know their range of keys. */
record IndexFile(String location, long marks, long bytes) {
  private static final String BLOB_TYPE = "feedberg-key-marks-v1";
  private static final int BLOCK_MARKS = 8_192;

  /** The file is missing or damaged, so the index has to be rebuilt. */
  static final class Unreadable extends NotFoundException {
    Unreadable(String location, Throwable cause) {
      super(cause, "Cannot read the key index file %s", location);
    }
  }

  /** Writes the sum of sorted runs. */
  static IndexFile write(OutputFile file, List<Iterator<IndexEntry>> runs) {
    PuffinWriter writer = Puffin.write(file).createdBy("feedberg").build();
    List<IndexEntry> block = new ArrayList<>();
    AtomicLong marks = new AtomicLong();
    try (writer) {
      IndexEntry.sum(
          runs,
          mark -> {
            if (block.size() == BLOCK_MARKS) {
              writer.add(blob(block));
              block.clear();
            }
            block.add(mark);
            marks.incrementAndGet();
          });
      if (!block.isEmpty()) {
        writer.add(blob(block));
      }
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot write " + file.location(), e);
    }
    return new IndexFile(file.location(), marks.get(), writer.fileSize());
  }

  private static Blob blob(List<IndexEntry> block) {
    ByteBuffer bytes = ByteBuffer.allocate(block.size() * IndexEntry.BYTES);
    block.forEach(mark -> mark.write(bytes));
    String first = String.valueOf(block.get(0).key());
    String last = String.valueOf(block.get(block.size() - 1).key());
    Map<String, String> properties =
        Map.of("first", first, "last", last, "crc", checksum(first + last, bytes.flip()));
    return new Blob(BLOB_TYPE, List.of(), -1, -1, bytes, PuffinCompressionCodec.NONE, properties);
  }

  private static String checksum(String range, ByteBuffer bytes) {
    CRC32 crc = new CRC32();
    crc.update(range.getBytes(UTF_8));
    crc.update(bytes.duplicate());
    return Long.toHexString(crc.getValue());
  }

  Reader open(FileIO io) {
    return new Reader(
        this, Puffin.read(io.newInputFile(location, bytes)).withFileSize(bytes).build());
  }

  record Reader(IndexFile segment, PuffinReader file) implements AutoCloseable {

    Iterator<IndexEntry> all() {
      return CloseableIterable.concat(
              blocks().stream()
                  .map(
                      block ->
                          CloseableIterable.<IndexEntry>withNoopClose(
                              () -> marks(block, null).iterator()))
                  .toList())
          .iterator();
    }

    /** The marks under these sorted keys. It reads only the blocks that may have one. */
    Iterator<IndexEntry> find(long[] keys) {
      List<IndexEntry> found = new ArrayList<>();
      for (BlobMetadata block : blocks()) {
        int at = Arrays.binarySearch(keys, bound(block, "first"));
        int next = at < 0 ? -at - 1 : at;
        if (next < keys.length && keys[next] <= bound(block, "last")) {
          found.addAll(marks(block, keys));
        }
      }
      return found.iterator();
    }

    private static long bound(BlobMetadata block, String which) {
      return Long.parseLong(block.properties().get(which));
    }

    private List<BlobMetadata> blocks() {
      try {
        return file.fileMetadata().blobs();
      } catch (IOException | RuntimeException e) {
        throw new Unreadable(segment.location, e);
      }
    }

    private List<IndexEntry> marks(BlobMetadata block, long @Nullable [] keys) {
      ByteBuffer bytes = read(block);
      List<IndexEntry> marks = new ArrayList<>();
      while (bytes.hasRemaining()) {
        IndexEntry mark = IndexEntry.read(bytes);
        if (keys == null || Arrays.binarySearch(keys, mark.key()) >= 0) {
          marks.add(mark);
        }
      }
      return marks;
    }

    private ByteBuffer read(BlobMetadata block) {
      ByteBuffer bytes;
      try {
        bytes = file.readAll(List.of(block)).iterator().next().second();
      } catch (RuntimeException e) {
        throw new Unreadable(segment.location, e);
      }
      Map<String, String> properties = block.properties();
      if (!checksum(properties.get("first") + properties.get("last"), bytes)
          .equals(properties.get("crc"))) {
        throw new Unreadable(segment.location, new IOException("wrong checksum"));
      }
      return bytes;
    }

    @Override
    public void close() {
      try {
        file.close();
      } catch (IOException e) {
        throw new Unreadable(segment.location, e);
      }
    }
  }
}
