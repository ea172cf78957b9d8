package io.feedberg.merge.index;

import java.util.Arrays;
import java.util.List;

/**
 * What the index has under some keys. A whole file's worth takes a third of the memory that a map
 * would.
 */
final class FoundEntries {
  static final FoundEntries NONE = new FoundEntries(List.of());

  private final List<IndexEntry> entries;
  private final long[] keys;

  FoundEntries(List<IndexEntry> sorted) {
    entries = sorted;
    keys = sorted.stream().mapToLong(IndexEntry::key).toArray();
  }

  boolean isEmpty() {
    return keys.length == 0;
  }

  List<IndexEntry> under(long key) {
    int start = Arrays.binarySearch(keys, key);
    if (start < 0) {
      return List.of();
    }
    int end = start + 1;
    while (start > 0 && keys[start - 1] == key) {
      start--;
    }
    while (end < keys.length && keys[end] == key) {
      end++;
    }
    return entries.subList(start, end);
  }
}
