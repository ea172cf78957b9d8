package io.feedberg.merge;

import java.nio.ByteBuffer;
import java.util.Iterator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.Consumer;

/**
 * One line of the key index: {@code count} rows of this day answer to this key and have this hash.
 * Removing a row adds its marks with a count of -1, so marks can be summed in any order.
 *
 * @param key the feed in its first 16 bits, so that a feed's marks lie together
 * @param hash the row's content hash where the key is its id's, and otherwise 0
 */
record IndexEntry(long key, long hash, int day, int count) implements Comparable<IndexEntry> {
  static final int BYTES = 2 * Long.BYTES + 2 * Integer.BYTES;

  private static final long FEED_BITS = 0xFFFFL << 48;

  /** Hands over the marks by which a stored row can be found. */
  static void of(StoredRow row, int count, Consumer<IndexEntry> marks) {
    Digest feed = Digest.of(row.feed());
    RowIdentity identity = row.identity();
    marks.accept(
        new IndexEntry(
            familyKey(feed, identity.family()), identity.hash().low(), identity.day(), count));
    String laterFamily = row.laterFamily();
    if (laterFamily != null) {
      marks.accept(new IndexEntry(familyKey(feed, laterFamily), 0, identity.day(), count));
    }
    if (identity.isRecognisable()) {
      marks.accept(new IndexEntry(lookKey(feed, identity), 0, identity.day(), count));
    }
  }

  /** The mark that counts a feed's rows. These all lie together, before any other. */
  static IndexEntry tally(String feed, int rows) {
    return new IndexEntry(
        Long.MIN_VALUE | (Digest.of(feed).low() & ~FEED_BITS), 0, RowIdentity.NO_DAY, rows);
  }

  static long familyKey(Digest feed, String family) {
    return key(feed, Digest.of(family).low());
  }

  static long lookKey(Digest feed, RowIdentity identity) {
    return key(feed, identity.look());
  }

  private static long key(Digest feed, long probe) {
    return (feed.high() & FEED_BITS) | ((probe ^ feed.low()) & ~FEED_BITS);
  }

  static IndexEntry read(ByteBuffer in) {
    return new IndexEntry(in.getLong(), in.getLong(), in.getInt(), in.getInt());
  }

  void write(ByteBuffer out) {
    out.putLong(key).putLong(hash).putInt(day).putInt(count);
  }

  /** Marks that compare equal differ at most in their count. */
  @Override
  public int compareTo(IndexEntry other) {
    if (key != other.key) {
      return Long.compare(key, other.key);
    }
    return hash != other.hash ? Long.compare(hash, other.hash) : Integer.compare(day, other.day);
  }

  /** Merges sorted runs of marks, and hands over each sum that is not 0. */
  static void sum(List<Iterator<IndexEntry>> runs, Consumer<IndexEntry> sums) {
    record Head(IndexEntry mark, Iterator<IndexEntry> rest) {}
    PriorityQueue<Head> heads = new PriorityQueue<>((a, b) -> a.mark.compareTo(b.mark));
    runs.stream().filter(Iterator::hasNext).forEach(run -> heads.add(new Head(run.next(), run)));
    int count = 0;
    while (!heads.isEmpty()) {
      Head head = heads.remove();
      if (head.rest.hasNext()) {
        heads.add(new Head(head.rest.next(), head.rest));
      }
      count += head.mark.count;
      if (count != 0 && (heads.isEmpty() || heads.element().mark.compareTo(head.mark) != 0)) {
        sums.accept(new IndexEntry(head.mark.key, head.mark.hash, head.mark.day, count));
        count = 0;
      }
    }
  }
}
