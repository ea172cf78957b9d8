package io.feedberg.merge.index;

import io.feedberg.merge.Digest;
import io.feedberg.merge.RowIdentity;
import io.feedberg.merge.StoredRow;
import io.feedberg.storage.Scans;
import io.feedberg.storage.sorted.EntryLayout;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;

/**
 * One line of the key index: {@code count} rows of this day answer to this key and have this hash.
 * Removing a row adds its entries with a count of -1, so entries can be summed in any order.
 *
 * @param key the feed in its first 16 bits, so that a feed's entries lie together
 * @param hash the row's content hash where the key is its id's, and otherwise 0
 */
record IndexEntry(long key, long hash, int day, int count) {
  static final EntryLayout<IndexEntry> LAYOUT =
      new EntryLayout<>(
          "feedberg-key-marks-v1",
          2 * Long.BYTES + 2 * Integer.BYTES,
          (entry, out) ->
              out.putLong(entry.key).putLong(entry.hash).putInt(entry.day).putInt(entry.count),
          in -> new IndexEntry(in.getLong(), in.getLong(), in.getInt(), in.getInt()));

  /** The bits of a key that are not its feed's. */
  static final int KEY_BITS = 48;

  private static final long FEED_BITS = -1L << KEY_BITS;

  /** Hands over the entries by which a stored row can be found. */
  static void of(StoredRow row, int count, Consumer<IndexEntry> entries) {
    Digest feed = Digest.of(row.feed());
    RowIdentity identity = row.identity();
    entries.accept(
        new IndexEntry(
            familyKey(feed, identity.family()), identity.hash().low(), identity.day(), count));
    String laterFamily = row.laterFamily();
    if (laterFamily != null) {
      entries.accept(new IndexEntry(familyKey(feed, laterFamily), 0, identity.day(), count));
    }
    if (identity.isRecognisable()) {
      entries.accept(new IndexEntry(lookKey(feed, identity), 0, identity.day(), count));
    }
    if (identity.apartFromQuery() != 0) {
      entries.accept(
          new IndexEntry(key(feed, identity.apartFromQuery()), 0, identity.day(), count));
    }
  }

  /** The entry that counts a feed's rows. These all lie together, before any other. */
  static IndexEntry tally(String feed, int rows) {
    return new IndexEntry(
        Long.MIN_VALUE | (Digest.of(feed).low() & ~FEED_BITS), 0, Scans.NO_DAY, rows);
  }

  static long familyKey(Digest feed, String family) {
    return key(feed, Digest.of(family).low());
  }

  static long lookKey(Digest feed, RowIdentity identity) {
    return key(feed, identity.look());
  }

  static long firstKey(Digest feed) {
    return feed.high() & FEED_BITS;
  }

  static long key(Digest feed, long probe) {
    return firstKey(feed) | ((probe ^ feed.low()) & ~FEED_BITS);
  }

  /**
   * Adds up entries of one key that differ only in their count, and keeps each sum that is not 0.
   */
  static List<IndexEntry> sum(List<IndexEntry> ofKey) {
    List<IndexEntry> sorted = new ArrayList<>(ofKey);
    sorted.sort(Comparator.comparingLong(IndexEntry::hash).thenComparingInt(IndexEntry::day));
    List<IndexEntry> sums = new ArrayList<>();
    for (IndexEntry entry : sorted) {
      IndexEntry last = sums.isEmpty() ? null : sums.get(sums.size() - 1);
      if (last != null && last.hash == entry.hash && last.day == entry.day) {
        sums.set(
            sums.size() - 1,
            new IndexEntry(entry.key, entry.hash, entry.day, last.count + entry.count));
      } else {
        sums.add(entry);
      }
    }
    sums.removeIf(sum -> sum.count == 0);
    return sums;
  }
}
