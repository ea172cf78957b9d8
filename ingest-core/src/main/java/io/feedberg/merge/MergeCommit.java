package io.feedberg.merge;

import io.feedberg.state.CacheEpoch;
import io.feedberg.state.DeliveryLog;
import io.feedberg.state.StatementFiles;
import io.feedberg.storage.ManifestThreads;
import io.feedberg.storage.StrictTransaction;
import io.feedberg.table.Column;
import io.feedberg.table.Columns;
import io.feedberg.table.CommitSummary;
import io.feedberg.table.SchemaEvolution;
import io.feedberg.table.SchemaHistory;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.Table;
import org.apache.iceberg.exceptions.NotFoundException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The commit protocol of both engines. New columns, rows and the delivery log are staged in one
 * {@link StrictTransaction}. If another writer comes between, all is planned again.
 */
public final class MergeCommit {
  private static final Logger LOG = LoggerFactory.getLogger(MergeCommit.class);

  private final Batch batch;
  private final MergeOptions options;
  private final Function<Table, DeliveryLog> logs;
  private final Consumer<Iterator<Rejection>> rejects;
  private final Map<String, MergeResult.Refusal> refusals = new HashMap<>();

  /** Abandons an attempt, for another one without the feeds that it has refused. */
  private static final class FeedsRefused extends RuntimeException {}

  /**
   * Prepares the merge.
   *
   * @param rejects stores overridden records. That comes first, since a logged file is not read
   *     again.
   */
  public MergeCommit(
      Batch batch,
      MergeOptions options,
      Function<Table, DeliveryLog> logs,
      Consumer<Iterator<Rejection>> rejects) {
    this.batch = batch;
    this.options = options;
    this.logs = logs;
    this.rejects = rejects;
  }

  /** Commits, or in a dry run finds out what that would do. */
  public MergeResult into(Table table) {
    while (true) {
      try {
        return options.dryRun()
            ? attempt(new StrictTransaction(table))
            : StrictTransaction.commit(table, this::attempt);
      } catch (FeedsRefused e) {
        LOG.debug("Merging again, without {}", refusals.keySet());
      } catch (NotFoundException e) {
        if (!batch.canDoWithout(e)) {
          throw e;
        }
      }
    }
  }

  private MergeResult attempt(StrictTransaction transaction) {
    Table table = transaction.table();
    MergeResult.Position before = MergeResult.Position.of(table);
    Admission admission =
        new Admission(batch, refusals.keySet(), table, () -> logs.apply(table), options);
    refuse(admission.refusals(), false);
    refuse(SchemaEvolution.apply(transaction, needs(admission), options.runId()), true);

    Map<String, Counts> counts = new HashMap<>(admission.known());
    Map<String, StatementFiles> statements = new HashMap<>();
    admission
        .rankings()
        .forEach((feed, ranking) -> statements.put(feed, new StatementFiles(transaction, ranking)));
    MergeExecutor executor =
        admission.documents().isEmpty()
            ? null
            : batch.executor(transaction, admission.rules(new Columns(table)));
    Map<String, String> logSummary =
        admission.changedLog() ? DeliveryLog.newSummary(transaction) : Map.of();
    boolean namedLog = false;
    for (int part = 0; executor != null && part < executor.parts(); part++) {
      try (MergeExecutor.Plan plan = executor.plan(part)) {
        refuse(plan.refusals(), false);
        plan.counts().forEach((feed, more) -> counts.merge(feed, more, Counts::plus));
        if (options.dryRun()) {
          continue;
        }
        rejects.accept(plan.overridden());
        plan.forEachStatement(
            (feed, statement) -> Objects.requireNonNull(statements.get(feed)).add(statement));
        Counts total = Counts.sum(plan.counts().values());
        if (total.changed() > 0) {
          namedLog = part == executor.parts() - 1;
          plan.write(summary(before, table, total, namedLog ? logSummary : Map.of()));
        }
      }
    }
    refuse(admission.refusals(counts), false);

    if (!options.dryRun()) {
      if (admission.changedLog()) {
        if (!namedLog) {
          appendEmptySnapshot(table, summary(before, table, Counts.NONE, logSummary));
        }
        statements.values().forEach(StatementFiles::save);
        admission.log().save(transaction);
      }
      if (executor != null) {
        executor.finish();
      }
      CacheEpoch.extend(transaction);
    }
    Map<String, List<String>> notes = new HashMap<>();
    admission.rankings().forEach((feed, ranking) -> notes.put(feed, ranking.notes()));
    MergeResult.Position after = MergeResult.Position.of(table);
    return new MergeResult(
        counts,
        Map.copyOf(refusals),
        notes,
        SchemaHistory.diff(table, before.schemaId(), after.schemaId()),
        before,
        after);
  }

  private void refuse(Map<String, String> reasons, boolean brokeContract) {
    if (!reasons.isEmpty()) {
      reasons.forEach(
          (feed, reason) -> refusals.put(feed, new MergeResult.Refusal(reason, brokeContract)));
      throw new FeedsRefused();
    }
  }

  private static Map<String, SchemaEvolution.Needs> needs(Admission admission) {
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
   * A REST catalog checks only commits that add a snapshot, and only a snapshot can be rolled back.
   */
  private static void appendEmptySnapshot(Table table, Map<String, String> summary) {
    AppendFiles append = table.newFastAppend();
    summary.forEach(append::set);
    ManifestThreads.commit(table, append);
  }

  private Map<String, String> summary(
      MergeResult.Position before, Table table, Counts counts, Map<String, String> more) {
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
