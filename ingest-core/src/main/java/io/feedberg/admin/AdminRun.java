package io.feedberg.admin;

import io.feedberg.changelog.ChangeLog;
import io.feedberg.changelog.ChangeWriter;
import io.feedberg.merge.Counts;
import io.feedberg.merge.MergeResult;
import io.feedberg.run.RunRecord;
import io.feedberg.runlog.RunLog;
import io.feedberg.state.Adoption;
import io.feedberg.state.FeedStateTable;
import io.feedberg.storage.StrictTransaction;
import io.feedberg.table.CommitSummary;
import io.feedberg.table.IngestTables;
import io.feedberg.table.RetypeRollback;
import io.feedberg.table.RunIds;
import io.feedberg.table.SchemaHistory;
import java.time.Clock;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;

/** One commit to the entries table that reads no feed. It is a run of its own in the run log. */
final class AdminRun {
  private final IngestTables tables;
  private final Clock clock;
  private final String engine;
  private final List<String> arguments;
  private final Instant start;
  private final String runId;

  /**
   * Prepares it.
   *
   * @param engine what the log shows in place of one, such as {@link CommitSummary#RENAME}
   */
  AdminRun(IngestTables tables, Clock clock, String engine, List<String> arguments) {
    this.tables = tables;
    this.clock = clock;
    this.engine = engine;
    this.arguments = arguments;
    start = clock.instant();
    runId = RunIds.at(start);
  }

  String runId() {
    return runId;
  }

  /** For a snapshot that the change adds. */
  Map<String, String> summary(StrictTransaction transaction, Counts counts) {
    return new HashMap<>(
        new CommitSummary(
                runId,
                engine,
                transaction.base().currentSchemaId(),
                transaction.table().schema().schemaId(),
                counts.inserted(),
                counts.updated(),
                counts.deleted())
            .toProperties());
  }

  ChangeWriter changeWriter(StrictTransaction transaction, @Nullable String undoes) {
    return new ChangeLog(tables).writer(transaction, runId, clock.instant(), undoes);
  }

  /** Plans the change, again if another writer comes between, and logs it. */
  RunRecord commit(Function<StrictTransaction, Counts> change) {
    Table entries = tables.existingEntries();
    Adoption.upgrade(entries, new FeedStateTable(tables).read(), List.of());
    RunRecord record =
        StrictTransaction.commit(entries, transaction -> record(transaction, change));
    new ChangeLog(tables).append(entries);
    new RunLog(tables).write(List.of(record), entries);
    return record;
  }

  private RunRecord record(
      StrictTransaction transaction, Function<StrictTransaction, Counts> change) {
    MergeResult.Position before = MergeResult.Position.of(transaction.table());
    RetypeRollback.restoreColumns(transaction);
    Counts counts = change.apply(transaction);
    MergeResult.Position after = MergeResult.Position.of(transaction.table());
    return RunRecord.withoutFeeds(
        runId,
        RunRecord.Status.OK,
        start,
        clock.instant(),
        engine,
        arguments,
        counts,
        SchemaHistory.diff(transaction.table(), before.schemaId(), after.schemaId()),
        before,
        after);
  }
}
