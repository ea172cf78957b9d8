package io.feedberg.run;

import io.feedberg.merge.Incoming;
import io.feedberg.merge.Load;
import io.feedberg.merge.LocalMerge;
import io.feedberg.merge.MergeWatch;
import io.feedberg.merge.Spool;
import io.feedberg.poll.Poller;
import io.feedberg.schema.Field;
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
    Request request = job.request();
    try (Spool spool = new Spool();
        Poller poller = new Poller(request.polling(), request.clock())) {
      Backlog backlog = new Backlog(request, spool, batchRows);
      request.stop().onRequest(poller::cancel);
      CompletableFuture<?> polling =
          Background.start(
              "feedberg-poll",
              () -> {
                try {
                  poller.poll(request.feeds(), job::state, backlog);
                  return backlog;
                } finally {
                  backlog.close();
                  // Hanging up on hundreds of hosts need not wait for the merge, nor delay the
                  // run's end.
                  poller.close();
                }
              });
      try {
        for (Backlog.Batch batch = backlog.take(); batch != null; batch = backlog.take()) {
          commit(job, batch);
        }
      } finally {
        poller.cancel();
      }
      Background.await(polling);
    }
  }

  private void commit(Job job, Backlog.Batch batch) {
    List<Load> loads = batch.loads().values().stream().flatMap(List::stream).toList();
    long rows = loads.stream().mapToLong(Load::size).sum();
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
                        .flatMap(load -> load.origin().shape().fields().stream())
                        .toList()));
    for (int slice = 0; slice < slices; slice++) {
      LocalMerge merge =
          new LocalMerge(
              slice(batch, slice, slices), fields, job.request().runId(), new Watch(job.request()));
      job.merged(
          job.request().dryRun() ? merge.rehearse(job.entries()) : merge.commit(job.entries()));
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
  private static List<Incoming> slice(Backlog.Batch batch, int slice, int slices) {
    return Parallel.map(
        List.copyOf(batch.loads().entrySet()),
        feed ->
            Incoming.of(
                feed.getKey(),
                feed.getValue().stream()
                    .flatMap(Load::versions)
                    .filter(version -> version.slice(slices) == slice)));
  }

  private static final class Watch implements MergeWatch {
    private final Request request;
    private final AtomicLong written = new AtomicLong();
    private volatile long total;

    Watch(Request request) {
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
