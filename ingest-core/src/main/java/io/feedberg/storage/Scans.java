package io.feedberg.storage;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.concurrent.TimeUnit;
import org.apache.iceberg.BaseFileScanTask;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionSpecParser;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableScan;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.ResidualEvaluator;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.util.PropertyUtil;
import org.jspecify.annotations.Nullable;

/** Finds the files that may hold some rows. */
public final class Scans {
  /** Iceberg stops pruning on an IN with more values than this. */
  private static final int LONGEST_IN = 200;

  /** Stands for the day of an undated row. */
  public static final int NO_DAY = Integer.MIN_VALUE;

  private Scans() {}

  /** In days since 1970, in UTC. */
  public static int day(@Nullable Instant time) {
    return time == null
        ? NO_DAY
        : (int) Math.floorDiv(time.getEpochSecond(), TimeUnit.DAYS.toSeconds(1));
  }

  /** The same for microseconds since 1970. */
  public static int day(long micros) {
    return (int) Math.floorDiv(micros, 86_400_000_000L);
  }

  /** For reading all of a file, also one that is not in the table. */
  public static FileScanTask task(Table table, DataFile file) {
    return new BaseFileScanTask(
        file,
        new DeleteFile[0],
        SchemaParser.toJson(table.schema()),
        PartitionSpecParser.toJson(table.specs().get(file.specId())),
        ResidualEvaluator.unpartitioned(Expressions.alwaysTrue()));
  }

  /** What a row takes in storage, on average. */
  public static long bytesPerRow(Table table) {
    Map<String, String> summary =
        table.currentSnapshot() == null ? Map.of() : table.currentSnapshot().summary();
    return PropertyUtil.propertyAsLong(summary, SnapshotSummary.TOTAL_FILE_SIZE_PROP, 0)
        / Math.max(1, PropertyUtil.propertyAsLong(summary, SnapshotSummary.TOTAL_RECORDS_PROP, 0));
  }

  public static List<FileScanTask> files(Table table, Expression filter) {
    return table.currentSnapshot() == null ? List.of() : files(table.newScan().filter(filter));
  }

  public static List<FileScanTask> files(TableScan scan) {
    try (CloseableIterable<FileScanTask> tasks =
        ManifestThreads.forPlanning(scan).ignoreResiduals().planFiles()) {
      List<FileScanTask> files = new ArrayList<>();
      tasks.forEach(files::add);
      return files;
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot list the files of " + scan.table().name(), e);
    }
  }

  /** A filter that keeps at least the rows with these values. */
  public static Expression among(String column, Collection<String> values) {
    return values.size() > LONGEST_IN ? Expressions.alwaysTrue() : Expressions.in(column, values);
  }

  /** Their disjunction, as a balanced tree, since Iceberg evaluates one by recursion. */
  public static Expression any(List<Expression> filters) {
    int half = filters.size() / 2;
    return switch (filters.size()) {
      case 0 -> Expressions.alwaysFalse();
      case 1 -> filters.get(0);
      default ->
          Expressions.or(any(filters.subList(0, half)), any(filters.subList(half, filters.size())));
    };
  }

  /** A filter on the column, not on the partition, so that it holds under any partition spec. */
  public static Expression during(String published, SortedSet<Integer> days) {
    List<Expression> ranges = new ArrayList<>();
    int start = 0;
    for (int day : days) {
      if (day == NO_DAY) {
        ranges.add(Expressions.isNull(published));
        continue;
      }
      start = days.contains(day - 1) ? start : day;
      if (!days.contains(day + 1)) {
        ranges.add(
            Expressions.and(
                Expressions.greaterThanOrEqual(published, micros(start)),
                Expressions.lessThan(published, micros(day + 1))));
      }
    }
    return any(ranges);
  }

  private static long micros(int day) {
    return TimeUnit.DAYS.toMicros(day);
  }
}
