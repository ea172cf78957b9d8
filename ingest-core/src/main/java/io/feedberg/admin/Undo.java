package io.feedberg.admin;

import io.feedberg.catalog.TableException;
import io.feedberg.changelog.ChangeLog;
import io.feedberg.changelog.ChangeReader;
import io.feedberg.changelog.ChangeWriter;
import io.feedberg.changelog.LoggedChange;
import io.feedberg.config.ConfigException;
import io.feedberg.config.Feed;
import io.feedberg.merge.Counts;
import io.feedberg.run.RunRecord;
import io.feedberg.state.CacheEpoch;
import io.feedberg.state.DeliveryLog;
import io.feedberg.storage.Scans;
import io.feedberg.storage.SnapshotWriter;
import io.feedberg.storage.StrictTransaction;
import io.feedberg.table.CommitSummary;
import io.feedberg.table.IngestTables;
import io.feedberg.table.RowKey;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.jspecify.annotations.Nullable;

/** Puts back what one run changed in one table, from the change log. */
public final class Undo {
  private static final long HEAP_PER_CHANGE = 2_048;
  private static final int KEPT_LISTED = 1_000;

  private final IngestTables tables;
  private final Clock clock;
  private final RunRecord run;
  private final @Nullable String feed;
  private final Function<String, Feed> feeds;

  /**
   * What an undo does.
   *
   * @param deliveries how many are not loaded again
   * @param kept how many rows stay, since they were changed again
   * @param firstKept the first of those
   * @param record null until it is done
   */
  public record Outcome(
      Counts counts,
      long deliveries,
      long kept,
      List<RowKey> firstKept,
      @Nullable RunRecord record) {
    public boolean isEmpty() {
      return counts.changed() + deliveries == 0;
    }
  }

  /**
   * Prepares it.
   *
   * @param run as this table's log has it
   * @param feed the one feed to put back, or null for all
   * @param feeds each feed's settings by its name, for the values of a column that has been retyped
   */
  public Undo(
      IngestTables tables,
      Clock clock,
      RunRecord run,
      @Nullable String feed,
      Function<String, Feed> feeds) {
    if (List.of(CommitSummary.RENAME, CommitSummary.RETYPE, CommitSummary.ERASE)
        .contains(run.engine())) {
      throw new ConfigException(
          "run "
              + run.runId()
              + " is no ingest, and cannot be undone"
              + (run.engine().equals(CommitSummary.RENAME) ? "; rename it back" : ""));
    }
    this.tables = tables;
    this.clock = clock;
    this.run = run;
    this.feed = feed;
    this.feeds = feeds;
  }

  public Outcome dryRun() {
    return attempt(new StrictTransaction(tables.existingEntries()), null);
  }

  public Outcome commit() {
    AdminRun admin =
        new AdminRun(
            tables,
            clock,
            CommitSummary.UNDO,
            feed == null
                ? List.of("undo", run.runId())
                : List.of("undo", run.runId(), "--feed", feed));
    AtomicReference<Outcome> last = new AtomicReference<>();
    RunRecord record =
        admin.commit(
            transaction -> {
              Outcome outcome = attempt(transaction, admin);
              last.set(outcome);
              return outcome.counts;
            });
    Outcome done = Objects.requireNonNull(last.get());
    return new Outcome(done.counts, done.deliveries, done.kept, done.firstKept, record);
  }

  /** Writes only for a run. Each part of a large undo is a snapshot of the one commit. */
  private Outcome attempt(StrictTransaction transaction, @Nullable AdminRun admin) {
    Table table = transaction.table();
    ChangeLog changeLog = new ChangeLog(tables);
    changeLog.rows().find().ifPresent(Table::refresh);
    ChangeReader log = new ChangeReader(table, changeLog);
    PastRows past = new PastRows(table, log, feeds);
    Expression ofRun =
        Expressions.and(
            Expressions.equal(LoggedChange.RUN_ID, run.runId()),
            feed == null ? Expressions.alwaysTrue() : Expressions.equal("feed", feed));
    int parts =
        (int)
            (1
                + requireLogged(log, ofRun)
                    * (HEAP_PER_CHANGE + 8 * Scans.bytesPerRow(table))
                    / Runtime.getRuntime().maxMemory());
    DeliveryLog deliveries = DeliveryLog.read(table);
    long undone = deliveries.undo(run.runId(), name -> feed == null || feed.equals(name));

    Counts total = Counts.NONE;
    long kept = 0;
    List<RowKey> firstKept = new ArrayList<>();
    ChangeWriter changes = admin == null ? null : admin.changeWriter(transaction, run.runId());
    for (int part = 0; part < parts; part++) {
      int own = part;
      UndoPlan plan =
          new UndoPlan(
              log,
              past,
              table,
              run.runId(),
              ofRun,
              key -> Math.floorMod(key.hashCode(), parts) == own);
      total = total.plus(plan.counts());
      kept += plan.kept().size();
      plan.kept().stream()
          .sorted(Comparator.comparing(RowKey::feed).thenComparing(RowKey::id))
          .limit(KEPT_LISTED - firstKept.size())
          .forEach(firstKept::add);
      if (admin != null && changes != null) {
        SnapshotWriter writer = new SnapshotWriter(transaction);
        plan.write(writer, admin.runId(), clock.instant(), changes);
        Map<String, String> summary = admin.summary(transaction, plan.counts());
        summary.putAll(part == parts - 1 ? DeliveryLog.newSummary(transaction) : Map.of());
        writer.overwrite(summary);
      }
    }
    if (changes != null) {
      deliveries.save(transaction);
      changes.save();
      CacheEpoch.extend(transaction);
    }
    return new Outcome(total, undone, kept, firstKept, null);
  }

  /**
   * Returns how many changes the run has logged. Erased rows may be missing, but not a whole feed.
   */
  private long requireLogged(ChangeReader log, Expression ofRun) {
    Map<String, Long> logged = new HashMap<>();
    log.scan(ofRun, change -> logged.merge(change.change().feed(), 1L, Long::sum));
    Stream<String> missing =
        run.feeds().isEmpty()
            ? Stream.of("it")
                .filter(all -> feed == null && logged.isEmpty() && run.counts().changed() > 0)
            : run.feeds().stream()
                .filter(
                    each ->
                        each.counts().changed() > 0
                            && (feed == null || feed.equals(each.name()))
                            && !logged.containsKey(each.name()))
                .map(RunRecord.FeedOutcome::name);
    missing
        .findAny()
        .ifPresent(
            name -> {
              throw new TableException(
                  "cannot undo run "
                      + run.runId()
                      + ": the change log lacks what "
                      + name
                      + " changed. That is past `keep_changes`, was erased, or was loaded with `changes: false` or by an earlier version");
            });
    return logged.values().stream().mapToLong(Long::longValue).sum();
  }
}
