package io.feedberg.merge.local;

import io.feedberg.merge.Change;
import io.feedberg.merge.Counts;
import io.feedberg.merge.IncomingEntries;
import io.feedberg.merge.MergeExecutor;
import io.feedberg.merge.Rejection;
import io.feedberg.merge.RowIdentity;
import io.feedberg.merge.RowMatcher;
import io.feedberg.merge.RowMerger;
import io.feedberg.merge.StoredRow;
import io.feedberg.merge.index.IndexProbe;
import io.feedberg.state.Statement;
import io.feedberg.storage.CopyOnWriteWriter;
import io.feedberg.storage.Parallel;
import io.feedberg.storage.RowFiles;
import io.feedberg.storage.Scans;
import io.feedberg.table.Column;
import io.feedberg.table.Columns;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import org.apache.avro.util.Utf8;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;

/** What one part of a merge has to write. The key index says which days' files to look into. */
final class LocalPlan implements MergeExecutor.Plan {
  private record Place(FileScanTask file, int row) {}

  private final LocalMerge merge;
  private final List<IncomingEntries> feeds;
  private final Table table;
  private final Columns columns;
  private final RowFiles files;
  private final RowMerger merger;
  private final Map<String, Counts> counts = new ConcurrentHashMap<>();
  private final List<Change> inserts = new ArrayList<>();

  /** For each file that has an edited row, the changes by their row's place in it. */
  private final IdentityHashMap<FileScanTask, Map<Integer, Change>> edits = new IdentityHashMap<>();

  LocalPlan(LocalMerge merge, List<IncomingEntries> feeds) {
    this.merge = merge;
    this.feeds = feeds;
    table = merge.transaction().table();
    columns = merge.rules().columns();
    files = RowFiles.of(table);
    merger = new RowMerger(columns, merge.rules().runId(), Utf8::new);

    List<IndexProbe> probes = merge.index().probe(feeds);
    Map<StoredRow, Place> places = lookUp(probes);
    Map<String, List<StoredRow>> rows =
        places.keySet().stream().collect(Collectors.groupingBy(StoredRow::feed));
    for (List<Change> changes :
        Parallel.map(probes, probe -> match(probe, rows.getOrDefault(probe.feed(), List.of())))) {
      for (Change change : changes) {
        Place place = change.stored() == null ? null : places.get(change.stored());
        if (place == null) {
          inserts.add(change);
        } else {
          edits.computeIfAbsent(place.file, file -> new HashMap<>()).put(place.row, change);
        }
      }
    }
    compareValues();
  }

  /** Counts all but the edits whose stored values have to be compared. */
  private List<Change> match(IndexProbe probe, List<StoredRow> rows) {
    RowMatcher.Matches matches = probe.match(rows, table.io());
    Counts total = matches.others();
    for (Change change : matches.changes()) {
      Counts known = change.stored() == null ? merger.countNew(change) : change.plainCounts();
      total = known == null ? total : total.plus(known);
    }
    counts.put(probe.feed(), total);
    return matches.changes();
  }

  private Map<StoredRow, Place> lookUp(List<IndexProbe> probes) {
    Map<StoredRow, Place> places = Collections.synchronizedMap(new IdentityHashMap<>());
    SortedSet<Integer> days = new TreeSet<>();
    Map<String, IndexProbe> inDoubt = new HashMap<>();
    for (IndexProbe probe : probes) {
      if (!probe.days().isEmpty()) {
        days.addAll(probe.days());
        inDoubt.put(probe.feed(), probe);
      }
    }
    if (days.isEmpty()) {
      return places;
    }
    Expression filter =
        Expressions.and(
            Scans.among(columns.name(Column.FEED), inDoubt.keySet()),
            during(columns.name(Column.PUBLISHED), days));
    StoredRow.Projection keys = StoredRow.projection(columns);
    Parallel.forEach(
        Scans.files(table, filter),
        file -> {
          AtomicInteger next = new AtomicInteger();
          files.forEach(
              file,
              keys.schema(),
              row -> {
                int place = next.getAndIncrement();
                IndexProbe probe = inDoubt.get((String) row.get(0));
                StoredRow stored = probe == null ? null : keys.read(row);
                if (probe != null && stored != null && probe.concerns(stored)) {
                  places.put(stored, new Place(file, place));
                }
              });
        });
    return places;
  }

  /** A filter on the column, not on the partition, so that it holds under any partition spec. */
  private static Expression during(String published, SortedSet<Integer> days) {
    List<Expression> ranges = new ArrayList<>();
    int start = 0;
    for (int day : days) {
      if (day == RowIdentity.NO_DAY) {
        ranges.add(Expressions.isNull(published));
        continue;
      }
      start = days.contains(day - 1) ? start : day;
      if (!days.contains(day + 1)) {
        ranges.add(
            Expressions.and(
                Expressions.greaterThanOrEqual(published, micros(start)),
                Expressions.lessThan(published, micros(day + 1))));
      }
    }
    return Scans.any(ranges);
  }

  private static long micros(int day) {
    return TimeUnit.DAYS.toMicros(day);
  }

  /** Counts the other edits, and drops those that turn out to change nothing. */
  private void compareValues() {
    Parallel.forEach(
        edits.entrySet().stream()
            .filter(
                file ->
                    file.getValue().values().stream()
                        .anyMatch(change -> change.plainCounts() == null))
            .map(Map.Entry::getKey)
            .toList(),
        file -> {
          Map<Integer, Change> changes = Objects.requireNonNull(edits.get(file));
          AtomicInteger next = new AtomicInteger();
          files.forEachToCopy(
              file,
              table.schema(),
              row ->
                  changes.computeIfPresent(
                      next.getAndIncrement(),
                      (place, change) -> isEdit(change, row) ? change : null));
        });
    edits.values().removeIf(Map::isEmpty);
  }

  private boolean isEdit(Change change, Record row) {
    if (change.plainCounts() != null) {
      return true;
    }
    Counts outcome = merger.merge(change, RowFiles.decode(row)).counts();
    counts.merge(change.feed(), outcome, Counts::plus);
    return outcome.changed() > 0;
  }

  @Override
  public Map<String, Counts> counts() {
    return counts;
  }

  @Override
  public Map<String, String> refusals() {
    Map<String, String> refusals = new HashMap<>();
    feeds.forEach(feed -> feed.refusal().ifPresent(why -> refusals.put(feed.feed(), why)));
    return refusals;
  }

  @Override
  public Iterator<Rejection> overridden() {
    return CloseableIterable.concat(
            feeds.stream()
                .map(
                    feed ->
                        CloseableIterable.<Rejection>withNoopClose(
                            () -> feed.overridden().iterator()))
                .toList())
        .iterator();
  }

  @Override
  public void forEachStatement(BiConsumer<String, Statement> action) {
    feeds.forEach(
        feed -> feed.statements().forEach(statement -> action.accept(feed.feed(), statement)));
  }

  @Override
  public void write(Map<String, String> summary) {
    merge.listener().planned(inserts.size() + edits.values().stream().mapToLong(Map::size).sum());
    CopyOnWriteWriter writer = new CopyOnWriteWriter(merge.transaction(), files);
    new MergeWriter(writer, columns, merger, merge.index(), merge.listener()).write(inserts, edits);
    Parallel.run(() -> writer.overwrite(summary), merge.index()::writeOut);
  }
}
