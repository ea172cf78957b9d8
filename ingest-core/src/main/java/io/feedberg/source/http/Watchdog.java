package io.feedberg.source.http;

import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import org.apache.hc.core5.concurrent.Cancellable;

/**
 * Aborts requests that take too long as a whole, which a socket's timeout cannot do: a body that
 * drips never falls silent. Each byte earns a little more time, so a large file may take long.
 */
final class Watchdog implements AutoCloseable {
  private static final long NANOS_EARNED_PER_BYTE = Duration.ofSeconds(1).toNanos() / 50_000;
  private static final long NANOS_BETWEEN_ROUNDS = Duration.ofMillis(100).toNanos();

  private final long patience;
  private final Set<Watch> watches = ConcurrentHashMap.newKeySet();
  private final Thread thread = new Thread(this::patrol, "feedberg-watchdog");
  private volatile boolean closed;

  Watchdog(Duration patience) {
    this.patience = patience.toNanos();
    thread.setDaemon(true);
    thread.start();
  }

  Watch watch(Cancellable request) {
    Watch watch = new Watch(request);
    watches.add(watch);
    if (closed) {
      watch.close();
      throw new CancellationException();
    }
    return watch;
  }

  boolean isClosed() {
    return closed;
  }

  private void patrol() {
    while (!closed) {
      LockSupport.parkNanos(NANOS_BETWEEN_ROUNDS);
      long now = System.nanoTime();
      for (Watch watch : watches) {
        if (now - watch.due > 0) {
          watch.expired = true;
          watch.request.cancel();
        }
      }
    }
  }

  /** Aborts every request, now and from now on. */
  @Override
  public void close() {
    closed = true;
    LockSupport.unpark(thread);
    watches.forEach(Watch::close);
  }

  /** One request's time. */
  final class Watch implements AutoCloseable {
    private final Cancellable request;
    private final long started = System.nanoTime();
    private volatile long due = started + patience;
    private volatile boolean expired;

    private Watch(Cancellable request) {
      this.request = request;
    }

    /** Time earned is no excuse for a silence. */
    void received(long totalBytes) {
      long elapsed = System.nanoTime() - started;
      due = started + patience + Math.min(elapsed, totalBytes * NANOS_EARNED_PER_BYTE);
    }

    boolean expired() {
      return expired;
    }

    long seconds() {
      return Duration.ofNanos(System.nanoTime() - started).toSeconds();
    }

    /** Drops the connection, unless the response was read to its end and it is back in the pool. */
    @Override
    public void close() {
      watches.remove(this);
      request.cancel();
    }
  }
}
