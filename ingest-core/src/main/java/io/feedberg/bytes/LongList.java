package io.feedberg.bytes;

import java.util.Arrays;

/** A growing array of longs. */
public final class LongList {
  private long[] values;
  private int size;

  public LongList() {
    this(16);
  }

  public LongList(int capacity) {
    values = new long[capacity];
  }

  public void add(long value) {
    if (size == values.length) {
      values = Arrays.copyOf(values, size + size / 2 + 16);
    }
    values[size++] = value;
  }

  public long get(int index) {
    return values[index];
  }

  public int size() {
    return size;
  }

  /** Valid up to its size, and until more are added. */
  public long[] array() {
    return values;
  }

  public long[] toArray() {
    return Arrays.copyOf(values, size);
  }

  /** Puts into each place the value that stood at its origin. */
  public void reorder(int[] origins) {
    long[] before = values;
    long[] after = new long[size];
    for (int i = 0; i < after.length; i++) {
      after[i] = before[origins[i]];
    }
    values = after;
  }

  public void clear() {
    size = 0;
  }
}
