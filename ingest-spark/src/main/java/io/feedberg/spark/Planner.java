package io.feedberg.spark;

import io.feedberg.merge.Change;
import io.feedberg.merge.Counts;
import io.feedberg.merge.IncomingEntries;
import io.feedberg.merge.MergeRules;
import io.feedberg.merge.Rejection;
import io.feedberg.merge.RowMatcher;
import io.feedberg.merge.RowMerger;
import io.feedberg.merge.StoredRow;
import io.feedberg.state.Statement;
import io.feedberg.storage.RowFiles;
import io.feedberg.table.Columns;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Table;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/** The steps of a plan that run on the executors. They apply ingest-core's rules, and have none. */
record Planner(Broadcast<Table> table, Broadcast<MergeRules> rules, Groups groups)
    implements Serializable {

  /** A stored row, with the number of its file and its place there. */
  record Placed(StoredRow row, long file, int place) implements Serializable {}

  record Edit(int place, Change change) implements Serializable {}

  /** What the driver learns of a plan, by feed. */
  record Totals(Map<String, Counts> counts, Map<String, String> refusals) implements Serializable {
    static Totals none() {
      return new Totals(new HashMap<>(), new HashMap<>());
    }

    Totals add(Totals more) {
      more.counts.forEach((feed, of) -> counts.merge(feed, of, Counts::plus));
      refusals.putAll(more.refusals);
      return this;
    }
  }

  /**
   * What one group comes to.
   *
   * @param totals without the edits, whose stored rows have yet to be read
   * @param edits by the number of their file
   */
  record Matched(
      String feed,
      Totals totals,
      List<Change> inserts,
      List<Tuple2<Long, Edit>> edits,
      List<Statement> statements,
      List<Rejection> overridden)
      implements Serializable {}

  /**
   * What an edit comes to.
   *
   * @param row of the MERGE's source; null where the stored one stays
   */
  record Edited(String feed, Counts counts, @Nullable Row row) implements Serializable {
    Totals totals() {
      return new Totals(Map.of(feed, counts), Map.of());
    }

    Iterator<Row> rows() {
      return Stream.ofNullable(row).iterator();
    }
  }

  boolean admits(Fetched.RecordChunk chunk) {
    return rules.value().admits(chunk.document());
  }

  Iterator<Tuple2<Groups.Key, Placed>> readKeys(Tuple2<Long, FileScanTask> file) {
    List<Tuple2<Groups.Key, Placed>> rows = new ArrayList<>();
    AtomicInteger next = new AtomicInteger();
    StoredRow.Projection keys = StoredRow.projection(columns());
    RowFiles.of(table.value())
        .forEach(
            file._2(),
            keys.schema(),
            row -> {
              Placed placed = new Placed(keys.read(row), file._1(), next.getAndIncrement());
              Groups.Key group = groups.of(placed.row);
              if (group != null) {
                rows.add(new Tuple2<>(group, placed));
              }
            });
    return rows.iterator();
  }

  Matched match(Tuple2<Groups.Key, Tuple2<Iterable<Fetched.RecordChunk>, Iterable<Placed>>> group) {
    String feed = group._1().feed();
    List<Fetched.RecordChunk> inOrder = new ArrayList<>();
    group._2()._1().forEach(inOrder::add);
    inOrder.sort(Comparator.comparingLong(Fetched.RecordChunk::sequence));
    IncomingEntries incoming =
        new IncomingEntries(
            rules.value().of(feed), inOrder.stream().flatMap(chunk -> chunk.versions().stream()));
    IdentityHashMap<StoredRow, Placed> places = new IdentityHashMap<>();
    group._2()._2().forEach(placed -> places.put(placed.row, placed));

    RowMatcher.Matches matches =
        new RowMatcher(incoming, places.keySet()).match(table.value().io());
    RowMerger merger = merger();
    Counts counts = matches.others();
    List<Change> inserts = new ArrayList<>();
    List<Tuple2<Long, Edit>> edits = new ArrayList<>();
    for (Change change : matches.changes()) {
      Placed placed = places.get(change.stored());
      if (placed == null) {
        inserts.add(change);
        counts = counts.plus(merger.countNew(change));
      } else {
        edits.add(new Tuple2<>(placed.file, new Edit(placed.place, change)));
      }
    }
    Totals totals =
        new Totals(
            Map.of(feed, counts),
            incoming.refusal().map(why -> Map.of(feed, why)).orElse(Map.of()));
    return new Matched(
        feed,
        totals,
        inserts,
        edits,
        incoming.statements().toList(),
        incoming.overridden().toList());
  }

  Iterator<Row> insert(Matched group) {
    RowMerger merger = merger();
    MergeSource source = new MergeSource(columns());
    return group.inserts.stream()
        .map(change -> source.row(Objects.requireNonNull(merger.merge(change, null).row())))
        .iterator();
  }

  Iterator<Edited> edit(Tuple2<Iterable<Edit>, FileScanTask> file) {
    Map<Integer, Change> changes = new HashMap<>();
    file._1().forEach(edit -> changes.put(edit.place, edit.change));
    RowMerger merger = merger();
    MergeSource source = new MergeSource(columns());
    List<Edited> edited = new ArrayList<>();
    AtomicInteger next = new AtomicInteger();
    RowFiles.of(table.value())
        .forEach(
            file._2(),
            columns().schema(),
            stored -> {
              Change change = changes.get(next.getAndIncrement());
              if (change != null) {
                RowMerger.Outcome outcome = merger.merge(change, stored);
                edited.add(
                    new Edited(
                        change.feed(),
                        outcome.counts(),
                        outcome.row() == null ? null : source.row(outcome.row())));
              }
            });
    return edited.iterator();
  }

  private Columns columns() {
    return rules.value().columns();
  }

  private RowMerger merger() {
    return new RowMerger(columns(), rules.value().runId());
  }
}
