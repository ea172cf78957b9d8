package io.feedberg.merge.local;

import io.feedberg.changelog.ChangeWriter;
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
import io.feedberg.merge.index.RecordProbe;
import io.feedberg.state.Statement;
import io.feedberg.storage.Background;
import io.feedberg.storage.Parallel;
import io.feedberg.storage.RowFiles;
import io.feedberg.storage.SnapshotWriter;
import io.feedberg.table.Columns;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.avro.util.Utf8;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;
import org.jspecify.annotations.Nullable;

/** What one part of a merge has to write. The key index says which days' files to look into. */
final class LocalPlan implements MergeExecutor.Plan {

  private final LocalMerge merge;
  private final List<IncomingEntries> feeds = new ArrayList<>();

  private final Columns columns;
  private final RowFiles files;
  private final EditedRows stored;
  private final RowMerger merger;
  private final Tally tally = new Tally();
  private final SettledRecords settled;
  private final List<RowMatcher.Matches> matches = new ArrayList<>();
  private final List<Change> inserts = new ArrayList<>();

  /** For each file that has an edited row, the changes by their row's place in it. */
  private final IdentityHashMap<FileScanTask, Map<Integer, Change>> edits = new IdentityHashMap<>();

  /** Takes the entries in doubt, and the probe whose settled records fall to this part. */
  LocalPlan(
      LocalMerge merge, List<IncomingEntries> posts, RecordParts.Part records, RecordProbe probed) {
    this.merge = merge;
    feeds.addAll(posts);
    feeds.addAll(records.feeds());
    Table table = merge.transaction().table();
    columns = merge.rules().columns();
    files = RowFiles.of(table);
    stored = new EditedRows(files, table.schema());
    merger = new RowMerger(columns, merge.rules().runId(), Utf8::new);

    settled = new SettledRecords(probed, columns, merger);
    tally.add(settled.tally());
    List<IndexProbe> probes = merge.index().probe(posts);
    Map<StoredRow, StoredRowSearch.Place> places =
        new StoredRowSearch(columns, files, stored, probes, records).in(table);
    Map<String, List<StoredRow>> rows =
        places.keySet().stream().collect(Collectors.groupingBy(StoredRow::feed));
    matches.addAll(
        Parallel.map(
            probes, probe -> probe.match(rows.getOrDefault(probe.feed(), List.of()), table.io())));
    matches.addAll(
        Parallel.map(
            records.feeds(),
            feed ->
                new RowMatcher(feed, rows.getOrDefault(feed.feed(), List.of())).match(table.io())));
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
  private void add(Change change, StoredRowSearch.@Nullable Place place) {
    if (place != null) {
      edits.computeIfAbsent(place.file(), file -> new HashMap<>()).put(place.row(), change);
      Optional.ofNullable(change.plainCounts())
          .ifPresent(counts -> tally.addChange(change.last().document(), counts));
    } else if (merger.countNew(change, tally)) {
      inserts.add(change);
    }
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
    Stream.concat(inserts.stream(), settled.samples(most).stream())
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
  public void forEachStatement(Function<String, Consumer<Statement>> byFeed) {
    matches.forEach(
        feed ->
            feed.statements()
                .forEach(statement -> byFeed.apply(feed.rules().feed()).accept(statement)));
    settled.forEachStatement(byFeed);
  }

  @Override
  public void write(Map<String, String> summary, ChangeWriter log) {
    merge
        .listener()
        .planned(
            inserts.size()
                + settled.tally().total().inserted()
                + edits.values().stream().mapToLong(Map::size).sum());
    SnapshotWriter writer = new SnapshotWriter(merge.transaction(), files);
    Background.alongside(
        () -> settled.addTo(merge.index()),
        () -> new MergeWriter(writer, merge, merger, log).write(inserts, settled, edits, stored));
    Background.alongside(merge.index()::writeOut, () -> writer.overwrite(summary));
  }
}
