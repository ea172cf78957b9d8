package io.feedberg.run;

import io.feedberg.conform.Field;
import io.feedberg.merge.IncomingEntries;
import io.feedberg.merge.LocalMerge;
import io.feedberg.merge.MergeWatch;
import io.feedberg.merge.Spool;
import io.feedberg.merge.SpooledDocument;
import io.feedberg.poll.Poller;
import io.feedberg.storage.Background;
import io.feedberg.storage.Parallel;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Runs a job in this process. A run is one commit, unless it is a long backfill or outgrows memory.
 */
public final class LocalEngine implements Engine {
  /** A merge keeps the keys of its entries in memory, with their stored rows' and their marks. */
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
    return LocalMerge.ENGINE;
  }

  @Override
  public void run(Job job) {
    RunRequest request = job.request();
    try (Spool spool = new Spool();
        Poller poller = new Poller(request.polling(), request.clock())) {
      CommitBuffer buffer = new CommitBuffer(request, spool, batchRows);
      request.stop().onRequest(poller::cancel);
      CompletableFuture<?> polling =
          Background.start(
              "feedberg-poll",
              () -> {
                try {
                  poller.poll(request.feeds(), job::state, buffer);
                  return buffer;
                } finally {
                  buffer.close();
                  // Hanging up on hundreds of hosts need not wait for the merge, nor delay the
                  // run's end.
                  poller.close();
                }
              });
      try {
        for (CommitBuffer.Batch batch = buffer.take(); batch != null; batch = buffer.take()) {
          commit(job, batch);
        }
      } finally {
        poller.cancel();
      }
      Background.await(polling);
    }
  }

  private void commit(Job job, CommitBuffer.Batch batch) {
    List<SpooledDocument> loads = batch.loads().values().stream().flatMap(List::stream).toList();
    long rows = loads.stream().mapToLong(SpooledDocument::size).sum();
    // A batch is taken when it is full, so it is always a little over.
    int slices = rows == 0 ? 0 : (int) (1 + rows * 7 / 8 / batchRows);
    Map<String, List<Field>> fields = new TreeMap<>();
    batch
        .loads()
        .forEach(
            (feed, ofFeed) ->
                fields.put(
                    feed,
                    ofFeed.stream()
                        .filter(load -> load.size() > 0)
                        .flatMap(load -> load.origin().schema().fields().stream())
                        .toList()));
    for (int slice = 0; slice < slices; slice++) {
      LocalMerge merge =
          new LocalMerge(
              slice(batch, slice, slices), fields, job.request().runId(), new Watch(job.request()));
      job.merged(
          job.request().dryRun() ? merge.dryRun(job.entries()) : merge.commit(job.entries()));
    }
    job.reject(
        loads.stream()
            .flatMap(
                load ->
                    load.rejects()
                        .map(
                            reject ->
                                RejectTable.Rejected.of(
                                    job.request().runId(), load.origin(), reject)))
            .iterator());
    batch.finished().forEach(job::settle);
  }

  /** Each entry's versions fall into one slice, so the slices can be merged one after another. */
  private static List<IncomingEntries> slice(CommitBuffer.Batch batch, int slice, int slices) {
    return Parallel.map(
        List.copyOf(batch.loads().entrySet()),
        feed ->
            IncomingEntries.of(
                feed.getKey(),
                feed.getValue().stream()
                    .flatMap(SpooledDocument::versions)
                    .filter(version -> version.slice(slices) == slice)));
  }

  private static final class Watch implements MergeWatch {
    private final RunRequest request;
    private final AtomicLong written = new AtomicLong();
    private volatile long total;

    Watch(RunRequest request) {
      this.request = request;
    }

    @Override
    public void planned(long rows) {
      request.stop().check();
      total = rows;
      written.set(0);
    }

    @Override
    public void wroteRow() {
      request.stop().check();
      request.progress().advance(Progress.Stage.WRITING, written.incrementAndGet(), total);
    }
  }
}
