package io.feedberg.spark;

import io.feedberg.config.Feed;
import io.feedberg.merge.Batch;
import io.feedberg.merge.MergeExecutor;
import io.feedberg.merge.MergeRules;
import io.feedberg.merge.Rejection;
import io.feedberg.merge.SourceDocument;
import io.feedberg.merge.Version;
import io.feedberg.poll.FeedSplit;
import io.feedberg.poll.PollResult;
import io.feedberg.run.Progress;
import io.feedberg.run.RunRequest;
import io.feedberg.state.StoredState;
import io.feedberg.storage.StrictTransaction;
import io.feedberg.table.RowKey;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.storage.StorageLevel;

/**
 * All that a run has fetched, on the executors' disks. Its lineage is cut, so Spark can never fetch
 * a part again and merge other entries than it planned for: losing one fails the run.
 */
final class SparkBatch implements Batch, AutoCloseable {
  /** Executors may still be joining a cluster, and small tasks even out slow hosts. */
  private static final int TASKS_PER_CLUSTER_CORE = 4;

  private final JavaSparkContext spark;
  private final RunRequest request;
  private final long rowsPerTask;
  private final List<JavaRDD<Fetched>> rounds = new ArrayList<>();
  private final List<PollResult> results = new ArrayList<>();
  private final List<SourceDocument> documents = new ArrayList<>();
  private boolean hasRejects;

  SparkBatch(JavaSparkContext spark, RunRequest request, long rowsPerTask) {
    this.spark = spark;
    this.request = request;
    this.rowsPerTask = rowsPerTask;
  }

  /** Reads the configured feeds, and then those that OPML lists among them name. */
  SparkBatch fetch(StoredState.Copy state) {
    PollTask task = PollTask.of(request, state, StandardInput.of(spark, request));
    List<FeedSplit.Listed> listed =
        round(task, FeedSplit.ofFeeds(request.feeds(), request.polling().environment(), tasks()));
    if (!listed.isEmpty()) {
      Stream<Feed> configured =
          Stream.concat(request.feeds().stream(), results.stream().map(PollResult::feed));
      round(task, FeedSplit.ofListed(listed, configured, tasks()));
    }
    return this;
  }

  private int tasks() {
    return spark.defaultParallelism() * (spark.isLocal() ? 1 : TASKS_PER_CLUSTER_CORE);
  }

  private List<FeedSplit.Listed> round(PollTask task, List<FeedSplit> splits) {
    JavaRDD<Fetched> round = spark.parallelize(splits, Math.max(1, splits.size())).flatMap(task);
    rounds.add(round);
    round.persist(spark.isLocal() ? StorageLevel.DISK_ONLY() : StorageLevel.DISK_ONLY_2());
    round.rdd().localCheckpoint();
    List<FeedSplit.Listed> listed = new ArrayList<>();
    for (Fetched.TaskSummary summary : round.mapPartitions(SparkBatch::summary).collect()) {
      results.addAll(summary.results());
      documents.addAll(summary.documents());
      listed.addAll(summary.listed());
      hasRejects |= summary.hasRejects();
    }
    request.progress().advance(Progress.Stage.READING, results.size(), request.feeds().size());
    return listed;
  }

  private static Iterator<Fetched.TaskSummary> summary(Iterator<Fetched> task) {
    return Stream.ofNullable(task.hasNext() ? (Fetched.TaskSummary) task.next() : null).iterator();
  }

  @Override
  public List<SourceDocument> documents() {
    return documents;
  }

  @Override
  public List<PollResult> results() {
    return results;
  }

  /** They reach the driver one task's worth at a time. */
  @Override
  public Iterator<Rejection> rejects() {
    return hasRejects
        ? only(Fetched.Rejected.class).map(Fetched.Rejected::reject).toLocalIterator()
        : Collections.emptyIterator();
  }

  @Override
  public Set<RowKey> among(Set<RowKey> keys) {
    return Set.copyOf(
        only(Fetched.RecordChunk.class)
            .flatMap(
                chunk ->
                    chunk.versions().stream().map(Version::key).filter(keys::contains).iterator())
            .collect());
  }

  @Override
  public MergeExecutor executor(StrictTransaction transaction, MergeRules rules) {
    return new SparkMerge(
        spark,
        request,
        only(Fetched.RecordChunk.class),
        documents.stream().filter(rules::admits).toList(),
        transaction,
        rules,
        rowsPerTask);
  }

  private <T extends Fetched> JavaRDD<T> only(Class<T> kind) {
    return rounds.stream()
        .reduce(JavaRDD::union)
        .orElseThrow()
        .filter(kind::isInstance)
        .map(kind::cast);
  }

  @Override
  public void close() {
    rounds.forEach(round -> round.unpersist(false));
  }
}
