package io.feedberg.poll;

import io.feedberg.source.http.HttpFetcher;
import io.feedberg.source.http.Waiting;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * Runs tasks on many threads, a few at a time for each host. A task whose host is busy waits in
 * that host's queue, where it holds no thread.
 */
final class PerHostExecutor implements Waiting, AutoCloseable {
  private static final int THREADS = 128;
  private static final int MOST_THREADS = 1_024;
  private static final long MILLIS_BETWEEN_STOP_CHECKS = 20;

  private final Cancellation cancellation;
  private final Map<String, HostQueue> queues = new HashMap<>();
  private final ThreadPoolExecutor threads =
      new ThreadPoolExecutor(
          1,
          1,
          0,
          TimeUnit.SECONDS,
          new LinkedBlockingQueue<>(),
          PerHostExecutor::daemon,
          new ThreadPoolExecutor.DiscardPolicy());
  private int unfinished;
  private int waiting;

  /** A pool starts a thread for each task until it has its size, even while others are idle. */
  private int threadsNeeded = 1;

  private static final class HostQueue {
    final Queue<Runnable> queued = new ArrayDeque<>();
    int running;
  }

  PerHostExecutor(Cancellation cancellation) {
    this.cancellation = cancellation;
  }

  /** A thread that is stuck on a name lookup or a pipe must not keep the process alive. */
  private static Thread daemon(Runnable work) {
    Thread thread = new Thread(work, "feedberg-poll");
    thread.setDaemon(true);
    return thread;
  }

  synchronized void startThreadsFor(int tasks) {
    makeRoomFor(tasks);
    threads.prestartAllCoreThreads();
  }

  private void makeRoomFor(int tasks) {
    if (Math.min(tasks, THREADS) > threadsNeeded) {
      threadsNeeded = Math.min(tasks, THREADS);
      resize();
    }
  }

  synchronized void submit(String host, Runnable task) {
    HostQueue queue = queues.computeIfAbsent(host, key -> new HostQueue());
    queue.queued.add(task);
    makeRoomFor(++unfinished);
    advance(queue);
  }

  private void advance(HostQueue queue) {
    if (queue.running < HttpFetcher.REQUESTS_PER_HOST && !queue.queued.isEmpty()) {
      Runnable task = queue.queued.remove();
      queue.running++;
      threads.execute(() -> run(queue, task));
    }
  }

  private void run(HostQueue queue, Runnable task) {
    try {
      if (!cancellation.isRequested()) {
        task.run();
      }
    } catch (CancellationException e) {
      cancellation.request();
    } catch (RuntimeException | Error e) {
      cancellation.fault(e);
    } finally {
      leave(queue);
    }
  }

  private synchronized void leave(HostQueue queue) {
    queue.running--;
    advance(queue);
    if (--unfinished == 0) {
      notifyAll();
    }
  }

  /** Waits until every task has ended, or the poll must stop. */
  synchronized void await() {
    try {
      while (unfinished > 0 && !cancellation.isRequested()) {
        wait(MILLIS_BETWEEN_STOP_CHECKS);
      }
    } catch (InterruptedException e) {
      cancellation.request();
      Thread.currentThread().interrupt();
    }
  }

  /** Feeds of many hosts may redirect to one. While they wait for it, other threads stand in. */
  @Override
  public void during(Runnable wait) {
    countWaiting(1);
    try {
      wait.run();
    } finally {
      countWaiting(-1);
    }
  }

  private synchronized void countWaiting(int change) {
    waiting += change;
    resize();
  }

  private void resize() {
    int size = Math.min(threadsNeeded + waiting, MOST_THREADS);
    threads.setMaximumPoolSize(Math.max(size, threads.getCorePoolSize()));
    threads.setCorePoolSize(size);
    threads.setMaximumPoolSize(size);
  }

  @Override
  public void close() {
    threads.shutdown();
  }
}
