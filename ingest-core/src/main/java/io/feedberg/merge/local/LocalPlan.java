package io.feedberg.merge.local;

import io.feedberg.changelog.RowChange;
import io.feedberg.merge.Change;
import io.feedberg.merge.Effect;
import io.feedberg.merge.IncomingEntries;
import io.feedberg.merge.MergeExecutor;
import io.feedberg.merge.Rejection;
import io.feedberg.merge.RowMatcher;
import io.feedberg.merge.RowMerger;
import io.feedberg.merge.StoredRow;
import io.feedberg.merge.Tally;
import io.feedberg.merge.index.IndexProbe;
import io.feedberg.state.Statement;
import io.feedberg.storage.Parallel;
import io.feedberg.storage.RowFiles;
import io.feedberg.storage.Scans;
import io.feedberg.storage.SnapshotWriter;
import io.feedberg.table.Column;
import io.feedberg.table.Columns;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.avro.util.Utf8;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.jspecify.annotations.Nullable;

/** What one part of a merge has to write. The key index says which days' files to look into. */
final class LocalPlan implements MergeExecutor.Plan {
  private record Place(FileScanTask file, int row) {}

  private final LocalMerge merge;
  private final List<IncomingEntries> feeds;
  private final Table table;
  private final Columns columns;
  private final RowFiles files;
  private final EditedRows stored;
  private final RowMerger merger;
  private final Tally tally = new Tally();
  private final List<RowMatcher.Matches> matches;
  private final List<Change> inserts = new ArrayList<>();

  /** For each file that has an edited row, the changes by their row's place in it. */
  private final IdentityHashMap<FileScanTask, Map<Integer, Change>> edits = new IdentityHashMap<>();

  LocalPlan(LocalMerge merge, List<IncomingEntries> feeds, Predicate<String> isInPart) {
    this.merge = merge;
    this.feeds = feeds;
    table = merge.transaction().table();
    columns = merge.rules().columns();
    files = RowFiles.of(table);
    stored = new EditedRows(files, table.schema());
    merger = new RowMerger(columns, merge.rules().runId(), Utf8::new);

    List<IndexProbe> probes = merge.index().probe(feeds);
    Map<StoredRow, Place> places = lookUp(probes, isInPart);
    Map<String, List<StoredRow>> rows =
        places.keySet().stream().collect(Collectors.groupingBy(StoredRow::feed));
    matches =
        Parallel.map(
            probes, probe -> probe.match(rows.getOrDefault(probe.feed(), List.of()), table.io()));
    for (RowMatcher.Matches ofFeed : matches) {
      tally.add(ofFeed.tally());
      ofFeed
          .changes()
          .forEach(
              change -> add(change, change.stored() == null ? null : places.get(change.stored())));
    }
    compareValues();
  }

  /** Counts all but the edits whose stored values have to be compared. */
  private void add(Change change, @Nullable Place place) {
    if (place != null) {
      edits.computeIfAbsent(place.file, file -> new HashMap<>()).put(place.row, change);
      Optional.ofNullable(change.plainCounts())
          .ifPresent(counts -> tally.addChange(change.last().document(), counts));
    } else if (merger.countNew(change, tally)) {
      inserts.add(change);
    }
  }

  private Map<StoredRow, Place> lookUp(List<IndexProbe> probes, Predicate<String> isInPart) {
    Map<StoredRow, Place> places = Collections.synchronizedMap(new IdentityHashMap<>());
    SortedSet<Integer> days = new TreeSet<>();
    Map<String, IndexProbe> inDoubt = new HashMap<>();
    for (IndexProbe probe : probes) {
      if (!probe.days().isEmpty() || probe.needsAllDays()) {
        days.addAll(probe.days());
        inDoubt.put(probe.feed(), probe);
      }
    }
    if (inDoubt.isEmpty()) {
      return places;
    }
    Expression filter =
        Expressions.and(
            Scans.among(columns.name(Column.FEED), inDoubt.keySet()),
            probes.stream().anyMatch(IndexProbe::needsAllDays)
                ? Expressions.alwaysTrue()
                : Scans.during(columns.name(Column.PUBLISHED), days));
    boolean goesById = inDoubt.values().stream().allMatch(IndexProbe::goesById);
    StoredRow.Projection keys =
        goesById ? StoredRow.ofWholeRows(columns) : StoredRow.projection(columns);
    Schema ids = columns.select(Column.FEED, Column.ID);
    Parallel.forEach(
        Scans.files(table, filter),
        file -> {
          BitSet found = new BitSet();
          files.forEachWithPosition(
              file,
              goesById ? ids : keys.schema(),
              (row, position) -> {
                IndexProbe probe = inDoubt.get((String) row.get(0));
                if (probe == null) {
                  return;
                }
                if (probe.concerns(String.valueOf(row.get(1)), isInPart)) {
                  found.set(position);
                }
                if (!goesById) {
                  StoredRow key = keys.read(row);
                  if (found.get(position) || probe.concerns(key)) {
                    places.put(key, new Place(file, position));
                  }
                }
              });
          if (goesById) {
            stored.forEachAt(
                file,
                found,
                (row, position) -> places.put(keys.read(row), new Place(file, position)));
          }
        });
    return places;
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
          stored.forEachAt(
              file,
              EditedRows.positions(changes.keySet()),
              (row, position) ->
                  changes.computeIfPresent(
                      position, (place, change) -> isEdit(change, row) ? change : null));
        });
    edits.values().removeIf(Map::isEmpty);
  }

  private boolean isEdit(Change change, Record row) {
    if (change.plainCounts() != null) {
      return true;
    }
    RowMerger.Outcome outcome = merger.merge(change, row);
    synchronized (tally) {
      tally.add(change.feed(), outcome);
    }
    return !outcome.effects().isEmpty();
  }

  @Override
  public Tally tally() {
    return tally;
  }

  @Override
  public List<Effect.Sample> samples(int most) {
    List<Effect> effects = new ArrayList<>();
    edits.forEach(
        (file, changes) -> {
          if (effects.size() < most) {
            stored.forEachAt(
                file,
                EditedRows.positions(changes.keySet().stream().sorted().limit(most).toList()),
                (row, position) ->
                    effects.addAll(
                        merger
                            .merge(Objects.requireNonNull(changes.get(position)), row)
                            .effects()));
          }
        });
    inserts.stream()
        .limit(most)
        .forEach(change -> effects.addAll(merger.merge(change, null).effects()));
    return effects.stream().limit(most).map(effect -> effect.toSample(columns)).toList();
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
    matches.forEach(
        feed ->
            feed.statements().forEach(statement -> action.accept(feed.rules().feed(), statement)));
  }

  @Override
  public void write(Map<String, String> summary, Consumer<RowChange> log) {
    merge.listener().planned(inserts.size() + edits.values().stream().mapToLong(Map::size).sum());
    SnapshotWriter writer = new SnapshotWriter(merge.transaction(), files);
    Consumer<Effect> logged =
        effect -> {
          if (merge.rules().logsChanges(effect.document().feed())) {
            log.accept(effect.toChange(columns));
          }
        };
    new MergeWriter(writer, merge, merger, logged).write(inserts, edits, stored);
    Parallel.run(() -> writer.overwrite(summary), merge.index()::writeOut);
  }
}
