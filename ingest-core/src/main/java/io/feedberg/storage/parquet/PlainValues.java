package io.feedberg.storage.parquet;

import io.feedberg.bytes.ByteWriter;
import io.feedberg.bytes.LittleEndian;
import java.util.Arrays;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.io.api.Binary;
import org.jspecify.annotations.Nullable;

/** Values in Parquet's plain encoding: texts after their lengths, or numbers of one width. */
final class PlainValues {
  /** Of a column of texts. */
  static final int VARIABLE = 0;

  private final int width;
  private final ByteWriter bytes;
  private int[] ends;
  private int count;

  PlainValues(int width, int expected) {
    this.width = width;
    bytes = new ByteWriter(Long.BYTES + expected * (width == VARIABLE ? 24 : width));
    ends = new int[expected + 1];
  }

  void addText(byte[] text, int start, int length) {
    int at = bytes.extend(Integer.BYTES + length);
    LittleEndian.putInt(bytes.array(), at, length);
    System.arraycopy(text, start, bytes.array(), at + Integer.BYTES, length);
    endValue();
  }

  void addNumber(long value) {
    bytes.truncate(bytes.putLong(value).size() - Long.BYTES + width);
    endValue();
  }

  /** Those of these rows that have a value. */
  void addAll(ColumnVector.Texts texts, int from, int to) {
    int[] lengths = texts.lengths;
    int size = 0;
    for (int row = from; row < to; row++) {
      size += lengths[row] < 0 ? 0 : Integer.BYTES + lengths[row];
    }
    int at = makeRoom(to - from, size);
    byte[] out = bytes.array();
    for (int row = from; row < to; row++) {
      if (lengths[row] >= 0) {
        LittleEndian.putInt(out, at, lengths[row]);
        System.arraycopy(texts.bytes, texts.starts[row], out, at + Integer.BYTES, lengths[row]);
        at += Integer.BYTES + lengths[row];
        ends[++count] = at;
      }
    }
  }

  void addAll(ColumnVector.Numbers numbers, int from, int to) {
    int at = makeRoom(to - from, (to - from) * width + Long.BYTES);
    byte[] out = bytes.array();
    for (int row = from; row < to; row++) {
      if (numbers.isSet[row]) {
        LittleEndian.putLong(out, at, numbers.values[row]);
        at += width;
        ends[++count] = at;
      }
    }
    bytes.truncate(at);
  }

  private int makeRoom(int values, int size) {
    if (count + values >= ends.length) {
      ends = Arrays.copyOf(ends, Math.max(2 * count, count + values) + 1);
    }
    return bytes.extend(size);
  }

  void add(PlainValues from, int index) {
    bytes.put(from.bytes.array(), from.ends[index], from.ends[index + 1] - from.ends[index]);
    endValue();
  }

  private void endValue() {
    if (++count == ends.length) {
      ends = Arrays.copyOf(ends, 2 * count + 8);
    }
    ends[count] = bytes.size();
  }

  int count() {
    return count;
  }

  int size() {
    return bytes.size();
  }

  void truncate(int newCount) {
    count = newCount;
    bytes.truncate(ends[count]);
  }

  /** Valid until the next value is added. */
  BytesInput bytes() {
    return BytesInput.from(bytes.array(), 0, size());
  }

  long number(int index) {
    return width == Long.BYTES
        ? LittleEndian.getLong(bytes.array(), ends[index])
        : width == Integer.BYTES
            ? LittleEndian.getInt(bytes.array(), ends[index])
            : bytes.array()[ends[index]];
  }

  /**
   * A number that equal values share. It tells numbers, and texts of up to seven bytes, from all
   * others.
   */
  long fingerprint(int index) {
    if (width != VARIABLE) {
      return number(index);
    }
    int at = ends[index] + Integer.BYTES;
    int left = ends[index + 1] - at;
    long print = (long) left << 56;
    for (; left >= Long.BYTES; left -= Long.BYTES, at += Long.BYTES) {
      print = (print ^ LittleEndian.getLong(bytes.array(), at)) * 0x9E3779B97F4A7C15L;
      print ^= print >>> 29;
    }
    return print ^ LittleEndian.get(bytes.array(), at, left);
  }

  /** For values with one {@link #fingerprint}. */
  boolean isSame(int index, PlainValues other, int otherIndex) {
    int length = ends[index + 1] - ends[index];
    return length == other.ends[otherIndex + 1] - other.ends[otherIndex]
        && (length < Integer.BYTES + Long.BYTES
            || Arrays.equals(
                bytes.array(),
                ends[index],
                ends[index + 1],
                other.bytes.array(),
                other.ends[otherIndex],
                other.ends[otherIndex + 1]));
  }

  /** Makes the bounds take in the values at these indexes, or with null all. */
  void widen(Statistics<?> bounds, int @Nullable [] indexes) {
    int many = indexes == null ? count : indexes.length;
    int least = -1;
    int most = -1;
    long leastRank = 0;
    long mostRank = 0;
    for (int i = 0; i < many; i++) {
      int index = indexes == null ? i : indexes[i];
      long rank = rank(index);
      if (i == 0 || rank < leastRank || (rank == leastRank && compare(index, least) < 0)) {
        least = index;
        leastRank = rank;
      }
      if (i == 0 || rank > mostRank || (rank == mostRank && compare(index, most) > 0)) {
        most = index;
        mostRank = rank;
      }
    }
    if (many > 0) {
      widen(bounds, least);
      widen(bounds, most);
    }
  }

  /** Orders numbers, and texts by their first bytes. */
  private long rank(int index) {
    if (width != VARIABLE) {
      return number(index);
    }
    int start = ends[index] + Integer.BYTES;
    int length = Math.min(Long.BYTES, ends[index + 1] - start);
    return Long.reverseBytes(LittleEndian.get(bytes.array(), start, length)) ^ Long.MIN_VALUE;
  }

  private int compare(int one, int other) {
    byte[] all = bytes.array();
    return width != VARIABLE
        ? 0
        : Arrays.compareUnsigned(
            all,
            ends[one] + Integer.BYTES,
            ends[one + 1],
            all,
            ends[other] + Integer.BYTES,
            ends[other + 1]);
  }

  private void widen(Statistics<?> bounds, int index) {
    switch (width) {
      case VARIABLE ->
          bounds.updateStats(
              Binary.fromConstantByteArray(
                  Arrays.copyOfRange(bytes.array(), ends[index] + Integer.BYTES, ends[index + 1])));
      case Long.BYTES -> bounds.updateStats(number(index));
      case Integer.BYTES -> bounds.updateStats((int) number(index));
      default -> bounds.updateStats(number(index) != 0);
    }
  }
}
