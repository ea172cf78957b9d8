package io.feedberg.run;

import io.feedberg.config.Causes;
import io.feedberg.maintenance.TableMaintenance;
import io.feedberg.merge.Batch;
import io.feedberg.merge.MergeCommit;
import io.feedberg.merge.MergeOptions;
import io.feedberg.merge.MergeResult;
import io.feedberg.runlog.RunLog;
import io.feedberg.state.CacheEpoch;
import io.feedberg.state.FeedStateTable;
import io.feedberg.state.FeedStatus;
import io.feedberg.storage.Background;
import io.feedberg.table.IngestTables;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One table's part of a run, from reading its feeds to its record. */
final class IngestRun {
  private static final Logger LOG = LoggerFactory.getLogger(IngestRun.class);

  private final RunRequest request;
  private final Engine engine;
  private @Nullable Throwable failure;

  IngestRun(RunRequest request, Engine engine) {
    this.request = request;
    this.engine = engine;
  }

  /** The cache and the record follow the entries, so that they claim only what is committed. */
  RunRecord run() {
    try (RunTables tables = new RunTables(request)) {
      RunTotals totals = new RunTotals(request, engine.name(), tables);
      RunLogs logs = new RunLogs(request, tables);
      attempt(
          () -> {
            try (Engine.Batches batches = engine.read(request, tables)) {
              for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
                Table entries = tables.entriesFor(batch);
                // A file that the log has is not read again, so its rejects are stored first.

                logs.reject(totals.counting(logs.unlessErased(batch.rejects())));
                MergeResult merged = new MergeCommit(batch, options(), logs).into(entries);
                totals.add(merged, batch.results());
                logs.resolveRejects(batch, merged);
              }
            }
          });
      attempt(() -> totals.start(tables.entries()));
      if (request.dryRun() || !tables.areOpen() || isIdle(totals, tables)) {
        return totals.record(failure);
      }

      CompletableFuture<?> cache = saveCache(totals, tables);
      CompletableFuture<?> changes =
          Background.start(
              "feedberg-changes",
              () -> {
                logs.finishChanges();
                return logs;
              });
      RunRecord record = log(totals, tables);
      attempt(() -> Background.await(cache));
      attempt(() -> Background.await(changes));
      if (failure == null) {
        maintain(totals, tables);
      }
      return failure == null || record.error() != null ? record : log(totals, tables);
    }
  }

  private boolean isIdle(RunTotals totals, RunTables tables) {
    TableWatch watch = request.tableWatch();
    return watch != null && watch.isIdle(totals.record(failure), totals, tables.epoch().name());
  }

  private MergeOptions options() {
    return new MergeOptions(
        request.runId(),
        engine.name(),
        request.feeds(),
        request.polling().reading(),
        request.dryRun(),
        request.force(),
        request.clock());
  }

  private CompletableFuture<?> saveCache(RunTotals totals, RunTables tables) {
    CacheEpoch epoch =
        failure == null ? tables.epoch().after(request.runId(), tables.entries()) : tables.epoch();
    FeedStateTable feeds = new FeedStateTable(tables.all());
    return Background.start(
        "feedberg-state",
        () -> {
          List<FeedStatus> fresh = totals.statuses(epoch.name());
          TableWatch watch = request.tableWatch();
          feeds.write(watch == null ? fresh : watch.withUnsaved(fresh), epoch);
          return feeds;
        });
  }

  /**
   * Writes the run's record, in place of any earlier one. What it returns has any failure of that
   * too.
   */
  private RunRecord log(RunTotals totals, RunTables tables) {
    RunRecord record = totals.record(failure);
    attempt(() -> new RunLog(tables.all()).write(List.of(record), tables.entries()));
    return failure == null ? record : totals.record(failure);
  }

  /** The run has succeeded by now, and the next one will try again. */
  private void maintain(RunTotals totals, RunTables tables) {
    List<Table> written = new ArrayList<>(tables.all().opened());
    if (!totals.changedTheTable()) {
      written.remove(tables.entries());
    }
    int mostSnapshots =
        request.tableWatch() == null ? Integer.MAX_VALUE : TableWatch.MOST_SNAPSHOTS;
    for (Table table : written) {
      try {
        if (!request.cancellation().isRequested()) {
          new TableMaintenance(table, request.runId(), request.clock().instant())
              .doWhatIsDue(mostSnapshots);
        }
      } catch (RuntimeException | Error e) {
        LOG.warn(
            "Maintenance of {} has to wait: {}",
            IngestTables.nameOf(table),
            request.secrets().redact(Causes.oneLine(e)));
      }
    }
  }

  /** Whatever goes wrong, the later steps still get their turn, so that the run is recorded. */
  private void attempt(Runnable step) {
    try {
      step.run();
    } catch (Throwable e) { // Also an Error, and a checked exception that Scala did not declare.
      LOG.debug("The run failed", e);
      failure = failure == null ? e : failure;
    }
  }
}
