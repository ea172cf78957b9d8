package io.feedberg.admin;

import io.feedberg.changelog.ChangeLog;
import io.feedberg.changelog.ChangeWriter;
import io.feedberg.changelog.RowChange;
import io.feedberg.config.ConfigException;
import io.feedberg.merge.Counts;
import io.feedberg.merge.ErasedKeys;
import io.feedberg.run.RunRecord;
import io.feedberg.state.DeliveryLog;
import io.feedberg.state.FeedStateTable;
import io.feedberg.state.FeedStatus;
import io.feedberg.storage.Parallel;
import io.feedberg.storage.SnapshotWriter;
import io.feedberg.storage.StrictTransaction;
import io.feedberg.table.Column;
import io.feedberg.table.Columns;
import io.feedberg.table.CommitSummary;
import io.feedberg.table.FeedRows;
import io.feedberg.table.IngestTables;
import io.feedberg.table.RowKey;
import io.feedberg.table.SchemaEvolution;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;

/** Renames a column or a feed. Each rename is one commit, and a row in the run log. */
public final class Renames {
  private final IngestTables tables;
  private final Clock clock;

  public Renames(IngestTables tables, Clock clock) {
    this.tables = tables;
    this.clock = clock;
  }

  public RunRecord column(String from, String to) {
    AdminRun run =
        new AdminRun(tables, clock, CommitSummary.RENAME, List.of("schema", "rename", from, to));
    return run.commit(
        transaction -> {
          SchemaEvolution.rename(transaction, from, to, run.runId());
          return Counts.NONE;
        });
  }

  /**
   * Moves a feed's rows and deliveries to a new name. The record counts the rows as updated. Since
   * their keys change, the change log has a delete and an insert for each.
   */
  public RunRecord feed(String from, String to) {
    if (to.isBlank() || to.equals(from)) {
      throw new ConfigException("the feed needs a new name");
    }
    AdminRun run =
        new AdminRun(tables, clock, CommitSummary.RENAME, List.of("feeds", "rename", from, to));
    RunRecord record = run.commit(transaction -> move(transaction, from, to, run));
    FeedStateTable feeds = new FeedStateTable(tables);
    FeedStatus status = feeds.read().get(from);
    if (status != null) {
      feeds.rename(status, to);
    }
    return record;
  }

  private Counts move(StrictTransaction transaction, String from, String to, AdminRun run) {
    Table table = transaction.table();
    Set<String> taken = ConcurrentHashMap.newKeySet();
    Parallel.forEach(
        FeedRows.files(table, to), file -> FeedRows.forEachId(table, file, to, taken::add));
    Columns columns = new Columns(table);
    ChangeWriter changes = run.changeWriter(transaction, null);
    boolean isLogged = new ChangeLog(tables).rows().find().isPresent();
    SnapshotWriter writer = new SnapshotWriter(transaction);
    long moved =
        FeedRows.rewrite(
            table,
            writer,
            Set.of(from),
            key -> key.feed().equals(from),
            row -> {
              String id = RowKey.of(row, columns).id();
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
              Record renamed = row.copy();
              columns.set(renamed, Column.FEED, to);
              if (isLogged) {
                changes.accept(RowChange.of(columns, row, null, null));
                changes.accept(RowChange.of(columns, null, renamed, null));
              }
              return renamed;
            });
    if (moved == 0) {
      throw new ConfigException(
          "the table has no entries of a feed named "
              + from
              + "; `feedberg feeds` lists the names");
    }
    DeliveryLog log = DeliveryLog.read(table);
    if (taken.isEmpty()) {
      log.rename(from, to);
    } else {
      log.join(from, to, clock.instant());
    }
    Counts counts = new Counts(0, moved, 0, 0, 0, 0);
    Map<String, String> summary = run.summary(transaction, counts);
    summary.putAll(DeliveryLog.newSummary(transaction));
    writer.overwrite(summary);
    log.save(transaction);
    changes.save();
    ErasedKeys.of(table, from).addTo(transaction, to);
    return counts;
  }
}
