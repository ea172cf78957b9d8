package io.feedberg.bytes;

import java.util.Arrays;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Some keys, which are hashes. It tells most others from them by one look at a bit. */
public final class KeySet {
  private final long[] keys;
  private final int size;
  private final long[] bits;

  /** Takes over the array, of which so many are used, in any order and with repeats. */
  public KeySet(long[] any, int count) {
    Arrays.sort(any, 0, count);
    int distinct = 0;
    for (int i = 0; i < count; i++) {
      if (i == 0 || any[i] != any[i - 1]) {
        any[distinct++] = any[i];
      }
    }
    keys = any;
    size = distinct;
    bits = new long[Integer.highestOneBit(Math.min(1 << 20, size / 2 + 1))];
    for (int i = 0; i < size; i++) {
      bits[word(keys[i])] |= 1L << keys[i];
    }
  }

  /** The low half of a text's MurmurHash3. */
  public static long hash(byte[] text, int start, int length) {
    return new Murmur3().hash(text, start, length).low();
  }

  private int word(long key) {
    return (int) (key >>> 6) & (bits.length - 1);
  }

  /** Its place among them in order; negative if it is not one of them. */
  public int indexOf(long key) {
    return (bits[word(key)] & 1L << key) == 0 ? -1 : Arrays.binarySearch(keys, 0, size, key);
  }

  public int size() {
    return size;
  }

  public long get(int index) {
    return keys[index];
  }

  /** Those at some places. */
  public KeySet where(IntPredicate isKept) {
    long[] kept = IntStream.range(0, size).filter(isKept).mapToLong(this::get).toArray();
    return new KeySet(kept, kept.length);
  }
}
