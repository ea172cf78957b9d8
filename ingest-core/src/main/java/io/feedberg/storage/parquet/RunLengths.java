package io.feedberg.storage.parquet;

import io.feedberg.bytes.ByteReader;
import io.feedberg.bytes.ByteWriter;
import io.feedberg.bytes.LittleEndian;
import org.apache.parquet.bytes.BytesInput;

/** Parquet's hybrid of repeated and bit-packed runs, which holds levels and dictionary IDs. */
final class RunLengths {
  /** Parquet's own writer packs no more than this into a run. */
  private static final int RUN = 63 * Byte.SIZE;

  private RunLengths() {}

  /** So many times one value. */
  static void repeat(int value, int count, int width, ByteWriter out) {
    out.putVarint((long) count << 1);
    for (int shift = 0; shift < width; shift += Byte.SIZE) {
      out.putByte(value >>> shift);
    }
  }

  /** A page's definition levels, for a column that is not nested. */
  static BytesInput levels(int[] levels) {
    ByteWriter out = new ByteWriter(16).putInt(0);
    encode(levels, levels.length, 1, out);
    return sized(out);
  }

  /** The same where every row has a value. */
  static BytesInput fullLevels(int rows) {
    ByteWriter out = new ByteWriter(16).putInt(0);
    repeat(1, rows, 1, out);
    return sized(out);
  }

  private static BytesInput sized(ByteWriter out) {
    LittleEndian.putInt(out.array(), 0, out.size() - Integer.BYTES);
    return BytesInput.from(out.array(), 0, out.size());
  }

  static void encode(int[] values, int count, int width, ByteWriter out) {
    for (int start = 0, end; start < count; start = end) {
      end = start + 1;
      while (end < count && values[end] == values[start]) {
        end++;
      }
      if (end - start >= Byte.SIZE || end == count) {
        repeat(values[start], end - start, width, out);
      } else {
        end = Math.min(count, start + RUN);
        pack(values, start, end, width, out);
      }
    }
  }

  private static void pack(int[] values, int start, int end, int width, ByteWriter out) {
    int groups = (end - start + 7) / Byte.SIZE;
    out.putVarint((long) groups << 1 | 1);
    int at = out.extend(groups * width);
    byte[] bytes = out.array();
    long pending = 0;
    int bits = 0;
    for (int i = start; i < start + groups * Byte.SIZE; i++) {
      pending |= i < end ? (long) values[i] << bits : 0;
      for (bits += width; bits >= Byte.SIZE; bits -= Byte.SIZE) {
        bytes[at++] = (byte) pending;
        pending >>>= Byte.SIZE;
      }
    }
  }

  /** Reads values at rising indexes, and decodes none in between. */
  static final class Reader {
    private final ByteReader in;
    private final int width;
    private int runStart;
    private int runEnd;
    private int data;
    private boolean isPacked;

    Reader(byte[] bytes, int start, int width) {
      this.in = new ByteReader(bytes).seek(start);
      this.width = width;
    }

    int get(int index) {
      while (index >= runEnd) {
        int header = in.getCount();
        isPacked = (header & 1) == 1;
        runStart = runEnd;
        runEnd += (header >>> 1) * (isPacked ? Byte.SIZE : 1);
        data = in.skip(isPacked ? (header >>> 1) * width : (width + 7) >>> 3);
      }
      long bit = isPacked ? (long) (index - runStart) * width : 0;
      int shift = (int) bit & 7;
      long bits = LittleEndian.get(in.array(), data + (int) (bit >>> 3), (shift + width + 7) >>> 3);
      return (int) ((bits >>> shift) & ((1L << width) - 1));
    }

    /** The index up to which the value at the last one asked for is known to repeat. */
    int repeatsUntil(int index) {
      return isPacked ? index + 1 : runEnd;
    }
  }
}
