package io.feedberg.spark;

import io.feedberg.config.Feed;
import io.feedberg.poll.FeedSplit;
import io.feedberg.poll.PollResult;
import io.feedberg.run.Job;
import io.feedberg.run.Progress;
import io.feedberg.run.RejectTable;
import io.feedberg.run.RunRequest;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.storage.StorageLevel;

/**
 * All that a run has fetched, on the executors' disks. Its lineage is cut, so Spark can never fetch
 * a part again and merge other entries than it planned for: losing one fails the run.
 */
final class Batch implements AutoCloseable {
  /** Executors may still be joining a cluster, and small tasks even out slow hosts. */
  private static final int TASKS_PER_CLUSTER_CORE = 4;

  private final JavaSparkContext spark;
  private final Job job;
  private final List<JavaRDD<Fetched>> rounds = new ArrayList<>();
  private final List<PollResult> polled = new ArrayList<>();
  private final Map<String, Fetched.Contents> contents = new TreeMap<>();
  private boolean hasRejects;

  Batch(JavaSparkContext spark, Job job) {
    this.spark = spark;
    this.job = job;
  }

  /** Reads the configured feeds, and then those that OPML lists among them name. */
  void fetch() {
    RunRequest request = job.request();
    PollTask fetch = PollTask.of(request, job.states(), StandardInput.of(spark, request));
    List<FeedSplit.Listed> listed =
        round(fetch, FeedSplit.ofFeeds(request.feeds(), request.polling().environment(), tasks()));
    if (!listed.isEmpty()) {
      Stream<Feed> configured =
          Stream.concat(request.feeds().stream(), polled.stream().map(PollResult::feed));
      round(fetch, FeedSplit.ofListed(listed, configured, tasks()));
    }
  }

  private int tasks() {
    return spark.defaultParallelism() * (spark.isLocal() ? 1 : TASKS_PER_CLUSTER_CORE);
  }

  private List<FeedSplit.Listed> round(PollTask fetch, List<FeedSplit> splits) {
    JavaRDD<Fetched> round = spark.parallelize(splits, Math.max(1, splits.size())).flatMap(fetch);
    rounds.add(round);
    round.persist(spark.isLocal() ? StorageLevel.DISK_ONLY() : StorageLevel.DISK_ONLY_2());
    round.rdd().localCheckpoint();
    List<FeedSplit.Listed> listed = new ArrayList<>();
    for (Fetched.TaskSummary taskSummary : round.mapPartitions(Batch::taskSummary).collect()) {
      polled.addAll(taskSummary.polled());
      contents.putAll(taskSummary.contents());
      listed.addAll(taskSummary.listed());
      hasRejects |= taskSummary.hasRejects();
    }
    job.request()
        .progress()
        .advance(Progress.Stage.READING, polled.size(), job.request().feeds().size());
    return listed;
  }

  private static Iterator<Fetched.TaskSummary> taskSummary(Iterator<Fetched> task) {
    return Stream.ofNullable(task.hasNext() ? (Fetched.TaskSummary) task.next() : null).iterator();
  }

  List<PollResult> polled() {
    return polled;
  }

  /** By feed, in order of name, for those that have entries. */
  Map<String, Fetched.Contents> contents() {
    return contents;
  }

  JavaRDD<Fetched.RecordChunk> chunks() {
    return only(Fetched.RecordChunk.class);
  }

  /** They reach the driver one task's worth at a time. */
  Iterator<RejectTable.Rejected> rejects() {
    return hasRejects
        ? only(Fetched.Rejection.class).map(Fetched.Rejection::reject).toLocalIterator()
        : Collections.emptyIterator();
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
