package io.feedberg.admin;

import io.feedberg.alert.AlertTable;
import io.feedberg.catalog.TableException;
import io.feedberg.changelog.ChangeLog;
import io.feedberg.changelog.ChangeReader;
import io.feedberg.changelog.LoggedChange;
import io.feedberg.config.ConfigException;
import io.feedberg.maintenance.Purge;
import io.feedberg.merge.Counts;
import io.feedberg.merge.ErasedKeys;
import io.feedberg.merge.Rejection;
import io.feedberg.merge.RowIdentity;
import io.feedberg.merge.StoredRow;
import io.feedberg.merge.index.KeyIndex;
import io.feedberg.run.RunRecord;
import io.feedberg.runlog.RejectTable;
import io.feedberg.runlog.RunLog;
import io.feedberg.state.CacheEpoch;
import io.feedberg.state.FeedStateTable;
import io.feedberg.storage.Parallel;
import io.feedberg.storage.Scans;
import io.feedberg.storage.SnapshotWriter;
import io.feedberg.storage.Snapshots;
import io.feedberg.storage.StrictTransaction;
import io.feedberg.table.Columns;
import io.feedberg.table.CommitSummary;
import io.feedberg.table.FeedRows;
import io.feedberg.table.IngestTables;
import io.feedberg.table.SideTable;
import java.time.Clock;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.jspecify.annotations.Nullable;

/** Removes rows for good: from the entries, the change log, the rejects and all their files. */
public final class Erase {
  private final IngestTables tables;
  private final Clock clock;
  private final String feed;
  private final Set<String> ids;

  /** The change log and the rejects keep the name that the feed had at the time. */
  private final Map<String, Instant> namesUntil;

  private final ChangeLog changes;
  private final SideTable<RejectTable.Rejected> rejects;

  /**
   * What there is to erase.
   *
   * @param snapshots how many earlier snapshots of the entries table are given up
   * @param since the time of the oldest of them
   */
  public record Extent(
      long rows, long changes, long rejects, int snapshots, @Nullable Instant since) {}

  public Erase(IngestTables tables, Clock clock, String feed, Set<String> ids) {
    this.tables = tables;
    this.clock = clock;
    this.feed = feed;
    this.ids = ids;
    namesUntil = new HashMap<>(new RunLog(tables).formerNames(feed));
    namesUntil.put(feed, Instant.MAX);
    changes = new ChangeLog(tables);
    rejects = new RejectTable(tables).rows();
  }

  /**
   * Looks, and changes nothing.
   *
   * @throws ConfigException if no id is known, since a slip must not cost the table its history
   * @throws TableException if something would keep the files
   */
  public Extent dryRun() {
    Table entries = tables.existingEntries();
    requirePossible(entries);

    AtomicLong rows = new AtomicLong();
    AtomicLong logged = new AtomicLong();
    AtomicLong rejected = new AtomicLong();
    Parallel.forEach(
        FeedRows.files(entries, feed),
        file ->
            FeedRows.forEachId(
                entries, file, feed, id -> rows.addAndGet(ids.contains(id) ? 1 : 0)));
    new ChangeReader(entries, changes)
        .scan(ofFeed(), change -> logged.addAndGet(isErased(change) ? 1 : 0));
    rejects.scan(ofFeed(), reject -> rejected.addAndGet(isErased(reject) ? 1 : 0));
    List<Snapshot> snapshots = Snapshots.after(entries, -1).toList();
    ErasedKeys erased = ErasedKeys.of(entries, feed);
    if (rows.get() + logged.get() + rejected.get() == 0
        && ids.stream().noneMatch(erased::has)
        && snapshots.stream().noneMatch(snapshot -> holdsARow(entries, snapshot.snapshotId()))) {
      throw new ConfigException(
          feed + " has no row, logged change or reject with such an id, so nothing was erased");
    }
    return new Extent(
        rows.get(),
        logged.get(),
        rejected.get(),
        snapshots.size(),
        snapshots.stream()
            .map(snapshot -> Instant.ofEpochMilli(snapshot.timestampMillis()))
            .min(Comparator.naturalOrder())
            .orElse(null));
  }

  /** The run log, the feeds table and the alerts are among them, since errors quote values. */
  private List<Table> beside() {
    return Stream.of(
            changes.rows(),
            rejects,
            new RunLog(tables).rows(),
            new FeedStateTable(tables).rows(),
            new AlertTable(tables).rows())
        .flatMap(table -> table.find().stream())
        .toList();
  }

