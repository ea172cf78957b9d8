package io.feedberg.spark;

import io.feedberg.changelog.ChangeWriter;
import io.feedberg.merge.Effect;
import io.feedberg.merge.FeedRules;
import io.feedberg.merge.MergeExecutor;
import io.feedberg.merge.MergeRules;
import io.feedberg.merge.Rejection;
import io.feedberg.merge.SourceDocument;
import io.feedberg.merge.Tally;
import io.feedberg.state.Statement;
import io.feedberg.storage.Scans;
import io.feedberg.table.Column;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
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

  private final int tasks;
  private final JavaRDD<Planner.Matched> matched;
  private final JavaRDD<Planner.Merged> merged;
  private final Tally tally;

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
    Planner planner =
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
            .setName("Matching rows")
            .persist(StorageLevel.MEMORY_AND_DISK());
    JavaRDD<Planner.Merged> edited =
        numbered.isEmpty()
            ? spark.emptyRDD()
            : matched
                .flatMapToPair(group -> group.edits().iterator())
                .groupByKey(tasks)
                .join(files, tasks)
                .values()
                .map(planner::edit);
    merged = edited.union(matched.map(planner::insert)).persist(StorageLevel.MEMORY_AND_DISK());
    tally =
        matched
            .map(Planner.Matched::tally)
            .union(merged.map(Planner.Merged::tally))
            .fold(new Tally(), Tally::add);
  }

  @Override
  public Tally tally() {
    return tally;
  }

  @Override
  public List<Effect.Sample> samples(int most) {
    return merged.flatMap(part -> part.samples().iterator()).take(most);
  }

  @Override
  public Iterator<Rejection> overridden() {
    return tally.total().duplicates() == 0
        ? Collections.emptyIterator()
        : matched.flatMap(group -> group.overridden().iterator()).toLocalIterator();
  }

  /** They reach the driver one task's worth at a time. */
  @Override
  public void forEachStatement(Function<String, Consumer<Statement>> byFeed) {
    if (merge.rules().feeds().values().stream().anyMatch(FeedRules::logsStatements)) {
      matched
          .map(group -> new Tuple2<>(group.feed(), group.statements()))
          .toLocalIterator()
          .forEachRemaining(
              group -> group._2().forEach(statement -> byFeed.apply(group._1()).accept(statement)));
    }
  }

  @Override
  public void write(Map<String, String> summary, ChangeWriter log) {
    merge.write(merged.flatMap(part -> part.rows().iterator()), tally.total(), tasks, summary);
    if (merge.rules().feeds().keySet().stream().anyMatch(merge.rules()::logsChanges)) {
      merged.flatMap(part -> part.changes().iterator()).toLocalIterator().forEachRemaining(log);
    }
  }

  @Override
  public void close() {
    matched.unpersist(false);
    merged.unpersist(false);
  }
}
