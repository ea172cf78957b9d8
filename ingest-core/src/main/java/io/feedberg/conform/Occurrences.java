package io.feedberg.conform;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.feedberg.config.FeedException;
import io.feedberg.config.Limits;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;

/**
 * Counts how often each hash has been met, in an open-addressed table. A large table moves to a
 * temporary file, so that a document may be larger than the heap.
 */
public final class Occurrences {
  private static final int SLOT_BYTES = Long.BYTES + Integer.BYTES;
  private static final int MOST_HEAP_SLOTS = 1 << 19;

  private int slots = 16;
  private ByteBuffer table = ByteBuffer.allocate(slots * SLOT_BYTES);
  private int distinct;

  /**
   * Returns how often the hash has been met, this time included. Its bits must be evenly spread.
   */
  int add(long hash) {
    int slot = find(hash);
    int count = table.getInt(slot + Long.BYTES) + 1;
    table.putLong(slot, hash).putInt(slot + Long.BYTES, count);
    if (count == 1 && ++distinct > Limits.WHOLE_RECORD_KEYS) {
      throw new FeedException(
          "it has more than %d different records, the limit for `key: \"*\"`"
              .formatted(Limits.WHOLE_RECORD_KEYS));
    } else if (distinct > slots / 4 * 3) {
      grow();
    }
    return count;
  }

  private int find(long hash) {
    for (int index = (int) hash; ; index++) {
      int slot = (index & (slots - 1)) * SLOT_BYTES;
      if (table.getInt(slot + Long.BYTES) == 0 || table.getLong(slot) == hash) {
        return slot;
      }
    }
  }

  private void grow() {
    ByteBuffer old = table;
    slots *= 2;
    table =
        slots <= MOST_HEAP_SLOTS
            ? ByteBuffer.allocate(slots * SLOT_BYTES)
            : onDisk(slots * SLOT_BYTES);
    while (old.hasRemaining()) {
      long hash = old.getLong();
      int count = old.getInt();
      if (count > 0) {
        int slot = find(hash);
        table.putLong(slot, hash).putInt(slot + Long.BYTES, count);
      }
    }
  }

  private static ByteBuffer onDisk(int bytes) {
    try (FileChannel file =
        FileChannel.open(
            Files.createTempFile("feedberg-", ".keys"), READ, WRITE, DELETE_ON_CLOSE)) {
      return file.map(FileChannel.MapMode.READ_WRITE, 0, bytes);
    } catch (IOException e) {
      throw new FeedException("cannot write a temporary file: " + e.getMessage(), e);
    }
  }
}
