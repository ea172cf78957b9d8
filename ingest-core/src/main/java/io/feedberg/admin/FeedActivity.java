package io.feedberg.admin;

import io.feedberg.merge.index.KeyIndex;
import io.feedberg.storage.Parallel;
import io.feedberg.storage.RowFiles;
import io.feedberg.storage.Scans;
import io.feedberg.table.Column;
import io.feedberg.table.Columns;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.util.PropertyUtil;

/** How many entries a feed has in the table, and how many it published on each recent day. */
public final class FeedActivity {
  public static final int DAYS = 14;

  private long entries;
  private final long[] recent = new long[DAYS];

  /**
   * By feed. Where the key index accounts for every row under the known names, only the recent
   * days' files are opened.
   */
  public static Map<String, FeedActivity> of(Table table, Set<String> known, LocalDate today) {
    Map<String, Long> counts = KeyIndex.rowsByFeed(table, known);
    Map<String, String> summary =
        table.currentSnapshot() == null ? Map.of() : table.currentSnapshot().summary();
    long total =
        PropertyUtil.propertyAsLong(summary, SnapshotSummary.TOTAL_RECORDS_PROP, 0)
            - PropertyUtil.propertyAsLong(summary, SnapshotSummary.TOTAL_POS_DELETES_PROP, 0);
    if (total == 0 || counts.values().stream().mapToLong(Long::longValue).sum() != total) {
      return scan(table, Expressions.alwaysTrue(), today);
    }
    long since = TimeUnit.DAYS.toMicros(today.toEpochDay() - DAYS);
    Map<String, FeedActivity> feeds =
        scan(
            table,
            Expressions.greaterThanOrEqual(new Columns(table).name(Column.PUBLISHED), since),
            today);
    counts.forEach(
        (feed, count) -> feeds.computeIfAbsent(feed, absent -> new FeedActivity()).entries = count);
    return feeds;
  }

  private static Map<String, FeedActivity> scan(Table table, Expression filter, LocalDate today) {
    Map<String, FeedActivity> feeds = new ConcurrentHashMap<>();
    Schema projection = new Columns(table).select(Column.FEED, Column.PUBLISHED);
    RowFiles files = RowFiles.of(table);
    Parallel.forEach(
        Scans.files(table, filter),
        file ->
            files.forEach(
                file,
                projection,
                row -> {
                  long age =
                      row.get(1) instanceof OffsetDateTime time
                          ? today.toEpochDay() - time.toLocalDate().toEpochDay()
                          : -1;
                  feeds.computeIfAbsent((String) row.get(0), feed -> new FeedActivity()).add(age);
                }));
    return feeds;
  }

  private synchronized void add(long ageInDays) {
    entries++;
    if (ageInDays >= 0 && ageInDays < DAYS) {
      recent[DAYS - 1 - (int) ageInDays]++;
    }
  }

  public long entries() {
    return entries;
  }

  /** Oldest day first, and today last. */
  public List<Long> recent() {
    return Arrays.stream(recent).boxed().toList();
  }
}
