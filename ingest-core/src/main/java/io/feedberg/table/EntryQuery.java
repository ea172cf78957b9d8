package io.feedberg.table;

import io.feedberg.config.Window;
import io.feedberg.storage.RowFiles;
import io.feedberg.storage.Scans;
import io.feedberg.storage.Snapshots;
import java.nio.ByteBuffer;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableScan;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.DateTimeUtil;
import org.jspecify.annotations.Nullable;

/**
 * Reads entries newest first, and undated ones last. It opens only as many files as it takes.
 *
 * @param schema the table's schema at that snapshot
 * @param feed the one feed to show, or null for all
 * @param search the words that a row must have, or null for none
 */
public record EntryQuery(
    Table table,
    long snapshotId,
    Schema schema,
    @Nullable String feed,
    Window window,
    @Nullable String search,
    long limit) {

  public void forEach(Consumer<Record> action) {
    if (snapshotId == Snapshots.NONE) {
      return;
    }
    Columns columns = new Columns(table, schema);
    int published = columns.position(Column.PUBLISHED);
    int publishedId = columns.at(published).fieldId();
    List<FileScanTask> files = new ArrayList<>(Scans.files(scan()));
    files.sort(
        Comparator.comparingLong((FileScanTask file) -> newest(file.file(), publishedId))
            .reversed());

    Ranking ranking = new Ranking(published, action);
    Predicate<Record> hasWords = search == null ? row -> true : new WordSearch(columns, search);
    RowFiles reader = RowFiles.of(table);
    for (FileScanTask file : files) {
      long newest = newest(file.file(), publishedId);
      ranking.releaseFrom(newest);
      if (ranking.left == 0) {
        return;
      }
      reader.forEach(
          file,
          schema,
          row -> {
            OffsetDateTime time = (OffsetDateTime) row.get(published);
            if ((feed == null || feed.equals(row.get(columns.position(Column.FEED))))
                && window.keeps(time == null ? null : time.toInstant())
                && (time != null || window.isAll())
                && hasWords.test(row)) {
              ranking.add(row);
              ranking.releaseFrom(newest);
            }
          });
    }
    ranking.releaseFrom(Long.MIN_VALUE);
  }

  private TableScan scan() {
    TableScan scan = table.newScan();
    scan = snapshotId == Snapshots.currentId(table) ? scan : scan.useSnapshot(snapshotId);
    // A scan knows columns by the names in its own schema, which a rename may have changed.
    Columns scanned = new Columns(table, scan.schema());
    String published = scanned.name(Column.PUBLISHED);
    if (feed != null) {
      scan = scan.filter(Expressions.equal(scanned.name(Column.FEED), feed));
    }
    if (window.since() != null) {
      scan =
          scan.filter(
              Expressions.greaterThanOrEqual(
                  published, DateTimeUtil.microsFromInstant(window.since())));
    }
    if (window.until() != null) {
      scan =
          scan.filter(
              Expressions.lessThan(published, DateTimeUtil.microsFromInstant(window.until())));
    }
    return scan.includeColumnStats(List.of(published));
  }

  /** No row of the file is newer than this. */
  private static long newest(DataFile file, int publishedId) {
    ByteBuffer bound = file.upperBounds() == null ? null : file.upperBounds().get(publishedId);
    if (bound != null) {
      return Conversions.<Long>fromByteBuffer(Types.TimestampType.withZone(), bound);
    }
    boolean isUndated =
        file.nullValueCounts() != null
            && file.nullValueCounts().getOrDefault(publishedId, -1L) == file.recordCount();
    return isUndated ? Long.MIN_VALUE : Long.MAX_VALUE;
  }

  /** Holds rows back until no unread one can be newer, and holds no more than will be shown. */
  private final class Ranking {
    private record Ranked(long micros, long arrival, Record row) {}

    private final TreeSet<Ranked> waiting =
        new TreeSet<>(
            Comparator.comparingLong(Ranked::micros).reversed().thenComparingLong(Ranked::arrival));
    private final int published;
    private final Consumer<Record> action;
    private long arrivals;
    private long left = limit;

    Ranking(int published, Consumer<Record> action) {
      this.published = published;
      this.action = action;
    }

    void add(Record row) {
      long micros =
          row.get(published) instanceof OffsetDateTime time
              ? DateTimeUtil.microsFromTimestamptz(time)
              : Long.MIN_VALUE;
      waiting.add(new Ranked(micros, arrivals++, row));
      if (waiting.size() > left) {
        waiting.pollLast();
      }
    }

    void releaseFrom(long micros) {
      while (!waiting.isEmpty() && waiting.first().micros >= micros) {
        action.accept(waiting.first().row);
        waiting.pollFirst();
        left--;
      }
    }
  }
}
