package io.feedberg.merge;

import io.feedberg.changelog.ChangeLog;
import io.feedberg.changelog.ChangeWriter;
import io.feedberg.config.FeedTables;
import io.feedberg.poll.PollResult;
import io.feedberg.state.CacheEpoch;
import io.feedberg.state.DeliveryLog;
import io.feedberg.state.StatementFiles;
import io.feedberg.storage.Background;
import io.feedberg.storage.Snapshots;
import io.feedberg.storage.StrictTransaction;
import io.feedberg.table.Column;
import io.feedberg.table.Columns;
import io.feedberg.table.CommitSummary;
import io.feedberg.table.LayoutEvolution;
import io.feedberg.table.RetypeRollback;
import io.feedberg.table.SchemaEvolution;
import io.feedberg.table.SchemaHistory;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.apache.iceberg.Table;
import org.apache.iceberg.exceptions.NotFoundException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The commit protocol of both engines. New columns, the layout, rows, the delivery log and the
 * names of the change log's new files are staged in one {@link StrictTransaction}. If another
 * writer comes between, or something is refused, all is planned again.
 */
public final class MergeCommit {
  private static final Logger LOG = LoggerFactory.getLogger(MergeCommit.class);
  private static final int SAMPLES = 10;

  private final Batch batch;
  private final MergeOptions options;
  private final Logs logs;
  private final Map<String, Map<String, Rejected>> rejected;
  private final Refusals refusals = new Refusals();

  /** What a merge reads and writes besides the rows. */
  public interface Logs {
    /** As of this version of the table. */
    DeliveryLog deliveries(Table entries);

    ChangeLog changes();

    /** Stores overridden records. That comes first, since a logged file is not read again. */
    void reject(Iterator<Rejection> overridden);
  }

  public MergeCommit(Batch batch, MergeOptions options, Logs logs) {
    this.batch = batch;
    this.options = options;
    this.logs = logs;
    this.rejected = Rejected.of(batch);
  }

  /** Commits, or in a dry run finds out what that would do. */
  public MergeResult into(Table table) {
    while (true) {
      try {
        return options.dryRun()
            ? new Attempt(new StrictTransaction(table)).run()
            : StrictTransaction.commit(table, transaction -> new Attempt(transaction).run());
      } catch (Refusals.Added e) {
        LOG.debug("Merging again, without what {} refused", refusals.reasons().keySet());
      } catch (NotFoundException e) {
        if (!batch.canDoWithout(e)) {
          throw e;
        }
      }
    }
  }

  private static boolean hasLayout(PollResult result) {
    return result.feed().table().partitionBy() != null || result.feed().table().sortBy() != null;
  }

  private final class Attempt {
    private final StrictTransaction transaction;
    private final Table table;
    private final MergeResult.Position before;
    private final Admission admission;
    private final Map<String, String> logSummary;
    private final Map<String, StatementFiles> statements = new HashMap<>();
    private final List<Effect.Sample> samples = new ArrayList<>();
    private boolean namedLog;

    Attempt(StrictTransaction transaction) {
      this.transaction = transaction;
      table = transaction.table();
      before = MergeResult.Position.of(table);
      RetypeRollback.restoreColumns(transaction);
      admission =
          new Admission(batch, refusals, rejected, table, () -> logs.deliveries(table), options);
      admission
          .rankings()
          .forEach(
              (feed, ranking) -> statements.put(feed, new StatementFiles(transaction, ranking)));
      logSummary = admission.changedLog() ? DeliveryLog.newSummary(transaction) : Map.of();
    }

    MergeResult run() {
      refusals.addFeeds(admission.tally().refusals(), MergeResult.Cause.SETTINGS);
      refusals.addFeeds(
          SchemaEvolution.apply(transaction, needs(), options.runId()), MergeResult.Cause.CONTRACT);
      evolveLayout();
      if (!admission.documents().isEmpty()) {
        mergeRows();
      }
      if (!options.dryRun()) {
        saveDeliveries();
        CacheEpoch.extend(transaction);
      }
      MergeResult.Position after = MergeResult.Position.of(table);
      return new MergeResult(
          admission.tally().byFeed(),
          refusals.reasons(),
          admission.notes(),
          admission.tally().drift(),
          samples,
          SchemaHistory.diff(table, before.schemaId(), after.schemaId()),
          before,
          after);
    }

