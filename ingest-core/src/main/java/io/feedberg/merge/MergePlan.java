package io.feedberg.merge;

import io.feedberg.storage.Parallel;
import io.feedberg.storage.RowFiles;
import io.feedberg.storage.Scans;
import io.feedberg.table.Column;
import io.feedberg.table.Columns;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.jspecify.annotations.Nullable;

/**
 * What a merge has to write.
 *
 * @param edits for each file that has an edited row, the changes by their row's place in it
 */
record MergePlan(List<Change> inserts, Map<FileScanTask, Map<Integer, Change>> edits) {

  private record Place(FileScanTask file, int row) {}

  static MergePlan of(
      Table table,
      RowFiles files,
      Collection<IncomingEntries> feeds,
      KeyIndex index,
      RowMerger rowMerger) {
    Map<Long, List<IndexEntry>> marks =
        index.isEmpty()
            ? Map.of()
            : index.find(feeds.stream().flatMapToLong(IndexProbe::keys).toArray());
    Map<String, IndexProbe> probes = new LinkedHashMap<>();
    feeds.forEach(incoming -> probes.put(incoming.feed(), new IndexProbe(incoming, marks)));

    Map<StoredRow, Place> places = lookUp(table, files, probes);
    Map<String, List<StoredRow>> rows =
        places.keySet().stream().collect(Collectors.groupingBy(StoredRow::feed));
    MergePlan plan = new MergePlan(new ArrayList<>(), new IdentityHashMap<>());
    for (List<Change> ofFeed :
        Parallel.map(
            List.copyOf(probes.entrySet()),
            feed -> feed.getValue().settle(rows.getOrDefault(feed.getKey(), List.of())))) {
      for (Change change : ofFeed) {
        plan.add(change, change.stored() == null ? null : places.get(change.stored()));
      }
    }
    plan.dropIdlePatches(table, files, rowMerger);
    return plan;
  }

  private void add(Change change, @Nullable Place place) {
    if (place == null) {
      inserts.add(change);
    } else {
      edits.computeIfAbsent(place.file, file -> new HashMap<>()).put(place.row, change);
    }
  }

  private static Map<StoredRow, Place> lookUp(
      Table table, RowFiles files, Map<String, IndexProbe> probes) {
    Map<StoredRow, Place> places = Collections.synchronizedMap(new IdentityHashMap<>());
    SortedSet<Integer> days = new TreeSet<>();
    probes.values().forEach(ofFeed -> days.addAll(ofFeed.days()));
    if (days.isEmpty()) {
      return places;
    }
    Set<String> feeds =
        probes.keySet().stream()
            .filter(feed -> !Objects.requireNonNull(probes.get(feed)).days().isEmpty())
            .collect(Collectors.toSet());
    Columns columns = new Columns(table);
    Expression filter =
        Expressions.and(
            Scans.among(columns.name(Column.FEED), feeds),
            during(columns.name(Column.PUBLISHED), days));
    Schema keys = StoredRow.projection(columns);
    Parallel.forEach(
        Scans.files(table, filter),
        file -> {
          AtomicInteger next = new AtomicInteger();
          files.forEach(
              file,
              keys,
              row -> {
                int place = next.getAndIncrement();
                IndexProbe ofFeed = probes.get((String) row.get(0));
                StoredRow stored = ofFeed == null ? null : StoredRow.of(row);
                if (ofFeed != null && stored != null && ofFeed.concern(stored)) {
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

  private void dropIdlePatches(Table table, RowFiles files, RowMerger rowMerger) {
    Parallel.forEach(
        edits.entrySet().stream()
            .filter(
                file ->
                    file.getValue().values().stream()
                        .anyMatch(change -> change.version().isPatch()))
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
                      (place, change) ->
                          rowMerger.edits(change, RowFiles.decode(row)) ? change : null));
        });
    edits.values().removeIf(Map::isEmpty);
  }

  Stream<Change> changes() {
    return Stream.concat(
        inserts.stream(), edits.values().stream().flatMap(changes -> changes.values().stream()));
  }
}
