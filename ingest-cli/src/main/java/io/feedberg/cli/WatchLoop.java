package io.feedberg.cli;

import io.feedberg.run.Ingest;
import io.feedberg.run.RunRecord;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Runs whenever a feed is due, until it is stopped. */
final class WatchLoop {
  private static final Duration TICK = Duration.ofMillis(250);
  private static final Duration FIRST_RETRY = Duration.ofSeconds(1);
  private static final Duration LONGEST_RETRY = Duration.ofMinutes(1);

  /** An idle run has no events, but earlier ones may be waiting for their webhook. */
  private static final Duration RESEND_EVERY = Duration.ofMinutes(1);

  private final Invocation invocation;
  private final FeedsFileReloader plans;
  private final WatchStatus status;
  private final @Nullable Duration deadline;
  private final BiConsumer<RunRecord, WatchPlan> report;
  private final CountDownLatch stopped = new CountDownLatch(1);
  private final List<CompletableFuture<?>> sending = new ArrayList<>();
  private volatile @Nullable Ingest running;
  private Instant notifiedAt = Instant.EPOCH;
  private Duration retry = FIRST_RETRY;

  WatchLoop(
      Invocation invocation,
      FeedsFileReloader plans,
      WatchStatus status,
      @Nullable Duration deadline,
      BiConsumer<RunRecord, WatchPlan> report) {
    this.invocation = invocation;
    this.plans = plans;
    this.status = status;
    this.deadline = deadline;
    this.report = report;
  }

  void run() {
    while (stopped.getCount() > 0) {
      WatchPlan plan = plans.plan();
      status.started();
      RunRecord run = ingest(plan);
      publish(run, plan);
      status.ended(run);
      waitUntil(next(run, plan));
    }
    sending.forEach(CompletableFuture::join);
  }

  /** Any thread may call it. */
  void stop() {
    stopped.countDown();
    Ingest ingest = running;
    if (ingest != null) {
      ingest.stop();
    }
  }

  private RunRecord ingest(WatchPlan plan) {
    Ingest ingest =
        Ingest.into(plan.settings())
            .feeds(plan.feeds())
            .deadline(deadline)
            .arguments(invocation.arguments())
            .environment(invocation.environment())
            .clock(invocation.clock())
            .watching(plan.state());
    running = ingest;
    if (stopped.getCount() == 0) {
      ingest.stop();
    }
    return ingest.run();
  }

  private void publish(RunRecord run, WatchPlan plan) {
    boolean isNews = run.error() != null || !plan.state().wasIdle();
    if (isNews || run.startedAt().isAfter(notifiedAt.plus(RESEND_EVERY))) {
      notifiedAt = run.startedAt();
      sending.removeIf(CompletableFuture::isDone);
      sending.add(plan.notifier().tell(run, plan.tables()));
    }
    if (isNews) {
      report.accept(run, plan);
    }
    if (run.error() != null) {
      // An outage counts as told only once it is delivered, which the retry must not overtake.
      sending.forEach(CompletableFuture::join);
    }
  }

  private Instant next(RunRecord run, WatchPlan plan) {
    if (run.error() != null) {
      Instant next = run.finishedAt().plus(retry);
      retry = Collections.min(List.of(retry.multipliedBy(2), LONGEST_RETRY));
      return next;
    }
    retry = FIRST_RETRY;
    Instant latest = run.startedAt().plus(plan.longestPause());
    return plan.state().nextDue().filter(latest::isAfter).orElse(latest);
  }

  /** Ends early on a stop or a new feeds file. A clock that is set back does not lengthen it. */
  private void waitUntil(Instant due) {
    Instant now = invocation.clock().instant();
    long end = System.nanoTime() + (due.isAfter(now) ? Duration.between(now, due).toNanos() : 0);
    try {
      while (!plans.reload()) {
        long left = end - System.nanoTime();
        if (left <= 0 || stopped.await(Math.min(left, TICK.toNanos()), TimeUnit.NANOSECONDS)) {
          return;
        }
      }
    } catch (InterruptedException e) {
      stop();
      Thread.currentThread().interrupt();
    }
  }
}
