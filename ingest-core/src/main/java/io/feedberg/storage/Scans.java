package io.feedberg.storage;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableScan;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;

/** Finds the files that may hold some rows. */
public final class Scans {
  /** Iceberg stops pruning on an IN with more values than this. */
  private static final int LONGEST_IN = 200;

  private Scans() {}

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
}
