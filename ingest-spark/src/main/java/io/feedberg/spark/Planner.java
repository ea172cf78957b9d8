package io.feedberg.spark;

import io.feedberg.changelog.RowChange;
import io.feedberg.merge.Change;
import io.feedberg.merge.Effect;
import io.feedberg.merge.IncomingEntries;
import io.feedberg.merge.MergeRules;
import io.feedberg.merge.Rejection;
import io.feedberg.merge.RowMatcher;
import io.feedberg.merge.RowMerger;
import io.feedberg.merge.StoredRow;
import io.feedberg.merge.Tally;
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
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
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

  /**
   * What one group comes to.
   *
   * @param tally without the edits, whose stored rows have yet to be read
   * @param edits by the number of their file
   */
  record Matched(
      String feed,
      Tally tally,
      List<Change> inserts,
      List<Tuple2<Long, Edit>> edits,
      List<Statement> statements,
      List<Rejection> overridden)
      implements Serializable {}

  /**
   * What the changes of one group or one file come to.
   *
   * @param rows of the MERGE's source
   * @param samples only in a dry run
   */
  record Merged(Tally tally, List<Row> rows, List<RowChange> changes, List<Effect.Sample> samples)
      implements Serializable {
    Merged() {
      this(new Tally(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    }
  }

  private static final int SAMPLES = 10;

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
    List<Change> inserts = new ArrayList<>();
    List<Tuple2<Long, Edit>> edits = new ArrayList<>();
    for (Change change : matches.changes()) {
      Placed placed = places.get(change.stored());
      if (placed == null) {
        inserts.add(change);
      } else {
        edits.add(new Tuple2<>(placed.file, new Edit(placed.place, change)));
      }
    }
    return new Matched(
        feed,
        matches.tally(),
        inserts,
        edits,
        matches.statements().toList(),
        incoming.overridden().toList());
  }

  Merged insert(Matched group) {
    Merging merging = new Merging();
    group.inserts.forEach(change -> merging.add(change, null));
    return merging.merged;
  }

  Merged edit(Tuple2<Iterable<Edit>, FileScanTask> file) {
    Map<Integer, Change> changes = new HashMap<>();
    file._1().forEach(edit -> changes.put(edit.place, edit.change));
    Merging merging = new Merging();
    AtomicInteger next = new AtomicInteger();
    RowFiles.of(table.value())
        .forEach(
            file._2(),
            columns().schema(),
            stored -> {
              Change change = changes.get(next.getAndIncrement());
              if (change != null) {
                merging.add(change, stored);
              }
            });
    return merging.merged;
  }

  private Columns columns() {
    return rules.value().columns();
  }

  private final class Merging {
    private final RowMerger merger = new RowMerger(columns(), rules.value().runId());
    private final MergeSource source = new MergeSource(columns());
    private final Merged merged = new Merged();

    void add(Change change, @Nullable Record stored) {
      RowMerger.Outcome outcome = merger.merge(change, stored);
      merged.tally.add(change.feed(), outcome);
      if (rules.value().dryRun()) {
        outcome.effects().stream()
            .limit(Math.max(0, SAMPLES - merged.samples.size()))
            .forEach(effect -> merged.samples.add(effect.toSample(columns())));
        return;
      }
      if (rules.value().logsChanges(change.feed())) {
        outcome.effects().forEach(effect -> merged.changes.add(effect.toChange(columns())));
      }
      if (outcome.row() != null && !outcome.effects().isEmpty()) {
        merged.rows.add(source.row(outcome.row()));
      } else if (outcome.row() == null && stored != null) {
        merged.rows.add(source.deletion(stored));
      }
    }
  }
}