  private void requirePossible(Table entries) {
    Purge.requirePossible(entries, snapshot -> holdsARow(entries, snapshot));
    beside().forEach(table -> Purge.requirePossible(table, snapshot -> true));
  }

  /** A delete file hides a row, and leaves it in its data file. */
  private boolean holdsARow(Table entries, long snapshot) {
    AtomicBoolean found = new AtomicBoolean();
    Parallel.forEach(
        Scans.files(entries.newScan().useSnapshot(snapshot)),
        file ->
            FeedRows.forEachId(
                entries,
                Scans.task(entries, file.file()),
                feed,
                id -> found.compareAndSet(false, ids.contains(id))));
    return found.get();
  }

  /**
   * Erases. If it fails in between, doing it again completes it.
   *
   * @throws TableException if the store keeps a file
   */
  public RunRecord commit() {
    Table entries = tables.existingEntries();
    requirePossible(entries);
    List<Table> all = Stream.concat(Stream.of(entries), beside().stream()).toList();
    all.forEach(Purge::requireDeletes);
    List<Purge> purges = all.stream().map(Purge::new).toList();
    // An id may be personal too.
    AdminRun run =
        new AdminRun(
            tables,
            clock,
            CommitSummary.ERASE,
            List.of("erase", "--feed", feed, "(" + ids.size() + " ids)"));
    RunRecord record = run.commit(transaction -> removeRows(transaction, run));
    drop(changes.rows(), this::isErased);
    drop(rejects, this::isErased);
    new RunLog(tables).dropQuotes(namesUntil.keySet());
    new FeedStateTable(tables).replaceError(feed, RunRecord.ERASED);
    new AlertTable(tables).dropQuotes(namesUntil.keySet());

    List<String> kept = purges.stream().flatMap(purge -> purge.finish().stream()).toList();
    if (!kept.isEmpty()) {
      throw new TableException(
          "the rows are out of the tables, but the store did not delete %d files that may hold them, such as %s. This user may lack the right, or the catalog may have turned deletes off; mend that, and erase again"
              .formatted(kept.size(), kept.get(0)));
    }
    return record;
  }

  private Counts removeRows(StrictTransaction transaction, AdminRun run) {
    Table table = transaction.table();
    StoredRow.Projection keys = StoredRow.ofWholeRows(new Columns(table));
    Queue<RowIdentity> erased = new ConcurrentLinkedQueue<>();
    SnapshotWriter writer = new SnapshotWriter(transaction);
    FeedRows.rewrite(
        table,
        writer,
        Set.of(feed),
        key -> key.feed().equals(feed) && ids.contains(key.id()),
        row -> {
          erased.add(keys.read(row).identity());
          return null;
        });
    Counts counts = new Counts(0, 0, erased.size(), 0, 0, 0);
    writer.overwrite(run.summary(transaction, counts));
    ErasedKeys.of(ids, erased).addTo(transaction, feed);
    CacheEpoch.extend(transaction);
    // The snapshot that the index describes is about to go.
    KeyIndex.current(transaction, KeyIndex.Keeping.ON_STORAGE).save();
    return counts;
  }

  /**
   * It always adds a snapshot, so that a writer who read the rows before cannot commit them again.
   */
  private <T> void drop(SideTable<T> beside, Predicate<T> isErased) {
    beside
        .find()
        .ifPresent(
            table -> {
              table.refresh();
              StrictTransaction.commit(
                  table,
                  transaction -> {
                    Snapshots.appendEmpty(transaction.table(), Map.of());
                    return beside.drop(transaction, ofFeed(), isErased);
                  });
            });
  }

  private boolean isErased(LoggedChange logged) {
    return wasNamed(logged.change().feed(), logged.changedAt())
        && ids.contains(logged.change().id());
  }

  private boolean isErased(RejectTable.Rejected reject) {
    return wasNamed(reject.feed(), reject.rejectedAt())
        && Rejection.mayBeOf(reject.entryId(), reject.raw(), ids::contains);
  }

  private boolean wasNamed(String name, Instant time) {
    return !time.isAfter(namesUntil.getOrDefault(name, Instant.MIN));
  }

  private Expression ofFeed() {
    return Expressions.in("feed", namesUntil.keySet());
  }
}
