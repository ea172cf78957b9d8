package io.feedberg.table;

import io.feedberg.storage.RowFiles;
import io.feedberg.storage.Scans;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expressions;

/** Looks at one feed's rows. */
public final class FeedRows {
  private FeedRows() {}

  /** The files that may hold some. */
  public static List<FileScanTask> files(Table table, String feed) {
    return Scans.files(table, Expressions.equal(new Columns(table).name(Column.FEED), feed));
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
}
