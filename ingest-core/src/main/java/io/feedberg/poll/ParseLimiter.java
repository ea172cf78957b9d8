package io.feedberg.poll;

import java.util.concurrent.Semaphore;
import java.util.function.Supplier;

/** Lets only as many documents be parsed at once as there are cores, which bounds memory too. */
final class ParseLimiter {
  private final Semaphore free = new Semaphore(Runtime.getRuntime().availableProcessors(), true);
  private final Cancellation cancellation;

  ParseLimiter(Cancellation cancellation) {
    this.cancellation = cancellation;
  }

  <T> T use(Supplier<T> work) {
    free.acquireUninterruptibly();
    try {
      cancellation.check();
      return work.get();
    } finally {
      free.release();
    }
  }
}
