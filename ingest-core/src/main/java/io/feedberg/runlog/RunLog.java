package io.feedberg.runlog;

import io.feedberg.merge.Counts;
import io.feedberg.merge.MergeResult;
import io.feedberg.run.RunRecord;
import io.feedberg.storage.Scans;
import io.feedberg.storage.Snapshots;
import io.feedberg.storage.StrictTransaction;
import io.feedberg.table.CommitSummary;
import io.feedberg.table.IngestTables;
import io.feedberg.table.RunIds;
import io.feedberg.table.SchemaHistory;
import io.feedberg.table.SequenceMark;
import io.feedberg.table.SideTable;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;

/** The table with a row for every run. */
public final class RunLog {
  /** The entries table's snapshots up to here have their runs logged. */
  private static final SequenceMark LOGGED = new SequenceMark("feedberg.logged-through");

  private static final String RUN_ID = "run_id";

  private final SideTable<RunRecord> rows;

  public RunLog(IngestTables tables) {
    rows = new SideTable<>(tables, "_runs", RunRows.RUN, RUN_ID, RunRecord::runId);
  }

  public SideTable<RunRecord> rows() {
    return rows;
  }

  public boolean isMissing() {
    return rows.find().isEmpty();
  }

  /** The newest runs, newest first. It reads only the files that may hold them. */
  public List<RunRecord> latest(int limit) {
    Comparator<RunRecord> newestFirst = Comparator.comparing(RunRecord::startedAt).reversed();
    List<RunRecord> runs = new ArrayList<>();
    rows.find()
        .ifPresent(
            table -> {
              List<FileScanTask> files =
                  new ArrayList<>(Scans.files(table.newScan().includeColumnStats()));
              files.sort(
                  Comparator.comparing((FileScanTask file) -> lastRun(table, file)).reversed());
              for (FileScanTask file : files) {
                if (runs.size() >= limit
                    && lastRun(table, file)
                            .compareTo(RunIds.firstAt(runs.get(limit - 1).startedAt()))
                        < 0) {
                  break;
                }
                rows.read(table, List.of(file), Expressions.alwaysTrue(), runs::add);
                runs.sort(newestFirst);
              }
            });
    return runs.subList(0, Math.min(limit, runs.size()));
  }

  private static String lastRun(Table table, FileScanTask file) {
    Map<Integer, ByteBuffer> bounds = file.file().upperBounds();
    ByteBuffer bound =
        bounds == null ? null : bounds.get(table.schema().findField(RUN_ID).fieldId());
    return bound == null
        ? "~"
        : Conversions.fromByteBuffer(Types.StringType.get(), bound).toString();
  }

  /** The runs whose ID starts like this. */
  public List<RunRecord> find(String prefix) {
    List<RunRecord> runs = new ArrayList<>();
    rows.scan(Expressions.startsWith(RUN_ID, prefix), runs::add);
    return runs;
  }

  /** Removes these feeds' errors and notes on rejects from all runs, since they quote values. */
  public void dropQuotes(Set<String> feeds) {
    Predicate<RunRecord.FeedOutcome> quotes =
        each -> feeds.contains(each.name()) && (each.rejected() > 0 || each.error() != null);
    List<RunRecord> quoting = new ArrayList<>();
    forEach(
        run -> {
          List<RunRecord.FeedOutcome> cleared =
              run.feeds().stream()
                  .map(each -> quotes.test(each) ? each.withoutQuotes() : each)
                  .toList();
          if (!cleared.equals(run.feeds())) {
            quoting.add(run.withFeeds(cleared));
          }
        });
    rows.upsert(quoting, (fresh, stored) -> true);
  }

