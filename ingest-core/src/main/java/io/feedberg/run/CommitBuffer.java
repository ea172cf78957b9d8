package io.feedberg.run;

import io.feedberg.merge.Spool;
import io.feedberg.merge.SpooledDocument;
import io.feedberg.poll.DocumentSink;
import io.feedberg.poll.PollResult;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** What the polls have read and the merge has not yet taken. It decides when to commit. */
final class CommitBuffer implements DocumentSink {
  /** A backfill commits at least this often, so that an interrupted one keeps its work. */
  private static final Duration BACKFILL_PAUSE = Duration.ofSeconds(10);

  /**
   * The work of one merge.
   *
   * @param results of the feeds that have nothing more to come
   */
  record Contents(List<SpooledDocument> documents, List<PollResult> results) {
    Contents() {
      this(new ArrayList<>(), new ArrayList<>());
    }
  }

  private final RunRequest request;
  private final Spool spool;
  private final long batchRows;

  /** Deliveries wait for their feed's result, which says what to log. */
  private final Map<String, List<SpooledDocument>> held = new HashMap<>();

  private Contents next = new Contents();
  private long rows;
  private long feedsRead;
  private boolean closed;
  private long lastTaken = System.nanoTime();

  CommitBuffer(RunRequest request, Spool spool, long batchRows) {
    this.request = request;
    this.spool = spool;
    this.batchRows = batchRows;
  }

  @Override
  public Staging open() {
    return spool.stage(this::add);
  }

  private synchronized void add(SpooledDocument spooled) {
    if (spooled.document().delivery() == null) {
      release(spooled);
    } else {
      held.computeIfAbsent(spooled.document().feed(), feed -> new ArrayList<>()).add(spooled);
    }
  }

  @Override
  public synchronized void finish(PollResult polled) {
    Objects.requireNonNullElse(held.remove(polled.name()), List.<SpooledDocument>of())
        .forEach(this::release);
    next.results.add(polled);
    request.progress().advance(Progress.Stage.READING, ++feedsRead, request.feeds().size());
  }

  private void release(SpooledDocument spooled) {
    next.documents.add(spooled);
    rows += spooled.document().entries();
    if (rows >= batchRows) {
      notifyAll();
    }
  }

  /** Says that nothing more will come. */
  synchronized void close() {
    closed = true;
    notifyAll();
  }

  /** Waits until there is enough to commit. Null means that all has been taken. */
  synchronized @Nullable Contents take() {
    // A slow merge stretches the pause, so that committing never takes most of a backfill's time.
    long now = System.nanoTime();
    long due = now + Math.max(BACKFILL_PAUSE.toNanos(), 4 * (now - lastTaken));
    boolean isBackfill = request.polling().window().since() != null;
    try {
      while (!closed
          && rows < batchRows
          && !(isBackfill && rows > 0 && System.nanoTime() - due >= 0)) {
        wait(500);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("the run was interrupted");
    }
    Contents batch = next;
    next = new Contents();
    rows = 0;
    lastTaken = System.nanoTime();
    return batch.documents.isEmpty() && batch.results.isEmpty() ? null : batch;
  }
}
