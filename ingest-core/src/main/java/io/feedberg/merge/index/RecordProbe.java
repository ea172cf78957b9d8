package io.feedberg.merge.index;

import io.feedberg.bytes.KeySet;
import io.feedberg.bytes.LongList;
import io.feedberg.bytes.RadixSort;
import io.feedberg.merge.Digest;
import io.feedberg.merge.ErasedKeys;
import io.feedberg.merge.FeedRules;
import io.feedberg.merge.MergeRules;
import io.feedberg.merge.RowKeys;
import io.feedberg.merge.SourceDocument;
import io.feedberg.merge.SpooledDocument;
import io.feedberg.storage.Parallel;
import io.feedberg.storage.sorted.EntryCursor;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.LongPredicate;
import java.util.function.ObjIntConsumer;
import java.util.stream.Collectors;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.FileIO;

/**
 * Sorts a merge's records with the key index, as arrays of numbers. Most are plainly new or plainly
 * stored. For the others it names the keys and days of the stored rows that can settle them.
 */
public final class RecordProbe {
  /** Each thread sorts at most so many records at once. Every slice takes a pass over all keys. */
  private static final long SLICE_ROWS = Runtime.getRuntime().maxMemory() / 128 / Parallel.THREADS;

  /** From so many records, two threads are quicker than one. */
  private static final int MANY = 1 << 17;

  /** What is known of a record. */
  public enum Verdict {
    OUT_OF_RANGE,
    IN_DOUBT,
    NEW,
    UNCHANGED
  }

  /**
   * One of the documents.
   *
   * @param first the number of its first record among all
   * @param snapshot which of its feed's snapshots it is part of, or -1
   */
  public record Source(
      SpooledDocument spooled, FeedRules rules, Digest feed, int first, int snapshot) {
    /** The key of one of its records in the index. */
    public long keyOf(RowKeys row) {
      return IndexEntry.key(feed, row.familyHash());
    }
  }

  private final KeyIndex index;
  private final boolean placesNewRows;
  private final List<Source> sources = new ArrayList<>();
  private final byte[] verdicts;
  private final LongList wanted = new LongList();
  private final Set<Integer> days = new HashSet<>();
  private final Set<String> feedsInDoubt = new HashSet<>();
  private final KeySet wantedKeys;
  private long missing;

  /**
   * Judges the records in the range. It takes each feed's documents together, and in their order.
   */
  public RecordProbe(
      KeyIndex index,
      Table table,
      List<SpooledDocument> documents,
      MergeRules rules,
      KeyRange range) {
    this.index = index;
    placesNewRows = table.sortOrder().isUnsorted();
    int count = 0;
    for (SpooledDocument spooled : documents) {
      SourceDocument document = spooled.document();
      FeedRules ofFeed = rules.of(document.feed());
      sources.add(
          new Source(
              spooled, ofFeed, Digest.of(document.feed()), count, ofFeed.snapshotOf(document)));
      count = Math.toIntExact(count + document.entries());
    }
    verdicts = new byte[count];
    long inRange = range.shareOf(count);
    Parallel.forEach(
        sources.isEmpty()
            ? List.of()
            : range.divide(Math.max(1 + inRange / SLICE_ROWS, inRange < MANY ? 1 : 2)),
        slice -> new Slice(slice).probe());
    wantedKeys = new KeySet(wanted.array(), wanted.size());
    sources.stream()
        .filter(source -> source.rules.mayOpposeNewRows())
        .collect(Collectors.groupingBy(source -> source.rules.feed()))
        .values()
        .forEach(ofFeed -> doubtOpposed(ofFeed, table.io()));
  }

  /** A row that is not stored may have been deleted by a delivery of a higher rank. */
  private void doubtOpposed(List<Source> ofFeed, FileIO io) {
    FeedRules rules = ofFeed.get(0).rules;
    LongList ids = new LongList();
    LongList records = new LongList();
    Runnable check =
        () -> {
          LongPredicate isOpposed = rules.opposed(ids.toArray(), io);
          for (int i = 0; i < ids.size(); i++) {
            if (isOpposed.test(ids.get(i))) {
              verdicts[(int) records.get(i)] = (byte) Verdict.IN_DOUBT.ordinal();
            }
          }
          ids.clear();
          records.clear();
        };
    for (Source source : ofFeed) {
      forEach(
          source,
          Verdict.NEW,
          (row, record) -> {
            ids.add(row.idHash());
            records.add(record);
            if (ids.size() >= SLICE_ROWS) {
              check.run();
            }
          });
    }
    check.run();
  }

  public List<Source> sources() {
    return sources;
  }

  /** How many records there are. */
  public int size() {
    return verdicts.length;
  }

  public int count(Source source, Verdict verdict) {
    int count = 0;
    int wanted = verdict.ordinal();
    for (int record = source.first, end = end(source); record < end; record++) {
      count += verdicts[record] == wanted ? 1 : 0;
    }
    return count;
  }

  private static int end(Source source) {
    return source.first + (int) source.spooled.document().entries();
  }

  /** Hands over a document's records that have this verdict, each with its number. */
  public void forEach(Source source, Verdict verdict, ObjIntConsumer<RowKeys> action) {
    int wanted = verdict.ordinal();
    RowKeys row = source.spooled.keys();
    for (int record = source.first, at = record, end = end(source); record < end; record++) {
      if (verdicts[record] == wanted) {
        for (; at <= record; at++) {
          row.next();
        }
        action.accept(row, record);
      }
    }
  }

  /** The stored rows that records in doubt may be, or that a snapshot may lack. */
  public WantedRows wanted() {
    return new WantedRows(wantedKeys, feedsInDoubt, days);
  }

