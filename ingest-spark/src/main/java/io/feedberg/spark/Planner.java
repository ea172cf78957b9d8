package io.feedberg.spark;

import io.feedberg.merge.Change;
import io.feedberg.merge.Counts;
import io.feedberg.merge.IncomingEntries;
import io.feedberg.merge.RowMatcher;
import io.feedberg.merge.RowMerger;
import io.feedberg.merge.StoredRow;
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
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.Row;
import scala.Tuple2;

/** The steps of a plan that run on the executors. They apply ingest-core's rules, and have none. */
record Planner(Broadcast<Table> table, Columns columns, Groups groups, String runId)
    implements Serializable {

  /** A stored row, with the number of its file and its place there. */
  record Placed(StoredRow row, long file, int place) implements Serializable {}

  record Edit(int place, Change change) implements Serializable {}

  /**
   * What one group comes to.
   *
   * @param counts every edit counts as unchanged here, until its stored row has been read
   * @param edits by the number of their file
   */
  record Matched(String feed, Counts counts, List<Change> inserts, List<Tuple2<Long, Edit>> edits)
      implements Serializable {}

  /** A real edit, as a row of the MERGE's source. */
  record Revised(String feed, Row row) implements Serializable {}

  Iterator<Tuple2<Groups.Key, Placed>> readKeys(Tuple2<Long, FileScanTask> file) {
    List<Tuple2<Groups.Key, Placed>> rows = new ArrayList<>();
    AtomicInteger next = new AtomicInteger();
    RowFiles.of(table.value())
        .forEach(
            file._2(),
            StoredRow.projection(columns),
            keys -> {
              Placed placed = new Placed(StoredRow.of(keys), file._1(), next.getAndIncrement());
              Groups.Key group = groups.of(placed.row);
              if (group != null) {
                rows.add(new Tuple2<>(group, placed));
              }
            });
    return rows.iterator();
  }

  static Matched match(String feed, Iterable<Fetched.RecordChunk> chunks, Iterable<Placed> stored) {
    List<Fetched.RecordChunk> inOrder = new ArrayList<>();
    chunks.forEach(inOrder::add);
    inOrder.sort(Comparator.comparingLong(Fetched.RecordChunk::sequence));
    IncomingEntries incoming =
        IncomingEntries.of(feed, inOrder.stream().flatMap(chunk -> chunk.versions().stream()));
    IdentityHashMap<StoredRow, Placed> places = new IdentityHashMap<>();
    List<StoredRow> rows = new ArrayList<>();
    for (Placed placed : stored) {
      places.put(placed.row, placed);
      rows.add(placed.row);
    }
    List<Change> inserts = new ArrayList<>();
    List<Tuple2<Long, Edit>> edits = new ArrayList<>();
    for (Change change : new RowMatcher(incoming, rows).changes()) {
      Placed placed = places.get(change.stored());
      if (placed == null) {
        inserts.add(change);
      } else {
        edits.add(new Tuple2<>(placed.file, new Edit(placed.place, change)));
      }
    }
    return new Matched(feed, Counts.of(incoming.size(), inserts), inserts, edits);
  }

  Iterator<Row> insert(Matched group) {
    RowMerger rowMerger = new RowMerger(columns, runId);
    MergeSource source = new MergeSource(columns);
    return group.inserts.stream()
        .map(change -> source.row(rowMerger.revise(change, null)))
        .iterator();
  }

  Iterator<Revised> revise(Tuple2<Iterable<Edit>, FileScanTask> file) {
    Map<Integer, Change> changes = new HashMap<>();
    file._1().forEach(edit -> changes.put(edit.place, edit.change));
    RowMerger rowMerger = new RowMerger(columns, runId);
    MergeSource source = new MergeSource(columns);
    List<Revised> rows = new ArrayList<>();
    AtomicInteger next = new AtomicInteger();
    RowFiles.of(table.value())
        .forEach(
            file._2(),
            columns.schema(),
            stored -> {
              Change change = changes.get(next.getAndIncrement());
              if (change != null && rowMerger.edits(change, stored)) {
                String feed = change.version().origin().feed();
                rows.add(new Revised(feed, source.row(rowMerger.revise(change, stored))));
              }
            });
    return rows.iterator();
  }
}
