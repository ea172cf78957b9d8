package io.feedberg.admin.copy;

import io.feedberg.catalog.TableException;
import io.feedberg.storage.Parallel;
import io.feedberg.storage.RowFiles;
import io.feedberg.storage.RowJson;
import io.feedberg.storage.Scans;
import io.feedberg.storage.SnapshotWriter;
import io.feedberg.storage.Snapshots;
import io.feedberg.storage.StrictTransaction;
import io.feedberg.table.IngestTables;
import java.time.temporal.Temporal;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.util.PropertyUtil;

/**
 * Copies a table's live rows in batches of files. Each batch is a snapshot whose summary says how
 * far the copy has come, with a checksum of all rows so far.
 *
 * @param adapt changes a row in place before it is written
 */
record RowCopy(Table source, Table target, Consumer<Record> adapt) {
  private static final int BATCH_FILES = 500;
  private static final long BATCH_BYTES = 256L << 20;
  private static final String FILES = "feedberg.copied-files";
  private static final String ROWS = "feedberg.copied-rows";
  private static final String CHECKSUM = "feedberg.copied-checksum";

  /** Whether the table's last commit was a batch. */
  static boolean canResume(Table target) {
    return summary(target).containsKey(FILES);
  }

  /** Copies the files that are left, and returns how many rows the target then has. */
  long run() {
    List<FileScanTask> files =
        Scans.files(source, Expressions.alwaysTrue()).stream()
            .sorted(
                Comparator.comparing((FileScanTask file) -> file.file().dataSequenceNumber())
                    .thenComparing(file -> file.file().location()))
            .toList();
    int start = PropertyUtil.propertyAsInt(summary(target), FILES, 0);
    while (start < files.size()) {
      int end = start;
      for (long bytes = 0;
          end < files.size() && end - start < BATCH_FILES && bytes < BATCH_BYTES;
          end++) {
        bytes += files.get(end).length();
      }
      commit(files.subList(start, end), start);
      start = end;
    }
    return Tally.of(summary(target)).rows.get();
  }

  private void commit(List<FileScanTask> batch, int start) {
    StrictTransaction.commit(
        target,
        transaction -> {
          Map<String, String> last = summary(transaction.table());
          if (PropertyUtil.propertyAsInt(last, FILES, 0) != start) {
            throw new TableException(
                "another process writes to "
                    + IngestTables.nameOf(target)
                    + " in the target; stop it, and copy again");
          }
          Tally tally = Tally.of(last);
          SnapshotWriter writer = new SnapshotWriter(transaction);
          Parallel.forEach(
              batch,
              file -> writer.write(out -> read(source, file, adapt.andThen(tally).andThen(out))));
          Map<String, String> summary = tally.toSummary(start + batch.size());
          if (writer.isEmpty()) {
            Snapshots.appendEmpty(transaction.table(), summary);
          } else {
            writer.overwrite(summary);
          }
          return summary;
        });
    target.refresh();
  }

  /** Reads the whole target, and compares it with what was read from the source. */
  boolean readsBack() {
    Tally stored = Tally.of(Map.of());
    Parallel.forEach(
        Scans.files(target, Expressions.alwaysTrue()), file -> read(target, file, stored));
    return stored.toSummary(0).equals(Tally.of(summary(target)).toSummary(0));
  }

  private static void read(Table table, FileScanTask file, Consumer<Record> action) {
    RowFiles.of(table).forEach(file, table.schema(), action);
  }

  private static Map<String, String> summary(Table table) {
    Snapshot snapshot = table.currentSnapshot();
    return snapshot == null ? Map.of() : snapshot.summary();
  }

  /** The checksum is a sum, so the order of the rows does not matter. */
  private record Tally(AtomicLong rows, AtomicLong checksum) implements Consumer<Record> {
    static Tally of(Map<String, String> summary) {
      return new Tally(
          new AtomicLong(PropertyUtil.propertyAsLong(summary, ROWS, 0)),
          new AtomicLong(PropertyUtil.propertyAsLong(summary, CHECKSUM, 0)));
    }

    @Override
    public void accept(Record row) {
      rows.incrementAndGet();
      long hash = 0;
      for (int position = 0; position < row.size(); position++) {
        Object value = row.get(position);
        boolean hashesByValue =
            value instanceof String || value instanceof Number || value instanceof Temporal;
        hash =
            (hash
                    + (value == null
                        ? 1L << Integer.SIZE
                        : (hashesByValue ? value : RowJson.cell(value)).hashCode()))
                * 0x9E3779B97F4A7C15L;
        hash ^= hash >>> Integer.SIZE;
      }
      checksum.addAndGet(hash);
    }

    Map<String, String> toSummary(int files) {
      return Map.of(
          FILES, String.valueOf(files), ROWS, rows.toString(), CHECKSUM, checksum.toString());
    }
  }
}
