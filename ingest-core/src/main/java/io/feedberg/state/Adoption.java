package io.feedberg.state;

import io.feedberg.config.Feed;
import io.feedberg.config.SettingsDigest;
import io.feedberg.storage.Parallel;
import io.feedberg.storage.RowFiles;
import io.feedberg.storage.Scans;
import io.feedberg.storage.StrictTransaction;
import io.feedberg.table.Column;
import io.feedberg.table.Columns;
import io.feedberg.table.EntriesLayout;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BinaryOperator;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expressions;

/**
 * Starts the delivery log of a table that has rows and no log: one of format 1, or one that another
 * tool made. The files that its feeds' state names count as applied, so none is replayed.
 */
public final class Adoption {
  private Adoption() {}

  /** Brings the table to the current format, unless it has it. */
  public static void upgrade(Table table, Map<String, FeedStatus> statuses, List<Feed> feeds) {
    if (!EntriesLayout.isCurrent(table)) {
      StrictTransaction.commit(
          table,
          transaction -> {
            if (!EntriesLayout.isCurrent(transaction.table())) {
              of(transaction.table(), statuses, feeds).saveAsFirst(transaction);
              EntriesLayout.upgrade(transaction);
            }
            return transaction;
          });
    }
  }

  /** The log that the table has, or would have once it is upgraded. */
  public static DeliveryLog preview(
      Table table, Map<String, FeedStatus> statuses, List<Feed> feeds) {
    return EntriesLayout.isCurrent(table) ? DeliveryLog.read(table) : of(table, statuses, feeds);
  }

  static DeliveryLog of(Table table, Map<String, FeedStatus> statuses, List<Feed> feeds) {
    Map<String, FeedLog> logs = new HashMap<>();
    lastChanges(table)
        .forEach(
            (feed, lastChange) -> {
              FeedStatus status = statuses.get(feed);
              logs.put(
                  feed, adopt(status == null ? FeedState.Seen.NOTHING : status.seen(), lastChange));
            });
    for (Feed feed : feeds) {
      FeedStatus status = statuses.get(feed.name());
      FeedLog log = logs.get(feed.name());
      if (status != null
          && log != null
          && status.seen().settings().equals(SettingsDigest.of(feed))) {
        log.key = KeySetting.of(feed).names();
      }
    }
    return new DeliveryLog(logs, null);
  }

  private static FeedLog adopt(FeedState.Seen seen, Instant lastChange) {
    List<FileHashes.Line> files = FileHashes.parse(seen.contents());
    FeedLog log = new FeedLog();
    log.keysKnownSince = lastChange;
    // Where the folder's files are on record, any other is new, however old it is.
    log.adopt(
        nameless(Arrival.Via.SOURCE, "", "", files.isEmpty() ? lastChange : Instant.EPOCH, seen));
    files.forEach(
        file ->
            log.adopt(
                nameless(Arrival.Via.FOLDER, file.name(), file.content(), Instant.EPOCH, seen)));
    boolean isOneRecordFile =
        files.isEmpty() && seen.contents().size() == 1 && seen.recent().isEmpty();
    if (isOneRecordFile) {
      log.adopt(nameless(Arrival.Via.SOURCE, "", seen.contents().get(0), Instant.EPOCH, seen));
    }
    return log;
  }

  private static Arrival nameless(
      Arrival.Via via, String nameDigest, String content, Instant modified, FeedState.Seen seen) {
    // Nothing is known of its last line, so it is no reason to distrust the next file's.
    return new Arrival(
        FileName.of(""),
        via,
        nameDigest,
        content,
        modified,
        Instant.EPOCH,
        seen.settings(),
        true,
        false,
        null);
  }

  /** When each feed last changed a row. */
  private static Map<String, Instant> lastChanges(Table table) {
    Map<String, Instant> times = new ConcurrentHashMap<>();
    Schema projection = new Columns(table).select(Column.FEED, Column._LAST_CHANGED);
    RowFiles files = RowFiles.of(table);
    Parallel.forEach(
        Scans.files(table, Expressions.alwaysTrue()),
        file ->
            files.forEach(
                file,
                projection,
                row ->
                    times.merge(
                        String.valueOf(row.get(0)),
                        row.get(1) instanceof OffsetDateTime time
                            ? time.toInstant()
                            : Instant.EPOCH,
                        BinaryOperator.maxBy(Comparator.naturalOrder()))));
    return times;
  }
}
