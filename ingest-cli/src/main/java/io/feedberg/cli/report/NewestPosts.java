package io.feedberg.cli.report;

import io.feedberg.storage.Parallel;
import io.feedberg.storage.RowFiles;
import io.feedberg.storage.Scans;
import io.feedberg.table.Column;
import io.feedberg.table.Columns;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BinaryOperator;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.util.DateTimeUtil;

/** Finds each feed's newest date. Older files are opened only for the feeds that still lack one. */
final class NewestPosts {
  private static final List<Integer> DAYS_BACK = List.of(3, 30, 365);

  private NewestPosts() {}

  /** A date in the future does not count, since it would keep a dead feed fresh. */
  static Map<String, Instant> of(Table table, Set<String> feeds, Instant now) {
    Columns columns = new Columns(table);
    String published = columns.name(Column.PUBLISHED);
    Schema projection = columns.select(Column.FEED, Column.PUBLISHED);
    RowFiles reader = RowFiles.of(table);
    Map<String, Instant> newest = new ConcurrentHashMap<>();
    Set<String> missing = new HashSet<>(feeds);
    Set<String> opened = new HashSet<>();
    List<Expression> periods = new ArrayList<>();
    DAYS_BACK.forEach(
        days ->
            periods.add(
                Expressions.greaterThanOrEqual(
                    published, DateTimeUtil.microsFromInstant(now.minus(Duration.ofDays(days))))));
    periods.add(Expressions.notNull(published));
    for (int step = 0; step < periods.size() && !missing.isEmpty(); step++) {
      Parallel.forEach(
          Scans.files(
                  table,
                  Expressions.and(
                      periods.get(step), Scans.among(columns.name(Column.FEED), missing)))
              .stream()
              .filter(file -> opened.add(file.file().location()))
              .toList(),
          file ->
              reader.forEach(
                  file,
                  projection,
                  row -> {
                    if (row.get(0) instanceof String feed
                        && feeds.contains(feed)
                        && row.get(1) instanceof OffsetDateTime time
                        && !time.toInstant().isAfter(now)) {
                      newest.merge(
                          feed, time.toInstant(), BinaryOperator.maxBy(Comparator.naturalOrder()));
                    }
                  }));
      // A file may also hold older rows, and a newer one of their feed may be in an unopened file.
      Instant covered =
          step < DAYS_BACK.size() ? now.minus(Duration.ofDays(DAYS_BACK.get(step))) : Instant.MIN;
      missing.removeIf(feed -> newest.getOrDefault(feed, Instant.MIN).isAfter(covered));
    }
    return newest;
  }
}
