package io.feedberg.run;

import io.feedberg.config.ConfigException;
import io.feedberg.merge.Merged;
import io.feedberg.storage.Draft;
import io.feedberg.storage.Parallel;
import io.feedberg.storage.Rewrite;
import io.feedberg.storage.RowFiles;
import io.feedberg.storage.Scans;
import io.feedberg.table.Column;
import io.feedberg.table.Columns;
import io.feedberg.table.CommitSummary;
import io.feedberg.table.Lake;
import io.feedberg.table.SchemaEvolution;
import io.feedberg.table.SchemaHistory;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expressions;

/** Renames a column or a feed. Each rename is one commit, and a row in the run log. */
public final class Renames {
  private final Lake lake;
  private final Clock clock;

  public Renames(Lake lake, Clock clock) {
    this.lake = lake;
    this.clock = clock;
  }

  public RunRecord column(String from, String to) {
    return run(
        List.of("schema", "rename", from, to),
        (draft, runId) -> {
          SchemaEvolution.rename(draft, from, to, runId);
          return 0;
        });
  }

  /** Moves a feed's rows to a new name. The record counts them as updated. */
  public RunRecord feed(String from, String to) {
    if (to.isBlank() || to.equals(from)) {
      throw new ConfigException("the feed needs a new name");
    }
    RunRecord record =
        run(
            List.of("feeds", "rename", from, to),
            (draft, runId) -> moveRows(draft, from, to, runId));
    FeedTable feeds = new FeedTable(lake);
    FeedStatus status = feeds.read().get(from);
    if (status != null) {
      feeds.rename(status, to);
    }
    return record;
  }

  private interface Rename {
    /** Returns how many rows it changed. */
    long apply(Draft draft, String runId);
  }

  private RunRecord run(List<String> arguments, Rename rename) {
    Instant start = clock.instant();
    String runId = RunIds.at(start);
    Table entries = lake.existingEntries();
    RunRecord record =
        Draft.commit(
            entries,
            draft -> {
              Merged.Position before = Merged.Position.of(draft.table());
              long rows = rename.apply(draft, runId);
              Merged.Position after = Merged.Position.of(draft.table());
              return new RunRecord(
                  runId,
                  RunRecord.Status.OK,
                  null,
                  start,
                  clock.instant(),
                  CommitSummary.RENAME,
                  arguments,
                  0,
                  rows,
                  0,
                  0,
                  0,
                  0,
                  0,
                  before.schemaId(),
                  after.schemaId(),
                  SchemaHistory.diff(draft.table(), before.schemaId(), after.schemaId()),
                  List.of(),
                  before.snapshotId(),
                  after.snapshotId(),
                  List.of());
            });
    new RunLog(lake).write(List.of(record), entries);
    return record;
  }

  private static long moveRows(Draft draft, String from, String to, String runId) {
    Table table = draft.table();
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
    Rewrite rewrite = new Rewrite(draft);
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
    rewrite.overwrite(
        new CommitSummary(runId, CommitSummary.RENAME, schemaId, schemaId, 0, moved.get())
            .toProperties());
    return moved.get();
  }

  private static void forEachId(Table table, String feed, BiConsumer<FileScanTask, String> action) {
    Columns columns = new Columns(table);
    RowFiles files = RowFiles.of(table);
    Parallel.forEach(
        Scans.files(table, Expressions.equal(columns.name(Column.FEED), feed)),
        file ->
            files.forEach(
                file,
                columns.select(Column.FEED, Column.ID),
                row -> {
                  if (feed.equals(row.get(0))) {
                    action.accept(file, (String) row.get(1));
                  }
                }));
  }
}
