package io.feedberg.storage.sorted;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.puffin.BlobMetadata;
import org.apache.iceberg.puffin.Puffin;
import org.apache.iceberg.puffin.PuffinReader;
import org.jspecify.annotations.Nullable;

/**
 * A place among some entries that are in order of their keys, and come a block at a time. It only
 * moves forwards.
 */
abstract sealed class SortedRun implements AutoCloseable {
  final int width;

  /** The entry at this place stands in this block, at the offset. */
  ByteBuffer block = ByteBuffer.allocate(0);

  int offset;
  long key;

  SortedRun(int width) {
    this.width = width;
  }

  /** The next block that may have a key within these bounds, if any. */
  abstract @Nullable ByteBuffer nextBlock(long least, long last);

  /**
   * Moves to the first entry that is not below the key, and tells whether there is one up to {@code
   * last}.
   */
  boolean seek(long least, long last) {
    while (true) {
      for (int end = block.limit(); offset < end; offset += width) {
        key = block.getLong(offset);
        if (key >= least) {
          return key <= last;
        }
      }
      ByteBuffer next = nextBlock(least, last);
      if (next == null) {
        return false;
      }
      block = next;
      offset = 0;
    }
  }

  /** Passes the entry that was found. */
  void pass() {
    offset += width;
  }

  /**
   * How many bytes, from the entry that was found and at most so many, have entries that are alone
   * under a key below the bound.
   */
  int singlesBelow(long bound, int most) {
    int end = offset;
    for (long own = key;
        own < bound && end - offset < most && end + width < block.limit();
        end += width) {
      long next = block.getLong(end + width);
      if (next == own) {
        break;
      }
      own = next;
    }
    return end - offset;
  }

  @Override
  public void close() {}

  /** Entries that have not been written yet. */
  static final class InMemory extends SortedRun {
    private final byte[] entries;
    private final int[] order;
    private final byte[] sorted;
    private int taken;

    /** The order has the entries' indexes. */
    InMemory(byte[] entries, int width, int[] order) {
      super(width);
      this.entries = entries;
      this.order = order;
      sorted = new byte[Math.min(order.length, Blocks.ENTRIES) * width];
    }

    @Override
    @Nullable ByteBuffer nextBlock(long least, long last) {
      int count = Math.min(order.length - taken, Blocks.ENTRIES);

      for (int i = 0; i < count; i++) {
        System.arraycopy(entries, order[taken++] * width, sorted, i * width, width);
      }
      return count == 0 ? null : ByteBuffer.wrap(sorted, 0, count * width);
    }
  }

  /** It reads only the blocks that may have a key that is sought. */
  static final class InFile extends SortedRun {
    private final String location;
    private final PuffinReader file;
    private long[] firstKeys = {};
    private long[] lastKeys = {};
    private @Nullable List<BlobMetadata> blocks;
    private int next;

    InFile(FileIO io, SortedFile file, int width) {
      super(width);
      location = file.location();
      this.file =
          Puffin.read(io.newInputFile(location, file.bytes())).withFileSize(file.bytes()).build();
    }

    @Override
    @Nullable ByteBuffer nextBlock(long least, long last) {
      try {
        if (blocks == null) {
          blocks = file.fileMetadata().blobs();
          firstKeys = blocks.stream().mapToLong(Blocks::first).toArray();
          lastKeys = blocks.stream().mapToLong(Blocks::last).toArray();
        }
        while (next < lastKeys.length && lastKeys[next] < least) {
          next++;
        }
        return next == lastKeys.length || firstKeys[next] > last
            ? null
            : Blocks.read(file, blocks.get(next++));
      } catch (IOException | RuntimeException e) {
        throw new SortedFile.Unreadable(location, e);
      }
    }

    @Override
    public void close() {
      try {
        file.close();
      } catch (IOException e) {
        throw new SortedFile.Unreadable(location, e);
      }
    }
  }
}
