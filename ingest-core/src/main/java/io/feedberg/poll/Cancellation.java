package io.feedberg.poll;

import java.time.Clock;
import java.time.Instant;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Why a poll ends early: it was cancelled, its deadline came, or its caller's code threw. */
final class Cancellation {
  private final Clock clock;
  private final @Nullable Instant deadline;
  private final AtomicReference<@Nullable Throwable> fault = new AtomicReference<>();
  private volatile boolean requested;

  Cancellation(Clock clock, @Nullable Instant deadline) {
    this.clock = clock;
    this.deadline = deadline;
  }

  void request() {
    requested = true;
  }

  boolean isDue() {
    if (deadline != null && !clock.instant().isBefore(deadline)) {
      request();
    }
    return requested;
  }

  /** Unwinds a worker whose result nobody waits for any more. */
  void check() {
    if (requested) {
      throw new CancellationException();
    }
  }

  void fault(Throwable thrown) {
    fault.compareAndSet(null, thrown);
    request();
  }

  /** Calls the caller's code, so that what it throws cannot be taken for a feed's failure. */
  <T> T ask(Supplier<T> call) {
    try {
      return call.get();
    } catch (RuntimeException | Error e) {
      fault(e);
      throw new CancellationException();
    }
  }

  void tell(Runnable call) {
    ask(
        () -> {
          call.run();
          return call;
        });
  }

  void rethrowFault() {
    Throwable thrown = fault.get();
    if (thrown instanceof RuntimeException e) {
      throw e;
    }
    if (thrown instanceof Error e) {
      throw e;
    }
  }
}