  /** The names that a feed has had before, each with the time until which it had it. */
  public Map<String, Instant> formerNames(String feed) {
    List<RunRecord> renames = new ArrayList<>();
    rows.scan(Expressions.equal("engine", CommitSummary.RENAME), renames::add);
    renames.sort(Comparator.comparing(RunRecord::finishedAt).reversed());
    Map<String, Instant> names = new HashMap<>();
    for (RunRecord run : renames) {
      List<String> words = run.arguments();
      if (words.size() == 4
          && words.get(0).equals("feeds")
          && (words.get(3).equals(feed) || names.containsKey(words.get(3)))) {
        names.putIfAbsent(words.get(2), run.finishedAt());
      }
    }
    return names;
  }

  /** Every run, in no order. */
  public void forEach(Consumer<RunRecord> action) {
    rows.scan(Expressions.alwaysTrue(), action);
  }

  /**
   * Logs these runs, and any other that has committed to the entries table without a record. If
   * that one is still alive, its own record will replace the one made here.
   */
  public void write(List<RunRecord> own, Table entries) {
    StrictTransaction.commit(
        rows.table(),
        transaction -> {
          List<RunRecord> records = new ArrayList<>();
          own.forEach(
              run ->
                  records.add(
                      run.withFeeds(
                          run.feeds().stream().filter(RunRecord.FeedOutcome::isNews).toList())));
          long loggedThrough = LOGGED.read(transaction.table(), entries.uuid());
          for (RunRecord recovered : recovered(entries, loggedThrough)) {
            records.removeIf(
                run -> run.runId().equals(recovered.runId()) && isTruer(recovered, run));
            records.add(recovered);
          }
          if (!records.isEmpty()) {
            rows.upsert(transaction, records, RunLog::isTruer);
            LOGGED.raise(
                transaction,
                entries.uuid(),
                Snapshots.lastSequence(Snapshots.after(entries, loggedThrough)));
          }
          return records;
        });
  }

  /** A run knows itself best, unless it never learnt that a commit had applied. */
  private static boolean isTruer(RunRecord fresh, RunRecord stored) {
    long surplus = fresh.counts().changed() - stored.counts().changed();
    return surplus > 0 || (surplus == 0 && fresh.status() != RunRecord.Status.RECOVERED);
  }

  private static List<RunRecord> recovered(Table entries, long loggedThrough) {
    Set<String> runs = new HashSet<>();
    Snapshots.after(entries, loggedThrough)
        .forEach(snapshot -> commitOf(snapshot).ifPresent(commit -> runs.add(commit.runId())));
    return runs.stream().map(run -> recover(entries, run)).toList();
  }

  private static Optional<CommitSummary> commitOf(Snapshot snapshot) {
    return CommitSummary.of(snapshot)
        .filter(commit -> !commit.engine().equals(CommitSummary.MAINTENANCE));
  }

  private static RunRecord recover(Table entries, String runId) {
    List<Snapshot> snapshots =
        Snapshots.after(entries, 0)
            .filter(
                snapshot ->
                    commitOf(snapshot).filter(commit -> commit.runId().equals(runId)).isPresent())
            .sorted(Comparator.comparingLong(Snapshot::sequenceNumber))
            .toList();
    List<CommitSummary> commits =
        snapshots.stream().flatMap(snapshot -> commitOf(snapshot).stream()).toList();
    Snapshot last = snapshots.get(snapshots.size() - 1);
    return RunRecord.withoutFeeds(
        runId,
        RunRecord.Status.RECOVERED,
        RunIds.start(runId),
        Instant.ofEpochMilli(last.timestampMillis()),
        commits.get(0).engine(),
        List.of(),
        Counts.sum(
            commits.stream()
                .map(
                    commit ->
                        new Counts(commit.inserted(), commit.updated(), commit.deleted(), 0, 0, 0))
                .toList()),
        SchemaHistory.of(entries).stream()
            .filter(version -> runId.equals(version.runId()))
            .flatMap(version -> version.changes().stream())
            .toList(),
        new MergeResult.Position(commits.get(0).schemaIdBefore(), snapshots.get(0).parentId()),
        new MergeResult.Position(
            commits.get(commits.size() - 1).schemaIdAfter(), last.snapshotId()));
  }
}
