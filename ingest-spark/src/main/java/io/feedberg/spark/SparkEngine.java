package io.feedberg.spark;

import io.feedberg.catalog.TableException;
import io.feedberg.config.ConfigException;
import io.feedberg.merge.Spool;
import io.feedberg.poll.Poller;
import io.feedberg.run.Engine;
import io.feedberg.run.Job;
import io.feedberg.run.RunRequest;
import org.apache.spark.api.java.JavaSparkContext;

/** Runs a job on Spark, as one commit. The driver sees no entry. */
public final class SparkEngine implements Engine {
  static final String NAME = "spark";

  private static final long ROWS_PER_TASK = 50_000;

  private final long rowsPerTask;

  public SparkEngine() {
    this(ROWS_PER_TASK);
  }

  /** An engine whose tasks each match about this many rows. */
  SparkEngine(long rowsPerTask) {
    this.rowsPerTask = rowsPerTask;
  }

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public void run(Job job) {
    try {
      runOn(Cluster.context(), job);
    } catch (ConfigException | TableException e) {
      throw e;
    } catch (Exception | LinkageError e) {
      // Scala throws checked exceptions without declaring them.
      if (!job.request().stop().isRequested()) {
        throw new IllegalStateException("the run failed on Spark", e);
      }
      deferAll(job);
    }
  }

  /** Ends every feed of a run that was stopped, so that the next run takes them first. */
  private static void deferAll(Job job) {
    RunRequest request = job.request();
    try (Spool spool = new Spool();
        Poller poller = new Poller(request.polling(), request.clock())) {
      SpoolingSink sink = new SpoolingSink(spool);
      poller.cancel();
      poller.poll(request.feeds(), job::state, sink);
      sink.finished().forEach(job::settle);
    }
  }

  private void runOn(JavaSparkContext spark, Job job) {
    RunRequest request = job.request();
    spark.setJobGroup(request.runId(), "feedberg run " + request.runId(), true);
    request.stop().onRequest(() -> spark.sc().cancelJobGroupAndFutureJobs(request.runId()));
    try (Batch batch = new Batch(spark, job)) {
      batch.fetch();
      if (!batch.contents().isEmpty()) {
        SparkMerge merge = new SparkMerge(spark, batch, request, rowsPerTask);
        job.merged(request.dryRun() ? merge.dryRun(job.entries()) : merge.commit(job.entries()));
      }
      job.reject(batch.rejects());
      batch.polled().forEach(job::settle);
    } finally {
      spark.clearJobGroup();
    }
  }
}
