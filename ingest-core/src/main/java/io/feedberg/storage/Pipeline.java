package io.feedberg.storage;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Does the costly part of some items' work on other threads, and hands over the results in order.
 */
public final class Pipeline<T, R> implements Consumer<T> {
  private static final int AHEAD = 2 * Runtime.getRuntime().availableProcessors();

  private final Function<T, R> work;
  private final Consumer<R> results;
  private final Deque<CompletableFuture<R>> started = new ArrayDeque<>();
  private @Nullable T waiting;

  private Pipeline(Function<T, R> work, Consumer<R> results) {
    this.work = work;
    this.results = results;
  }

  /**
   * The source and the results run on this thread, as does the last item's work. If the source
   * fails, what it gave before is finished first, since that may fail for an earlier cause.
   */
  public static <T, R> void run(
      Consumer<Consumer<T>> source, Function<T, R> work, Consumer<R> results) {
    Pipeline<T, R> pipeline = new Pipeline<>(work, results);
    try {
      source.accept(pipeline);
    } finally {
      pipeline.finish();
    }
  }

  @Override
  public void accept(T item) {
    T previous = waiting;
    waiting = item;
    if (previous != null) {
      started.add(Parallel.start(() -> work.apply(previous)));
    }
    while (started.size() > AHEAD || (!started.isEmpty() && started.element().isDone())) {
      takeNext();
    }
  }

  private void takeNext() {
    try {
      results.accept(Background.await(started.remove()));
    } catch (RuntimeException | Error e) {
      // No work may outlast the call, since it may read what the caller then closes.
      started.forEach(rest -> rest.handle((result, failure) -> result).join());
      started.clear();
      waiting = null;
      throw e;
    }
  }

  private void finish() {
    T last = waiting;
    if (last != null) {
      started.add(CompletableFuture.supplyAsync(() -> work.apply(last), Runnable::run));
    }
    while (!started.isEmpty()) {
      takeNext();
    }
  }
}
