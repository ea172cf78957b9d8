package io.feedberg.merge.index;

import io.feedberg.merge.Digest;
import io.feedberg.merge.RowIdentity;
import io.feedberg.merge.StoredRow;
import io.feedberg.storage.Scans;
import io.feedberg.storage.SortedFile;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import org.apache.iceberg.puffin.PuffinCompressionCodec;

/**
 * One line of the key index: {@code count} rows of this day answer to this key and have this hash.
 * Removing a row adds its entries with a count of -1, so entries can be summed in any order.
 *
 * @param key the feed in its first 16 bits, so that a feed's entries lie together
 * @param hash the row's content hash where the key is its id's, and otherwise 0
 */
record IndexEntry(long key, long hash, int day, int count) implements Comparable<IndexEntry> {
  static final SortedFile.Layout<IndexEntry> LAYOUT =
      new SortedFile.Layout<>(
          "feedberg-key-marks-v1",
          2 * Long.BYTES + 2 * Integer.BYTES,
          PuffinCompressionCodec.NONE,
          IndexEntry::key,
          (entry, out) ->
              out.putLong(entry.key).putLong(entry.hash).putInt(entry.day).putInt(entry.count),
          in -> new IndexEntry(in.getLong(), in.getLong(), in.getInt(), in.getInt()));

  private static final long FEED_BITS = 0xFFFFL << 48;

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

  static long key(Digest feed, long probe) {
    return (feed.high() & FEED_BITS) | ((probe ^ feed.low()) & ~FEED_BITS);
  }

  /** Entries that compare equal differ at most in their count. */
  @Override
  public int compareTo(IndexEntry other) {
    if (key != other.key) {
      return Long.compare(key, other.key);
    }
    return hash != other.hash ? Long.compare(hash, other.hash) : Integer.compare(day, other.day);
  }

  /** Merges sorted runs of entries, and hands over each sum that is not 0. */
  static void sum(List<Iterator<IndexEntry>> runs, Consumer<IndexEntry> sums) {
    SortedFile.merge(
        runs,
        Comparator.naturalOrder(),
        equal -> {
          IndexEntry first = equal.get(0);
          int count = 0;
          for (IndexEntry entry : equal) {
            count += entry.count;
          }
          if (count != 0) {
            sums.accept(
                count == first.count
                    ? first
                    : new IndexEntry(first.key, first.hash, first.day, count));
          }
        });
  }
}
