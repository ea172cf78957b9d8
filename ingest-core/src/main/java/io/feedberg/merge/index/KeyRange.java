package io.feedberg.merge.index;

import java.util.List;
import java.util.stream.LongStream;

/** Some of the key index's keys, by their bits after those of the feed. */
public record KeyRange(long least, long span) {
  public static final KeyRange ALL = new KeyRange(0, 1L << IndexEntry.KEY_BITS);

  /** Into at least so many equal ranges. */
  public List<KeyRange> divide(long ranges) {
    long each = span >> (Long.SIZE - Long.numberOfLeadingZeros(ranges - 1));
    return LongStream.range(0, span / each)
        .mapToObj(i -> new KeyRange(least + i * each, each))
        .toList();
  }

  boolean has(long key) {
    return (key & (ALL.span - span)) == least;
  }

  /** About how many of so many keys it has. */
  long shareOf(long keys) {
    return keys / (ALL.span / span);
  }
}
