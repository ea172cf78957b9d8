package io.feedberg.spark;

import io.feedberg.config.Feed;
import io.feedberg.merge.Batch;
import io.feedberg.merge.MergeExecutor;
import io.feedberg.merge.MergeRules;
import io.feedberg.merge.Rejection;
import io.feedberg.merge.SourceDocument;
import io.feedberg.merge.Version;
import io.feedberg.poll.FeedSplit;
import io.feedberg.poll.FileSplit;
import io.feedberg.poll.FolderListing;
import io.feedberg.poll.PollResult;
import io.feedberg.poll.Poller;
import io.feedberg.poll.SplitFolders;
import io.feedberg.run.Progress;
import io.feedberg.run.RunRequest;
import io.feedberg.state.Arrival;
import io.feedberg.state.StoredState;
import io.feedberg.storage.StrictTransaction;
import io.feedberg.table.RowKey;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.api.java.function.FlatMapFunction;
import org.apache.spark.storage.StorageLevel;
import org.jspecify.annotations.Nullable;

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

  /** By folder that was deferred: the files that count. Other tasks may have read later ones. */
  private final Map<String, Set<String>> keptFiles = new HashMap<>();

  private boolean hasRejects;

  SparkBatch(JavaSparkContext spark, RunRequest request, long rowsPerTask) {
    this.spark = spark;
    this.request = request;
    this.rowsPerTask = rowsPerTask;
  }

  /** Reads the configured feeds, and then their folders' files and what their OPML lists name. */
  SparkBatch fetch(StoredState.Copy state) {
    PollTask task = PollTask.of(request, state, StandardInput.of(spark, request));
    List<FeedSplit.Listed> listed = new ArrayList<>();
    List<FolderListing> folders = new ArrayList<>();
    List<FeedSplit> splits =
        FeedSplit.ofFeeds(request.feeds(), request.polling().environment(), tasks());
    for (Fetched.TaskSummary summary : round("Polling feeds", splits, task::poll)) {
      listed.addAll(summary.remainder().listed());
      folders.addAll(summary.remainder().folders());
    }
    if (!folders.isEmpty()) {
      readFolders(folders, task);
    }
    if (!listed.isEmpty()) {
      Stream<Feed> configured =
          Stream.concat(request.feeds().stream(), results.stream().map(PollResult::feed));
      round("Polling listed feeds", FeedSplit.ofListed(listed, configured, tasks()), task::poll);
    }
    return this;
  }

  private int tasks() {
    return spark.defaultParallelism() * (spark.isLocal() ? 1 : TASKS_PER_CLUSTER_CORE);
  }

  private void readFolders(List<FolderListing> folders, PollTask task) {
    SplitFolders.Readers executors =
        new SplitFolders.Readers() {
          @Override
          public int parallelism() {
            return tasks();
          }

          @Override
          public List<List<FileSplit.Result>> read(List<FileSplit> splits) {
            return round("Reading files", splits, task::read).stream()
                .map(Fetched.TaskSummary::files)
                .toList();
          }
        };
    try (Poller poller = new Poller(task.settings(), task.clock())) {
      for (PollResult result : poller.divide(folders, task.states(), executors)) {
        results.add(result);
        if (result.status() == PollResult.Status.DEFERRED) {
          keptFiles.put(
              result.name(),
              result.arrivals().stream().map(Arrival::path).collect(Collectors.toSet()));
        }
      }
    }
    documents.removeIf(document -> !isKept(keptFiles, document.feed(), document.delivery()));
    reportProgress();
  }

  private <T> List<Fetched.TaskSummary> round(
      String description, List<T> splits, FlatMapFunction<T, Fetched> task) {
    JavaRDD<Fetched> round =
        spark.parallelize(splits, Math.max(1, splits.size())).flatMap(task).setName(description);
    rounds.add(round);
    round.persist(spark.isLocal() ? StorageLevel.DISK_ONLY() : StorageLevel.DISK_ONLY_2());
    round.rdd().localCheckpoint();
    List<Fetched.TaskSummary> summaries = round.mapPartitions(SparkBatch::summary).collect();
    for (Fetched.TaskSummary summary : summaries) {
      results.addAll(summary.results());
      documents.addAll(summary.documents());
      hasRejects |= summary.hasRejects();
    }
    reportProgress();
    return summaries;
  }

  private void reportProgress() {
    request.progress().advance(Progress.Stage.READING, results.size(), request.feeds().size());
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
    return hasRejects ? keptRejects().toLocalIterator() : Collections.emptyIterator();
  }

  @Override
  public Set<RowKey> among(Set<RowKey> keys) {
    return Set.copyOf(
        keptChunks()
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
        keptChunks(),
        documents.stream().filter(rules::admits).toList(),
        transaction,
        rules,
        rowsPerTask);
  }

  private JavaRDD<Fetched.RecordChunk> keptChunks() {
    Map<String, Set<String>> kept = keptFiles;
    return only(Fetched.RecordChunk.class)
        .filter(chunk -> isKept(kept, chunk.document().feed(), chunk.document().delivery()));
  }

  private JavaRDD<Rejection> keptRejects() {
    Map<String, Set<String>> kept = keptFiles;
    return only(Fetched.Rejected.class)
        .map(Fetched.Rejected::reject)
        .filter(reject -> isKept(kept, reject.feed(), reject.delivery()));
  }

  private static boolean isKept(Map<String, Set<String>> kept, String feed, @Nullable String file) {
    Set<String> files = kept.get(feed);
    return files == null || files.contains(file);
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
