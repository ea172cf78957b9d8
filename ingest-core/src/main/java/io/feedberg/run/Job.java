package io.feedberg.run;

import io.feedberg.config.Causes;
import io.feedberg.maintenance.TableMaintenance;
import io.feedberg.merge.MergeResult;
import io.feedberg.poll.FeedState;
import io.feedberg.poll.PollResult;
import io.feedberg.storage.Background;
import io.feedberg.table.IngestTables;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A run under way: what its engine needs, and where the engine reports. */
public final class Job implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Job.class);

  private final RunRequest request;
  private final Tables tables;
  private final Ledger ledger;
  private @Nullable Throwable failure;

  Job(RunRequest request) {
    this.request = request;
    tables = new Tables(request);
    ledger = new Ledger(request, tables);
  }

  /** The feeds' state and the record follow the entries, so that they claim only what is done. */
  RunRecord runOn(Engine engine) {
    attempt(() -> engine.run(this));
    Tables.Open open = attemptTo(tables::await).orElse(null);
    if (open == null || request.dryRun()) {
      return ledger.record(engine.name(), open == null ? null : open.start(), failure);
    }
    CompletableFuture<?> state = saveState(open);
    RunRecord record = log(engine, open);
    attempt(() -> Background.await(state));
    if (failure == null) {
      keepUp(open);
    } else if (record.error() == null) {
      return log(engine, open);
    }
    return record;
  }

  private CompletableFuture<?> saveState(Tables.Open open) {
    Reckoning reckoning =
        failure != null
            ? open.reckoning()
            : attemptTo(() -> open.reckoning().after(request.runId(), open.entries()))
                .orElse(open.reckoning());
    FeedTable feeds = new FeedTable(open.lake());
    return Background.start(
        "feedberg-state",
        () -> {
          feeds.write(ledger.statuses(open.history()), reckoning);
          return feeds;
        });
  }

  /**
   * Writes the run's record, in place of any earlier one. What it returns has any failure of that
   * too.
   */
  private RunRecord log(Engine engine, Tables.Open open) {
    RunRecord record = ledger.record(engine.name(), open.start(), failure);
    attempt(() -> new RunLog(open.lake()).write(List.of(record), open.entries()));
    return failure == null ? record : ledger.record(engine.name(), open.start(), failure);
  }

  private void attempt(Runnable step) {
    attemptTo(
        () -> {
          step.run();
          return step;
        });
  }

  /** Whatever goes wrong, the later steps still get their turn, so that the run is recorded. */
  private <T> Optional<T> attemptTo(Supplier<T> step) {
    try {
      return Optional.of(step.get());
    } catch (RuntimeException | OutOfMemoryError | LinkageError e) {
      LOG.debug("The run failed", e);
      failure = failure == null ? e : failure;
      return Optional.empty();
    }
  }

  /** The run has succeeded by now, and the next one will try again. */
  private void keepUp(Tables.Open open) {
    List<Table> written = new ArrayList<>(open.lake().opened());
    if (!ledger.changedTheTable()) {
      written.remove(open.entries());
    }
    for (Table table : written) {
      try {
        if (!request.stop().isRequested()) {
          new TableMaintenance(table, request.runId(), request.clock().instant()).doWhatIsDue();
        }
      } catch (RuntimeException e) {
        LOG.warn(
            "Upkeep of {} has to wait: {}",
            IngestTables.nameOf(table),
            request.secrets().redact(Causes.oneLine(e)));
      }
    }
  }

  public RunRequest request() {
    return request;
  }

  /** What the last polls left of a feed. It waits for the catalog, and throws if that fails. */
  public FeedState state(String feed) {
    return tables.state(feed);
  }

  /** The same for every known feed. */
  public Map<String, FeedState> states() {
    return tables.states();
  }

  /** The entries table. In a dry run with no table yet, it is an empty one in memory. */
  public Table entries() {
    return tables.await().entries();
  }

  public void merged(MergeResult merged) {
    ledger.add(merged);
  }

  public void reject(Iterator<RejectTable.Rejected> rejects) {
    Iterator<RejectTable.Rejected> counted =
        new Iterator<>() {
          @Override
          public boolean hasNext() {
            return rejects.hasNext();
          }

          @Override
          public RejectTable.Rejected next() {
            RejectTable.Rejected reject = rejects.next();
            ledger.add(reject);
            return reject;
          }
        };
    if (request.dryRun()) {
      rejects.forEachRemaining(ledger::add);
    } else {
      new RejectTable(tables.await().lake()).write(counted);
    }
  }

  /** Ends a feed whose entries are all committed. */
  public void settle(PollResult polled) {
    ledger.settle(polled);
  }

  @Override
  public void close() {
    tables.close();
  }
}
