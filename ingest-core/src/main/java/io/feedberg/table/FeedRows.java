package io.feedberg.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.feedberg.storage.Parallel;
import io.feedberg.storage.RowFiles;
import io.feedberg.storage.Scans;
import io.feedberg.storage.SnapshotWriter;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.StrictMetricsEvaluator;
import org.jspecify.annotations.Nullable;

/** Looks at one feed's rows. */
public final class FeedRows {
  private FeedRows() {}

  /** The files that may hold some. */
  public static List<FileScanTask> files(Table table, String feed) {
    return Scans.files(table, Expressions.equal(new Columns(table).name(Column.FEED), feed));
  }

  public static List<FileScanTask> files(Table table, Set<String> feeds) {
    return Scans.files(table, Scans.among(new Columns(table).name(Column.FEED), feeds));
  }

  /**
   * Rewrites each file that has a row with such a key, even one that a delete file hides.
   *
   * @param change gives each of those live rows its successor, or null; it runs on many threads
   * @return how many rows it was given
   */
  public static long rewrite(
      Table table,
      SnapshotWriter writer,
      Set<String> feeds,
      Predicate<RowKey> keys,
      Function<Record, @Nullable Record> change) {
    Columns columns = new Columns(table);
    RowFiles reader = RowFiles.of(table);
    AtomicLong changed = new AtomicLong();
    Parallel.forEach(
        files(table, feeds),
        file -> {
          AtomicBoolean found = new AtomicBoolean();
          reader.forEach(
              file.deletes().isEmpty() ? file : Scans.task(table, file.file()),
              columns.select(Column.FEED, Column.ID),
              row ->
                  found.compareAndSet(
                      false,
                      keys.test(
                          new RowKey(String.valueOf(row.get(0)), String.valueOf(row.get(1))))));
          if (found.get()) {
            writer.write(
                rows ->
                    writer.remove(
                        file,
                        row -> {
                          if (keys.test(RowKey.of(row, columns))) {
                            changed.incrementAndGet();
                            Optional.ofNullable(change.apply(row)).ifPresent(rows);
                          } else {
                            rows.accept(row);
                          }
                        }));
          }
        });
    return changed.get();
  }

  public static boolean exist(Table table, String feed) {
    AtomicBoolean found = new AtomicBoolean();
    return files(table, feed).stream()
        .anyMatch(
            file -> {
              forEachId(table, file, feed, id -> found.set(true));
              return found.get();
            });
  }

  public static void forEachId(
      Table table, FileScanTask file, String feed, Consumer<String> action) {
    RowFiles.of(table)
        .forEach(
            file,
            new Columns(table).select(Column.FEED, Column.ID),
            row -> {
              if (feed.equals(row.get(0))) {
                action.accept((String) row.get(1));
              }
            });
  }

  /** A file is read only if its bounds leave room for another feed, or it has deletes. */
  public static long count(Table table, String feed) {
    if (table.currentSnapshot() == null) {
      return 0;
    }
    Columns columns = new Columns(table);
    Expression ofFeed = Expressions.equal(columns.name(Column.FEED), feed);
    StrictMetricsEvaluator hasNoOther = new StrictMetricsEvaluator(table.schema(), ofFeed);
    RowFiles reader = RowFiles.of(table);
    byte[] name = feed.getBytes(UTF_8);
    return Parallel.map(
            Scans.files(
                table
                    .newScan()
                    .filter(ofFeed)
                    .includeColumnStats(List.of(columns.name(Column.FEED)))),
            file ->
                file.deletes().isEmpty() && hasNoOther.eval(file.file())
                    ? file.file().recordCount()
                    : reader
                        .positionsWhere(
                            file,
                            columns.select(Column.FEED),
                            (text, start, length) ->
                                Arrays.equals(name, 0, name.length, text, start, start + length))
                        .cardinality())
        .stream()
        .mapToLong(Long::longValue)
        .sum();
  }
}
