package io.feedberg.storage;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.iceberg.util.ThreadPools;

/** Works on many files at once: more than there are cores, since much of it is waiting. */
public final class Parallel {
  private static final long HEAP_PER_THREAD = 96L << 20;
  public static final int THREADS = threads();
  private static final ExecutorService POOL =
      ThreadPools.newFixedThreadPool("feedberg-files", THREADS);

  private Parallel() {}

  private static int threads() {
    Runtime runtime = Runtime.getRuntime();
    return (int)
        Math.max(
            2, Math.min(2 + runtime.availableProcessors(), runtime.maxMemory() / HEAP_PER_THREAD));
  }

  /** The results, in the order of their items. */
  public static <T, R> List<R> map(List<T> items, Function<T, R> function) {
    AtomicReferenceArray<R> results = new AtomicReferenceArray<>(items.size());
    List<Integer> positions = IntStream.range(0, items.size()).boxed().toList();
    forEach(positions, position -> results.set(position, function.apply(items.get(position))));
    return positions.stream().map(results::get).toList();
  }

  /** For an action that waits for no other. */
  public static <T> CompletableFuture<T> start(Supplier<T> action) {
    return CompletableFuture.supplyAsync(action, POOL);
  }

  public static void run(Runnable... actions) {
    forEach(List.of(actions), Runnable::run);
  }

  /** Returns when no action is running any more. After one has failed, no further one starts. */
  public static <T> void forEach(Collection<T> items, Consumer<T> action) {
    if (items.size() == 1) {
      items.forEach(action);
      return;
    }
    Queue<T> left = new ConcurrentLinkedQueue<>(items);
    AtomicReference<Throwable> failure = new AtomicReference<>();
    Runnable worker =
        () -> {
          try {
            for (T item = left.poll(); item != null; item = left.poll()) {
              action.accept(item);
            }
          } catch (RuntimeException | Error e) {
            left.clear();
            failure.compareAndSet(null, e);
          }
        };
    List<CompletableFuture<Void>> work = new ArrayList<>();
    while (work.size() < Math.min(items.size(), THREADS)) {
      work.add(CompletableFuture.runAsync(worker, POOL));
    }
    work.forEach(CompletableFuture::join);
    if (failure.get() instanceof RuntimeException e) {
      throw e;
    } else if (failure.get() instanceof Error e) {
      throw e;
    }
  }
}
