package io.feedberg.spark;

import io.feedberg.catalog.TableException;
import io.feedberg.config.ConfigException;
import io.feedberg.run.RunRequest;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;

/** Says of Spark's failures that they are Spark's. */
final class SparkFailures {
  private SparkFailures() {}

  /** A job that fails because the run was stopped throws {@link CancellationException}. */
  static <T> T call(RunRequest request, Supplier<T> work) {
    try {
      return work.get();
    } catch (ConfigException | TableException e) {
      throw e;
    } catch (Exception | LinkageError e) {
      // Scala throws checked exceptions without declaring them.
      throw request.cancellation().isRequested()
          ? new CancellationException("the run was stopped")
          : new IllegalStateException("the run failed on Spark", e);
    }
  }
}
