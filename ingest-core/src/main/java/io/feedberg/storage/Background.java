package io.feedberg.storage;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;

/** Work on a thread of its own. */
public final class Background {
  private Background() {}

  public static <T> CompletableFuture<T> start(String name, Supplier<T> work) {
    return CompletableFuture.supplyAsync(
        work,
        task -> {
          Thread thread = new Thread(task, name);
          thread.setDaemon(true);
          thread.start();
        });
  }

  /**
   * Does the first on a thread of its own, and the second on this one. Neither outlasts the call.
   */
  public static void alongside(Runnable aside, Runnable main) {
    CompletableFuture<?> other =
        start(
            "feedberg-aside",
            () -> {
              aside.run();
              return aside;
            });
    try {
      main.run();
    } finally {
      other.handle((result, failure) -> result).join();
    }
    await(other);
  }

  /** Returns the result, or throws what the work threw. */
  public static <T> T await(CompletableFuture<T> work) {
    try {
      return work.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }
}
