package io.feedberg.spark;

import io.feedberg.merge.Batch;
import io.feedberg.run.Engine;
import io.feedberg.run.LocalEngine;
import io.feedberg.run.RunRequest;
import io.feedberg.state.StoredState;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import org.apache.spark.api.java.JavaSparkContext;
import org.jspecify.annotations.Nullable;

/** Runs on Spark, as one commit. */
public final class SparkEngine implements Engine {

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
    return "spark";
  }

  @Override
  public Batches read(RunRequest request, StoredState state) {
    JavaSparkContext spark = SparkFailures.call(request, Cluster::context);
    spark.setJobGroup(request.runId(), "feedberg run " + request.runId(), true);
    request.cancellation().onRequest(() -> spark.sc().cancelJobGroupAndFutureJobs(request.runId()));
    SparkBatch batch = new SparkBatch(spark, request, rowsPerTask);
    return new Batches() {
      private boolean isTaken;

      @Override
      public @Nullable Batch next() {
        if (isTaken) {
          return null;
        }
        isTaken = true;
        try {
          return SparkFailures.call(request, () -> batch.fetch(state.copy()));
        } catch (CancellationException e) {
          return deferAll(request, state);
        }
      }

      @Override
      public void close() {
        batch.close();
        spark.clearJobGroup();
      }
    };
  }

  /** Ends every feed of a run that was stopped, so that the next run takes them first. */
  private static Batch deferAll(RunRequest request, StoredState state) {
    try (Batches cancelled = new LocalEngine().read(request, state)) {
      return Objects.requireNonNull(cancelled.next());
    }
  }
}
