package io.feedberg.spark;

import io.feedberg.merge.Counts;
import io.feedberg.storage.Scans;
import io.feedberg.table.Column;
import io.feedberg.table.Columns;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Table;
import org.apache.iceberg.spark.source.SerializableTableWithSize;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Row;
import org.apache.spark.storage.StorageLevel;
import scala.Tuple2;

/**
 * The rows that a batch changes in one version of the table. Versions meet the stored keys in one
 * shuffle, and edits go on to their files in a second, where the whole stored row is read.
 */
final class Plan implements AutoCloseable {
  private static final Counts ONE_EDIT = new Counts(0, 1, -1);

  private final Planner planner;
  private final int tasks;
  private final JavaRDD<Planner.Matched> matched;
  private final JavaRDD<Planner.Revised> revised;

  /** Plans for these feeds, and leaves the batch's others out. */
  Plan(
      JavaSparkContext spark,
      JavaRDD<Fetched.RecordChunk> chunks,
      Map<String, Fetched.Contents> feeds,
      Table table,
      String runId,
      long rowsPerTask) {
    Columns columns = new Columns(table);
    List<Tuple2<Long, FileScanTask>> numbered = new ArrayList<>();
    Scans.files(table, Scans.among(columns.name(Column.FEED), feeds.keySet()))
        .forEach(file -> numbered.add(new Tuple2<>((long) numbered.size(), file)));
    long stored = numbered.stream().mapToLong(file -> file._2().file().recordCount()).sum();
    long incoming = feeds.values().stream().mapToLong(Fetched.Contents::entries).sum();
    Groups groups = Groups.of(feeds, stored, rowsPerTask);
    planner =
        new Planner(
            spark.broadcast(SerializableTableWithSize.copyOf(table)), columns, groups, runId);
    tasks = (int) Math.max(spark.defaultParallelism(), (stored + incoming) / rowsPerTask);

    JavaPairRDD<Long, FileScanTask> files =
        spark.parallelizePairs(numbered, Math.max(1, Math.min(tasks, numbered.size())));
    matched =
        chunks
            .flatMapToPair(groups::split)
            .cogroup(files.flatMapToPair(planner::readKeys), tasks)
            .map(group -> Planner.match(group._1().feed(), group._2()._1(), group._2()._2()))
            .persist(StorageLevel.MEMORY_AND_DISK());
    revised =
        numbered.isEmpty()
            ? spark.emptyRDD()
            : matched
                .flatMapToPair(group -> group.edits().iterator())
                .groupByKey(tasks)
                .join(files, tasks)
                .values()
                .flatMap(planner::revise)
                .persist(StorageLevel.MEMORY_AND_DISK());
  }

  /** By feed. It runs the plan. */
  Map<String, Counts> count() {
    return new HashMap<>(
        matched
            .mapToPair(group -> new Tuple2<>(group.feed(), group.counts()))
            .union(revised.mapToPair(edit -> new Tuple2<>(edit.feed(), ONE_EDIT)))
            .reduceByKeyLocally(Counts::plus));
  }

  /** Each new or edited entry once, as rows of the {@link MergeSource}. */
  JavaRDD<Row> rows() {
    return matched.flatMap(planner::insert).union(revised.map(Planner.Revised::row));
  }

  /** How many tasks its size calls for. */
  int tasks() {
    return tasks;
  }

  @Override
  public void close() {
    matched.unpersist(false);
    revised.unpersist(false);
  }
}
