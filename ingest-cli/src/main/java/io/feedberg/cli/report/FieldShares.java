package io.feedberg.cli.report;

import io.feedberg.cli.output.Words;
import io.feedberg.storage.Parallel;
import io.feedberg.storage.RowFiles;
import io.feedberg.storage.Scans;
import io.feedberg.table.Column;
import io.feedberg.table.Columns;
import io.feedberg.table.IngestTables;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;
import org.jspecify.annotations.Nullable;

/**
 * How many entries have a value in each column.
 *
 * @param subject a feed, or a table with too many feeds to show each
 * @param counted how many entries the shares are of
 */
record FieldShares(String subject, String counted, List<Fold<Share>> parts) {
  private static final long SAMPLE_ROWS = 200_000;
  private static final int MOST_FEEDS_APART = 6;

  /**
   * One column.
   *
   * @param percent of the entries of those feeds that fill it at all; 100 only if none lacks it
   * @param feeds how many those are, where the subject is a table
   */
  record Share(String column, String type, int percent, @Nullable String feeds) {
    String label() {
      return percent == 0 ? "<1%" : percent + "%";
    }
  }

  private static final class Tally {
    private final int[] filled;
    private long rows;

    Tally(int columns) {
      filled = new int[columns];
    }

    synchronized void add(Record row) {
      rows++;
      for (int position = 0; position < filled.length; position++) {
        Object value = row.get(position);
        filled[position] +=
            value == null || (value instanceof List<?> list && list.isEmpty()) ? 0 : 1;
      }
    }
  }

  static List<FieldShares> of(Table table) {
    Columns columns = new Columns(table);
    List<FileScanTask> all = Scans.files(table, Expressions.alwaysTrue());
    List<FileScanTask> sample = sample(all);
    Map<String, Tally> feeds = new ConcurrentHashMap<>();
    RowFiles reader = RowFiles.of(table);
    Parallel.forEach(
        sample,
        file ->
            reader.forEach(
                file,
                table.schema(),
                row ->
                    feeds
                        .computeIfAbsent(
                            String.valueOf(columns.get(row, Column.FEED)),
                            feed -> new Tally(table.schema().columns().size()))
                        .add(row)));
    String unit = sample.size() < all.size() ? " sampled" : "";
    if (feeds.size() > MOST_FEEDS_APART) {
      return List.of(of(IngestTables.nameOf(table), unit, columns, feeds.values()));
    }
    return new TreeMap<>(feeds)
        .entrySet().stream()
            .map(feed -> of(feed.getKey(), unit, columns, List.of(feed.getValue())))
            .toList();
  }

  private static FieldShares of(
      String subject, String unit, Columns columns, Collection<Tally> feeds) {
    record Found(Share share, int feeds) {}
    List<Found> found = new ArrayList<>();
    IntStream.range(0, columns.schema().columns().size())
        .filter(columns::holdsValues)
        .forEach(
            position -> {
              List<Tally> filling =
                  feeds.stream().filter(feed -> feed.filled[position] > 0).toList();
              if (!filling.isEmpty()) {
                long filled = filling.stream().mapToLong(feed -> feed.filled[position]).sum();
                found.add(
                    new Found(
                        new Share(
                            columns.at(position).name(),
                            Words.type(columns.at(position).type()),
                            (int) (100 * filled / rows(filling)),
                            feeds.size() > 1 ? Words.count(filling.size(), "feed") : null),
                        filling.size()));
              }
            });
    found.sort(Comparator.comparingInt(Found::feeds).reversed());
    long rows = rows(feeds);
    return new FieldShares(
        subject,
        Words.number(rows) + unit + (rows == 1 ? " entry" : " entries"),
        Fold.after(12, found.stream().map(Found::share).toList(), share -> "columns"));
  }

  private static long rows(Collection<Tally> feeds) {
    return feeds.stream().mapToLong(feed -> feed.rows).sum();
  }

  /** Whole files at random, and the same ones for the same table. */
  private static List<FileScanTask> sample(List<FileScanTask> all) {
    List<FileScanTask> files = new ArrayList<>(all);
    files.sort(Comparator.comparing(file -> file.file().location()));
    Collections.shuffle(files, new Random(0));
    int taken = 0;
    for (long rows = 0; taken < files.size() && rows < SAMPLE_ROWS; taken++) {
      rows += files.get(taken).file().recordCount();
    }
    return files.subList(0, taken);
  }
}
