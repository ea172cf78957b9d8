package io.feedberg.merge.index;

import io.feedberg.bytes.LongList;
import io.feedberg.bytes.RadixSort;
import io.feedberg.merge.Digest;
import io.feedberg.merge.ErasedKeys;
import io.feedberg.merge.FeedRules;
import io.feedberg.merge.RowKeys;
import io.feedberg.storage.sorted.EntryCursor;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/**
 * Judges the records of a range of keys that is sorted at once, by walking them beside the index.
 */
final class RecordSlice {
  private final KeyIndex index;
  private final List<RecordProbe.Source> sources;
  private final byte[] verdicts;
  private final boolean placesNewRows;
  private final KeyRange range;
  private final LongList keys;
  private final LongList hashes;

  /** The index of a record's source, a bit that is set if it must be in doubt, and its number. */
  private final LongList records;

  final LongList wanted = new LongList();
  final Set<Integer> days = new HashSet<>();
  final Set<String> feeds = new HashSet<>();
  long missing;

  /** It sets the verdicts of its own records, by their numbers. */
  RecordSlice(
      KeyIndex index,
      List<RecordProbe.Source> sources,
      byte[] verdicts,
      boolean placesNewRows,
      KeyRange range) {
    this.index = index;
    this.sources = sources;
    this.verdicts = verdicts;
    this.placesNewRows = placesNewRows;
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
        .map(RecordProbe.Source::rules)
        .filter(FeedRules::hasSnapshots)
        .distinct()
        .forEach(this::wantUnnamed);
  }

  private void gather(int sourceIndex) {
    RecordProbe.Source source = sources.get(sourceIndex);
    ErasedKeys erased = source.rules().erased();
    boolean hasErased = !erased.hashes().isEmpty();

    RowKeys row = source.spooled().keys();
    for (int record = source.first(); row.next(); record++) {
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

  private RecordProbe.Source sourceAt(int place) {
    return sources.get((int) (records.get(place) >>> Integer.SIZE));
  }

  /**
   * Takes the records at these places in the order, which share a key, and the entries under it.
   */
  private void judge(int start, int end, List<IndexEntry> entries) {
    RecordProbe.Verdict verdict =
        entries.isEmpty()
            ? (end == start + 1 && placesNewRows
                ? RecordProbe.Verdict.NEW
                : RecordProbe.Verdict.IN_DOUBT)
            : entries.size() == 1 && areStored(start, end, entries.get(0))
                ? RecordProbe.Verdict.UNCHANGED
                : RecordProbe.Verdict.IN_DOUBT;
    verdict =
        verdict != RecordProbe.Verdict.IN_DOUBT && arePlain(start, end)
            ? verdict
            : RecordProbe.Verdict.IN_DOUBT;
    for (int place = start; place < end; place++) {
      verdicts[(int) records.get(place) & Integer.MAX_VALUE] = verdict.code;
    }
    if (verdict == RecordProbe.Verdict.IN_DOUBT && !entries.isEmpty()) {
      want(keys.get(start), entries);
      for (int place = start; place < end; place++) {
        feeds.add(sourceAt(place).rules().feed());
      }
    }
  }

  /** A record's hash covers its id, so these are one row's. */
  private boolean areStored(int start, int end, IndexEntry entry) {
    boolean isStored = entry.count() == 1 && sourceAt(start).rules().trustsHashes();
    for (int place = start; isStored && place < end; place++) {
      isStored = hashes.get(place) == entry.hash();
    }
    return isStored;
  }

  /** Whether each is of another delivery, none deletes, and no snapshot lacks them. */
  private boolean arePlain(int start, int end) {
    RecordProbe.Source first = sourceAt(start);
    int snapshots = first.rules().snapshotCount();
    if (end == start + 1) {
      return (int) records.get(start) >= 0 && snapshots == (first.snapshot() < 0 ? 0 : 1);
    }
    BitSet named = new BitSet();
    RecordProbe.Source before = null;
    for (int place = start; place < end; place++) {
      RecordProbe.Source source = sourceAt(place);
      if ((int) records.get(place) < 0
          || !source.feed().equals(first.feed())
          || (before != null
              && Objects.equals(
                  before.spooled().document().delivery(),
                  source.spooled().document().delivery()))) {
        return false;
      } else if (source.snapshot() >= 0) {
        named.set(source.snapshot());
      }
      before = source;
    }
    return named.cardinality() == snapshots;
  }

  private void want(long key, List<IndexEntry> entries) {
    wanted.add(key);
    entries.forEach(entry -> days.add(entry.day()));
  }

  /** The stored rows under a key that no record has, among the keys that start like this feed's. */
  private void wantUnnamed(FeedRules rules) {
    feeds.add(rules.feed());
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
          missing++;
        }
      }
    }
  }
}