  /** At most so many stored rows are missing from a snapshot. */
  public long missing() {
    return missing;
  }

  /** The records of a range that is sorted at once. */
  private final class Slice {
    private final KeyRange range;
    private final LongList keys;
    private final LongList hashes;

    /** The index of a record's source, a bit that is set if it must be in doubt, and its number. */
    private final LongList records;

    private final LongList ownWanted = new LongList();
    private final Set<Integer> ownDays = new HashSet<>();
    private final Set<String> ownFeeds = new HashSet<>();
    private long ownMissing;

    Slice(KeyRange range) {
      this.range = range;
      int expected = (int) (range.shareOf(verdicts.length) * 33 / 32 + 16);
      keys = new LongList(expected);
      hashes = new LongList(expected);
      records = new LongList(expected);
    }

    void probe() {
      for (int i = 0; i < sources.size(); i++) {
        gather(i);
      }
      int[] origins = RadixSort.sort(keys.array(), keys.size());
      hashes.reorder(origins);
      records.reorder(origins);
      try (EntryCursor<IndexEntry> cursor = index.cursor()) {
        for (int start = 0, end; start < keys.size(); start = end) {
          end = start + 1;
          while (end < keys.size() && keys.get(end) == keys.get(start)) {
            end++;
          }
          judge(start, end, cursor.under(keys.get(start)));
        }
      }
      sources.stream()
          .map(Source::rules)
          .filter(FeedRules::hasSnapshots)
          .distinct()
          .forEach(this::wantUnnamed);
      synchronized (RecordProbe.this) {
        for (int i = 0; i < ownWanted.size(); i++) {
          wanted.add(ownWanted.get(i));
        }
        days.addAll(ownDays);
        feedsInDoubt.addAll(ownFeeds);
        missing += ownMissing;
      }
    }

    private void gather(int sourceIndex) {
      Source source = sources.get(sourceIndex);
      ErasedKeys erased = source.rules.erased();
      boolean hasErased = !erased.hashes().isEmpty();

      RowKeys row = source.spooled.keys();
      for (int record = source.first; row.next(); record++) {
        long key = source.keyOf(row);
        if (range.has(key)) {
          boolean isSpecial =
              row.isDeletion() || (hasErased && erased.has(row.version().identity().id()));
          keys.add(key);
          hashes.add(row.contentHash());
          records.add((long) sourceIndex << Integer.SIZE | (isSpecial ? 1L << 31 : 0) | record);
        }
      }
    }

    private Source sourceAt(int place) {
      return sources.get((int) (records.get(place) >>> Integer.SIZE));
    }

    /**
     * Takes the records at these places in the order, which share a key, and the entries under it.
     */
    private void judge(int start, int end, List<IndexEntry> entries) {
      Verdict verdict =
          entries.isEmpty()
              ? (end == start + 1 && placesNewRows ? Verdict.NEW : Verdict.IN_DOUBT)
              : entries.size() == 1 && areStored(start, end, entries.get(0))
                  ? Verdict.UNCHANGED
                  : Verdict.IN_DOUBT;
      verdict = verdict != Verdict.IN_DOUBT && arePlain(start, end) ? verdict : Verdict.IN_DOUBT;
      for (int place = start; place < end; place++) {
        verdicts[(int) records.get(place) & Integer.MAX_VALUE] = (byte) verdict.ordinal();
      }
      if (verdict == Verdict.IN_DOUBT && !entries.isEmpty()) {
        want(keys.get(start), entries);
        for (int place = start; place < end; place++) {
          ownFeeds.add(sourceAt(place).rules.feed());
        }
      }
    }

    /** A record's hash covers its id, so these are one row's. */
    private boolean areStored(int start, int end, IndexEntry entry) {
      boolean isStored = entry.count() == 1 && sourceAt(start).rules.trustsHashes();
      for (int place = start; isStored && place < end; place++) {
        isStored = hashes.get(place) == entry.hash();
      }
      return isStored;
    }

    /** Whether each is of another delivery, none deletes, and no snapshot lacks them. */
    private boolean arePlain(int start, int end) {
      Source first = sourceAt(start);
      int snapshots = first.rules.snapshotCount();
      if (end == start + 1) {
        return (int) records.get(start) >= 0 && snapshots == (first.snapshot < 0 ? 0 : 1);
      }
      BitSet named = new BitSet();
      Source before = null;
      for (int place = start; place < end; place++) {
        Source source = sourceAt(place);
        if ((int) records.get(place) < 0
            || !source.feed.equals(first.feed)
            || (before != null
                && Objects.equals(
                    before.spooled.document().delivery(), source.spooled.document().delivery()))) {
          return false;
        } else if (source.snapshot >= 0) {
          named.set(source.snapshot);
        }
        before = source;
      }
      return named.cardinality() == snapshots;
    }

    private void want(long key, List<IndexEntry> entries) {
      ownWanted.add(key);
      entries.forEach(entry -> ownDays.add(entry.day()));
    }

    /**
     * The stored rows under a key that no record has, among the keys that start like this feed's.
     */
    private void wantUnnamed(FeedRules rules) {
      ownFeeds.add(rules.feed());
      long first = IndexEntry.firstKey(Digest.of(rules.feed())) | range.least();
      int place = 0;
      try (EntryCursor<IndexEntry> cursor = index.cursor()) {
        while (cursor.seek(first, first + range.span() - 1)) {
          long key = cursor.key();
          List<IndexEntry> entries = cursor.under(key);
          while (place < keys.size() && keys.get(place) < key) {
            place++;
          }
          if (!entries.isEmpty() && (place == keys.size() || keys.get(place) != key)) {
            want(key, entries);
            ownMissing++;
          }
        }
      }
    }
  }
}
