package io.feedberg.bytes;

/** Sorts hashes, which spread evenly, more quickly than comparing them would. It is stable. */
public final class RadixSort {
  private static final int MOST_BITS = 11;
  private static final int FEW = 32;

  private final long[] keys;
  private final int[] origins;
  private final long[] spareKeys;
  private final int[] spareOrigins;

  private RadixSort(long[] keys, int count) {
    this.keys = keys;
    origins = new int[count];
    spareKeys = new long[count];
    spareOrigins = new int[count];
    for (int i = 0; i < count; i++) {
      origins[i] = i;
    }
  }

  /** Sorts the first keys in place, and returns where each stood before. */
  public static int[] sort(long[] keys, int count) {
    RadixSort sort = new RadixSort(keys, count);
    sort.sort(0, count);
    return sort.origins;
  }

  private void sort(int start, int end) {
    if (end - start <= FEW) {
      insert(start, end);
      return;
    }
    long least = keys[start];
    long most = least;
    for (int i = start; i < end; i++) {
      long key = keys[i];
      least = key < least ? key : least;
      most = key > most ? key : most;
    }
    if (least == most) {
      return;
    }
    int bits = Math.min(MOST_BITS, Integer.SIZE - Integer.numberOfLeadingZeros(end - start));
    int shift = Math.max(0, Long.SIZE - Long.numberOfLeadingZeros(most - least) - bits);
    int[] ends = spread(start, end, least, shift, 1 << bits);
    // Small buckets are finished together, since no key leaves its own.
    int unsorted = start;
    int from = start;
    for (int to : ends) {
      if (to - from > FEW) {
        insert(unsorted, from);
        sort(from, to);
        unsorted = to;
      }
      from = to;
    }
    insert(unsorted, end);
  }

  /** Moves the keys into buckets, and returns where each ends. */
  private int[] spread(int start, int end, long least, int shift, int buckets) {
    int[] next = new int[buckets];
    for (int i = start; i < end; i++) {
      next[(int) ((keys[i] - least) >>> shift)]++;
    }
    for (int bucket = 0, at = start; bucket < buckets; bucket++) {
      int count = next[bucket];
      next[bucket] = at;
      at += count;
    }
    for (int i = start; i < end; i++) {
      int to = next[(int) ((keys[i] - least) >>> shift)]++;
      spareKeys[to] = keys[i];
      spareOrigins[to] = origins[i];
    }
    System.arraycopy(spareKeys, start, keys, start, end - start);
    System.arraycopy(spareOrigins, start, origins, start, end - start);
    return next;
  }

  private void insert(int start, int end) {
    for (int i = start + 1; i < end; i++) {
      long key = keys[i];
      int origin = origins[i];
      int to = i;
      for (; to > start && keys[to - 1] > key; to--) {
        keys[to] = keys[to - 1];
        origins[to] = origins[to - 1];
      }
      keys[to] = key;
      origins[to] = origin;
    }
  }
}
