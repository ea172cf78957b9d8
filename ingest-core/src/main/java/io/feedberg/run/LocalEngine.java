package io.feedberg.run;

import io.feedberg.merge.Batch;
import io.feedberg.merge.Spool;
import io.feedberg.merge.local.LocalBatch;
import io.feedberg.merge.local.MergeListener;
import io.feedberg.poll.Poller;
import io.feedberg.state.StoredState;
import io.feedberg.storage.Background;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Runs in this process. A run is one commit, unless it is a long backfill or outgrows memory. */
public final class LocalEngine implements Engine {
  /** A merge keeps the keys of its entries in memory, with their stored rows' and the index's. */
  private static final long HEAP_PER_ENTRY = 2_560;

  private final long batchRows;

  public LocalEngine() {
    this(Runtime.getRuntime().maxMemory() / HEAP_PER_ENTRY);
  }

  /** An engine that merges about this many entries at a time. */
  public LocalEngine(long batchRows) {
    this.batchRows = batchRows;
  }

  @Override
  public String name() {
    return "local";
  }

  @Override
  public Batches read(RunRequest request, StoredState state) {
    Spool spool = new Spool();
    Poller poller = new Poller(request.polling(), request.clock());
    CommitBuffer buffer = new CommitBuffer(request, spool, batchRows);
    request.cancellation().onRequest(poller::cancel);
    CompletableFuture<?> polling =
        Background.start(
            "feedberg-poll",
            () -> {
              try {
                poller.poll(request.feeds(), state, buffer);
                return buffer;
              } finally {
                buffer.close();
                // Hanging up on hundreds of hosts need not wait for the merge, nor delay the run's
                // end.
                poller.close();
              }
            });
    return new Batches() {
      @Override
      public @Nullable Batch next() {
        CommitBuffer.Contents taken = buffer.take();
        if (taken == null) {
          Background.await(polling);
          return null;
        }
        return new LocalBatch(taken.documents(), taken.results(), batchRows, new Listener(request));
      }

      @Override
      public void close() {
        poller.close();
        spool.close();
      }
    };
  }

  private static final class Listener implements MergeListener {
    private final RunRequest request;
    private final AtomicLong written = new AtomicLong();
    private volatile long total;

    Listener(RunRequest request) {
      this.request = request;
    }

    @Override
    public void planned(long rows) {
      request.cancellation().checkAfterGrace();
      total = rows;
      written.set(0);
    }

    @Override
    public void wroteRows(int rows) {
      request.cancellation().checkAfterGrace();
      request.progress().advance(Progress.Stage.WRITING, written.addAndGet(rows), total);
    }
  }
}
