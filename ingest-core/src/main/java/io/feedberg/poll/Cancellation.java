package io.feedberg.poll;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Ends work early: on request, at a deadline, or because the code that it reports to has thrown.
 */
public final class Cancellation {
  /** What a merge still gets, to commit what has been read. */
  private static final Duration GRACE = Duration.ofSeconds(3);

  private final Clock clock;
  private final @Nullable Instant deadline;
  private final AtomicReference<@Nullable Throwable> fault = new AtomicReference<>();
  private final CompletableFuture<Long> requestedAt = new CompletableFuture<>();

  public Cancellation() {
    this(Clock.systemUTC(), null);
  }

  Cancellation(Clock clock, @Nullable Instant deadline) {
    this.clock = clock;
    this.deadline = deadline;
  }

  public void request() {
    requestedAt.complete(System.nanoTime());
  }

  public boolean isRequested() {
    if (deadline != null && !clock.instant().isBefore(deadline)) {
      request();
    }
    return requestedAt.isDone();
  }

  /** Runs the action when the end is requested, or now if it has been. */
  public void onRequest(Runnable action) {
    var unused = requestedAt.thenRun(action);
  }

  /** Unwinds a worker whose result nobody waits for any more. */
  void check() {
    if (requestedAt.isDone()) {
      throw new CancellationException();
    }
  }

  /** Waits, and unwinds as soon as the end is requested. */
  void pause(Duration time) {
    requestedAt.copy().completeOnTimeout(0L, time.toNanos(), TimeUnit.NANOSECONDS).join();
    check();
  }

  /** The same as {@link #check} for a merge, once it has had a few seconds to finish. */
  public void checkAfterGrace() {
    if (requestedAt.isDone() && System.nanoTime() - requestedAt.join() > GRACE.toNanos()) {
      throw new CancellationException("the run was stopped");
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
