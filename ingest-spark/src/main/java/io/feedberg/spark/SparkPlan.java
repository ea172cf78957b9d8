package io.feedberg.spark;

import io.feedberg.merge.Counts;
import io.feedberg.merge.FeedRules;
import io.feedberg.merge.MergeExecutor;
import io.feedberg.merge.MergeRules;
import io.feedberg.merge.Rejection;
import io.feedberg.merge.SourceDocument;
import io.feedberg.state.Statement;
import io.feedberg.storage.Scans;
import io.feedberg.table.Column;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Table;
import org.apache.iceberg.spark.source.SerializableTableWithSize;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.storage.StorageLevel;
import scala.Tuple2;

/**
 * The rows that a batch changes in one version of the table. Versions meet the stored keys in one
 * shuffle, and edits go on to their files in a second, where the whole stored row is read.
 */
final class SparkPlan implements MergeExecutor.Plan {
  private final SparkMerge merge;
  private final Planner planner;
  private final int tasks;
  private final JavaRDD<Planner.Matched> matched;
  private final JavaRDD<Planner.Edited> edited;
  private final Planner.Totals totals;

  SparkPlan(SparkMerge merge) {
    this.merge = merge;
    JavaSparkContext spark = merge.spark();
    Table table = merge.transaction().table();
    MergeRules rules = merge.rules();
    List<Tuple2<Long, FileScanTask>> numbered = new ArrayList<>();
    Scans.files(table, Scans.among(rules.columns().name(Column.FEED), rules.feeds().keySet()))
        .forEach(file -> numbered.add(new Tuple2<>((long) numbered.size(), file)));
    long stored = numbered.stream().mapToLong(file -> file._2().file().recordCount()).sum();
    long incoming = merge.documents().stream().mapToLong(SourceDocument::entries).sum();
    Groups groups = Groups.of(merge.documents(), stored, merge.rowsPerTask());
    planner =
        new Planner(
            spark.broadcast(SerializableTableWithSize.copyOf(table)),
            spark.broadcast(rules),
            groups);
    tasks = (int) Math.max(spark.defaultParallelism(), (stored + incoming) / merge.rowsPerTask());

    JavaPairRDD<Long, FileScanTask> files =
        spark.parallelizePairs(numbered, Math.max(1, Math.min(tasks, numbered.size())));
    matched =
        merge
            .chunks()
            .filter(planner::admits)
            .flatMapToPair(groups::split)
            .cogroup(files.flatMapToPair(planner::readKeys), tasks)
            .map(planner::match)
            .persist(StorageLevel.MEMORY_AND_DISK());
    edited =
        numbered.isEmpty()
            ? spark.emptyRDD()
            : matched
                .flatMapToPair(group -> group.edits().iterator())
                .groupByKey(tasks)
                .join(files, tasks)
                .values()
                .flatMap(planner::edit)
                .persist(StorageLevel.MEMORY_AND_DISK());
    totals =
        matched
            .map(Planner.Matched::totals)
            .union(edited.map(Planner.Edited::totals))
            .fold(Planner.Totals.none(), Planner.Totals::add);
  }

  @Override
  public Map<String, Counts> counts() {
    return totals.counts();
  }

  @Override
  public Map<String, String> refusals() {
    return totals.refusals();
  }

  @Override
  public Iterator<Rejection> overridden() {
    return Counts.sum(counts().values()).duplicates() == 0
        ? Collections.emptyIterator()
        : matched.flatMap(group -> group.overridden().iterator()).toLocalIterator();
  }

  /** They reach the driver one task's worth at a time. */
  @Override
  public void forEachStatement(BiConsumer<String, Statement> action) {
    if (merge.rules().feeds().values().stream().anyMatch(FeedRules::logsStatements)) {
      matched
          .map(group -> new Tuple2<>(group.feed(), group.statements()))
          .toLocalIterator()
          .forEachRemaining(
              group -> group._2().forEach(statement -> action.accept(group._1(), statement)));
    }
  }

  @Override
  public void write(Map<String, String> summary) {
    merge.write(
        matched.flatMap(planner::insert).union(edited.flatMap(Planner.Edited::rows)),
        Counts.sum(counts().values()),
        tasks,
        summary);
  }

  @Override
  public void close() {
    matched.unpersist(false);
    edited.unpersist(false);
  }
}
