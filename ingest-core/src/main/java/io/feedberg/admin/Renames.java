package io.feedberg.admin;

import io.feedberg.config.ConfigException;
import io.feedberg.merge.Counts;
import io.feedberg.merge.MergeResult;
import io.feedberg.run.RunRecord;
import io.feedberg.runlog.RunIds;
import io.feedberg.runlog.RunLog;
import io.feedberg.state.Adoption;
import io.feedberg.state.DeliveryLog;
import io.feedberg.state.FeedStateTable;
import io.feedberg.state.FeedStatus;
import io.feedberg.storage.CopyOnWriteWriter;
import io.feedberg.storage.Parallel;
import io.feedberg.storage.RowFiles;
import io.feedberg.storage.StrictTransaction;
import io.feedberg.table.Column;
import io.feedberg.table.Columns;
import io.feedberg.table.CommitSummary;
import io.feedberg.table.FeedRows;
import io.feedberg.table.IngestTables;
import io.feedberg.table.SchemaEvolution;
import io.feedberg.table.SchemaHistory;
import java.time.Clock;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Table;

/** Renames a column or a feed. Each rename is one commit, and a row in the run log. */
public final class Renames {
  private final IngestTables tables;
  private final Clock clock;

  public Renames(IngestTables tables, Clock clock) {
    this.tables = tables;
    this.clock = clock;
  }

  public RunRecord column(String from, String to) {
    return run(
        List.of("schema", "rename", from, to),
        (transaction, runId) -> {
          SchemaEvolution.rename(transaction, from, to, runId);
          return 0;
        });
  }

  /** Moves a feed's rows to a new name. The record counts them as updated. */
  public RunRecord feed(String from, String to) {
    if (to.isBlank() || to.equals(from)) {
      throw new ConfigException("the feed needs a new name");
    }
    FeedStateTable feeds = new FeedStateTable(tables);
    Map<String, FeedStatus> statuses = feeds.read();
    Adoption.upgrade(tables.existingEntries(), statuses, List.of());
    RunRecord record =
        run(
            List.of("feeds", "rename", from, to),
            (transaction, runId) -> moveRows(transaction, from, to, runId));
    FeedStatus status = statuses.get(from);
    if (status != null) {
      feeds.rename(status, to);
    }
    return record;
  }

  private interface Rename {
    /** Returns how many rows it changed. */
    long apply(StrictTransaction transaction, String runId);
  }

  private RunRecord run(List<String> arguments, Rename rename) {
    Instant start = clock.instant();
    String runId = RunIds.at(start);
    Table entries = tables.existingEntries();
    RunRecord record =
        StrictTransaction.commit(
            entries,
            transaction -> {
              MergeResult.Position before = MergeResult.Position.of(transaction.table());
              long rows = rename.apply(transaction, runId);
              MergeResult.Position after = MergeResult.Position.of(transaction.table());
              return new RunRecord(
                  runId,
                  RunRecord.Status.OK,
                  null,
                  start,
                  clock.instant(),
                  CommitSummary.RENAME,
                  arguments,
                  new Counts(0, rows, 0, 0, 0, 0),
                  0,
                  0,
                  0,
                  0,
                  before.schemaId(),
                  after.schemaId(),
                  SchemaHistory.diff(transaction.table(), before.schemaId(), after.schemaId()),
                  List.of(),
                  before.snapshotId(),
                  after.snapshotId(),
                  List.of());
            });
    new RunLog(tables).write(List.of(record), entries);
    return record;
  }

  private long moveRows(StrictTransaction transaction, String from, String to, String runId) {
    Table table = transaction.table();
    Set<String> taken = ConcurrentHashMap.newKeySet();
    forEachId(table, to, (file, id) -> taken.add(id));
    Set<FileScanTask> files = ConcurrentHashMap.newKeySet();
    AtomicLong moved = new AtomicLong();
    forEachId(
        table,
        from,
        (file, id) -> {
          if (taken.contains(id)) {
            throw new ConfigException(
                "both "
                    + from
                    + " and "
                    + to
                    + " have the entry "
                    + id
                    + "; delete one feed's copies with SQL first");
          }
          files.add(file);
          moved.incrementAndGet();
        });
    if (files.isEmpty()) {
      throw new ConfigException(
          "the table has no entries of a feed named "
              + from
              + "; `feedberg feeds` lists the names");
    }
    int feed = new Columns(table).position(Column.FEED);
    CopyOnWriteWriter rewrite = new CopyOnWriteWriter(transaction);
    Parallel.forEach(
        files,
        file ->
            rewrite.write(
                rows ->
                    rewrite.remove(
                        file,
                        row -> {
                          if (from.equals(RowFiles.decode(row).get(feed))) {
                            row.set(feed, to);
                          }
                          rows.accept(row);
                        })));
    int schemaId = table.schema().schemaId();
    Map<String, String> summary = new HashMap<>(DeliveryLog.newSummary(transaction));
    summary.putAll(
        new CommitSummary(runId, CommitSummary.RENAME, schemaId, schemaId, 0, moved.get(), 0)
            .toProperties());
    DeliveryLog log = DeliveryLog.read(table);
    if (taken.isEmpty()) {
      log.rename(from, to);
    } else {
      log.join(from, to, clock.instant());
    }
    rewrite.overwrite(summary);
    log.save(transaction);
    return moved.get();
  }

  private static void forEachId(Table table, String feed, BiConsumer<FileScanTask, String> action) {
    Parallel.forEach(
        FeedRows.files(table, feed),
        file -> FeedRows.forEachId(table, file, feed, id -> action.accept(file, id)));
  }
}
