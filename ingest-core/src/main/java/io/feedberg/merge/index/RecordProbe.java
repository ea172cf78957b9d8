package io.feedberg.merge.index;

import io.feedberg.bytes.KeySet;
import io.feedberg.bytes.LongList;
import io.feedberg.merge.Digest;
import io.feedberg.merge.FeedRules;
import io.feedberg.merge.MergeRules;
import io.feedberg.merge.RowKeys;
import io.feedberg.merge.SourceDocument;
import io.feedberg.merge.SpooledDocument;
import io.feedberg.storage.Parallel;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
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
    IN_DOUBT(1),
    NEW(2),
    UNCHANGED(3);

    /** A record outside the range has 0. */
    final byte code;

    Verdict(int code) {
      this.code = (byte) code;
    }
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
        keys -> {
          RecordSlice slice =
              new RecordSlice(index, sources, verdicts, table.sortOrder().isUnsorted(), keys);
          slice.probe();
          add(slice);
        });
    wantedKeys = new KeySet(wanted.array(), wanted.size());
    sources.stream()
        .filter(source -> source.rules.mayOpposeNewRows())
        .collect(Collectors.groupingBy(source -> source.rules.feed()))
        .values()
        .forEach(ofFeed -> doubtOpposed(ofFeed, table.io()));
  }

  private synchronized void add(RecordSlice slice) {
    for (int i = 0; i < slice.wanted.size(); i++) {
      wanted.add(slice.wanted.get(i));
    }
    days.addAll(slice.days);
    feedsInDoubt.addAll(slice.feeds);
    missing += slice.missing;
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
              verdicts[(int) records.get(i)] = Verdict.IN_DOUBT.code;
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
    int wanted = verdict.code;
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
    int wanted = verdict.code;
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
}
