package io.feedberg.changelog;

import io.feedberg.storage.ManifestThreads;
import io.feedberg.storage.Scans;
import io.feedberg.storage.StrictTransaction;
import io.feedberg.table.IngestTables;
import io.feedberg.table.RunIds;
import io.feedberg.table.SideTable;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.util.PropertyUtil;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The table of changes. Each is logged exactly once: its file is written first, the commit of the
 * entries names that file, and whichever run comes next appends it. The table gains only appends
 * and compactions, since Spark's streaming reader refuses any other snapshot.
 */
public final class ChangeLog {
  private static final Logger LOG = LoggerFactory.getLogger(ChangeLog.class);
  private static final String APPENDED = "feedberg.appended-through";
  private static final String DROPPED = "feedberg.dropped-through";
  private static final String KEPT_FOR = "feedberg.keep-changes-ms";

  private final SideTable<LoggedChange> rows;

  public ChangeLog(IngestTables tables) {
    // A stream that pauses must find its snapshot again.
    rows =
        new SideTable<>(
                tables,
                "_changes",
                LoggedChange.ROW,
                LoggedChange.CURSOR,
                logged -> String.valueOf(logged.cursor()))
            .keepingSnapshots(Duration.ofDays(7));
  }

  public SideTable<LoggedChange> rows() {
    return rows;
  }

  /** Starts on the changes of one commit to the entries table, in the schema that it has now. */
  public ChangeWriter writer(
      StrictTransaction entries, String runId, Instant now, @Nullable String undoes) {
    return new ChangeWriter(rows::table, entries, runId, now, undoes);
  }

  static long appendedThrough(Table changes) {
    return PropertyUtil.propertyAsLong(changes.properties(), APPENDED, 0);
  }

  /** Changes up to this cursor are no longer kept. */
  static long droppedThrough(Table changes) {
    return PropertyUtil.propertyAsLong(changes.properties(), DROPPED, 0);
  }

  static List<PendingFile> pending(Table entries, Table changes) {
    long appended = appendedThrough(changes);
    return PendingFile.of(entries).stream().filter(file -> file.last() > appended).toList();
  }

  /** Appends what the entries table has committed, by this run or by one that died. */
  public void append(Table entries) {
    if (PendingFile.of(entries).isEmpty() || pending(entries, rows.table()).isEmpty()) {
      return;
    }
    // The entries table stops naming a file once it is appended, so this must not be the older
    // view.
    rows.table().refresh();
    StrictTransaction.commit(
        rows.table(),
        transaction -> {
          Table changes = transaction.table();
          List<PendingFile> files = pending(entries, changes);
          if (!files.isEmpty()) {
            AppendFiles append = changes.newFastAppend();
            long expected = appendedThrough(changes) + 1;
            for (PendingFile file : files) {
              boolean exists =
                  file.location().startsWith(changes.location() + "/")
                      && changes.io().newInputFile(file.location()).exists();
              if (!exists || file.first() != expected) {
                LOG.warn(
                    "Changes have been deleted from {}, so earlier cursors no longer work",
                    IngestTables.nameOf(changes));
                transaction.setProperty(
                    DROPPED, String.valueOf(exists ? file.first() - 1 : file.last()));
              }
              if (exists) {
                append.appendFile(file.toDataFile(changes));
              }
              expected = file.last() + 1;
            }
            ManifestThreads.commit(changes, append);
            transaction.setProperty(APPENDED, String.valueOf(expected - 1));
          }
          return files;
        });
  }

  /** Stores how long changes are kept, so that maintenance knows it without the feeds file. */
  public void keepFor(Duration retention) {
    StrictTransaction.commit(
        rows.table(),
        transaction -> {
          transaction.setProperty(KEPT_FOR, String.valueOf(retention.toMillis()));
          return retention;
        });
  }

  /**
   * Drops the changes that are past their retention, as a compaction, which streams pass over.
   *
   * @param slack the share of the retention by which the oldest must be past it, to be worth a
   *     commit
   */
  public void expire(Instant now, double slack) {
    long keptMillis =
        rows.find()
            .map(changes -> PropertyUtil.propertyAsLong(changes.properties(), KEPT_FOR, -1))
            .orElse(-1L);
    if (keptMillis < 0
        || Scans.files(
                rows.table(), startedBefore(now.minusMillis((long) (keptMillis * (1 + slack)))))
            .isEmpty()) {
      return;
    }
    AtomicLong last = new AtomicLong();
    rows.scan(
        startedBefore(now.minusMillis(keptMillis)),
        logged -> last.accumulateAndGet(logged.cursor(), Math::max));
    StrictTransaction.commit(
        rows.table(),
        transaction -> {
          transaction.setProperty(
              DROPPED, String.valueOf(Math.max(last.get(), droppedThrough(transaction.table()))));
          return rows.drop(
              transaction,
              Expressions.lessThanOrEqual(LoggedChange.CURSOR, last.get()),
              logged -> true);
        });
  }

  private static Expression startedBefore(Instant time) {
    return Expressions.lessThan(LoggedChange.RUN_ID, RunIds.firstAt(time));
  }
}