    private Map<String, SchemaEvolution.Needs> needs() {
      Map<String, SchemaEvolution.Needs> needs = new TreeMap<>();
      admission
          .documents()
          .forEach(
              (feed, documents) -> {
                Set<Column> fixed = EnumSet.noneOf(Column.class);
                if (documents.stream().anyMatch(document -> document.delivery() != null)) {
                  fixed.add(Column._SOURCE);
                }
                if (documents.stream().anyMatch(SourceDocument::hasPosts)) {
                  fixed.addAll(Column.OF_POSTS);
                }
                needs.put(
                    feed,
                    new SchemaEvolution.Needs(
                        documents.stream()
                            .flatMap(document -> document.schema().fields().stream())
                            .distinct()
                            .toList(),
                        fixed));
              });
      return needs;
    }

    /**
     * A layout that names a column which is yet to come holds up only the feeds that ask for it.
     */
    private void evolveLayout() {
      LayoutEvolution.apply(transaction, FeedTables.layout(options.feeds()))
          .ifPresent(
              fault -> {
                Map<String, String> asking = new HashMap<>();
                batch.results().stream()
                    .filter(MergeCommit::hasLayout)
                    .filter(result -> admission.documents().containsKey(result.name()))
                    .forEach(result -> asking.put(result.name(), fault));
                refusals.addFeeds(asking, MergeResult.Cause.SETTINGS);
                batch.results().stream()
                    .filter(MergeCommit::hasLayout)
                    .limit(1)
                    .filter(result -> !refusals.has(result.name()))
                    .forEach(
                        result ->
                            admission
                                .notes()
                                .computeIfAbsent(result.name(), absent -> new ArrayList<>())
                                .add(fault));
              });
    }

    private void mergeRows() {
      MergeRules rules = admission.rules(new Columns(table));
      Map<String, Guards> guards = admission.guards();
      MergeExecutor executor = batch.executor(transaction, rules);
      ChangeWriter changes =
          logs.changes().writer(transaction, options.runId(), options.clock().instant(), null);
      for (boolean isLast = false; !isLast; ) {
        try (MergeExecutor.Plan plan = executor.next()) {
          isLast = executor.isDone();
          admission.tally().add(plan.tally());
          if (isLast) {
            admission.checkUnknownKeys();
          }
          refusals.addFeeds(admission.tally().refusals(), MergeResult.Cause.SETTINGS);
          if (isLast) {
            refusals.addBreaches(guards, admission.tally());
          }
          if (options.dryRun()) {
            samples.addAll(plan.samples(SAMPLES - samples.size()));
          } else {
            write(plan, changes, isLast ? logSummary : Map.of());
          }
        }
      }
      if (!options.dryRun()) {
        changes.save();
        executor.finish();
      }
    }

    private void write(MergeExecutor.Plan plan, ChangeWriter changes, Map<String, String> more) {
      logs.reject(plan.overridden());
      boolean changesRows = plan.tally().total().changed() > 0;
      Background.alongside(
          () -> {
            plan.forEachStatement(feed -> Objects.requireNonNull(statements.get(feed))::add);
            statements.values().forEach(StatementFiles::flush);
          },
          () -> {
            if (changesRows) {
              plan.write(summary(plan.tally().total(), more), changes);
            }
          });
      namedLog = changesRows && !more.isEmpty();
    }

    private void saveDeliveries() {
      if (admission.changedLog()) {
        if (!namedLog) {
          Snapshots.appendEmpty(table, summary(Counts.NONE, logSummary));
        }
        statements.values().forEach(StatementFiles::save);
        admission.log().save(transaction);
      }
    }

    private Map<String, String> summary(Counts counts, Map<String, String> more) {
      Map<String, String> summary = new HashMap<>(more);
      summary.putAll(
          new CommitSummary(
                  options.runId(),
                  options.engine(),
                  before.schemaId(),
                  table.schema().schemaId(),
                  counts.inserted(),
                  counts.updated(),
                  counts.deleted())
              .toProperties());
      return summary;
    }
  }
}
