package io.feedberg.maintenance;

import io.feedberg.storage.Parallel;
import io.feedberg.storage.Scans;
import io.feedberg.storage.SnapshotWriter;
import io.feedberg.storage.StrictTransaction;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expressions;

/** Joins a partition's small files, or moves files into the table's present layout. */
record Compaction(List<List<FileScanTask>> groups) {

  /** How much to take on. */
  enum Effort {
    /**
     * Joins only files of like size, and only so many, to keep a poll short. Each row is then
     * rewritten a few times at most, and a partition has about the logarithm of its rows in files.
     */
    SMALL(4, 32, 64L << 20),
    FULL(2, Integer.MAX_VALUE, Long.MAX_VALUE);

    private final int leastFiles;
    private final int mostGroups;
    private final long mostBytes;

    Effort(int leastFiles, int mostGroups, long mostBytes) {
      this.leastFiles = leastFiles;
      this.mostGroups = mostGroups;
      this.mostBytes = mostBytes;
    }
  }

  /**
   * The files of an earlier partition spec or sort order. Neighbours go together, to end up joined.
   */
  static Compaction ofOldLayouts(Table table) {
    List<List<FileScanTask>> groups = new ArrayList<>();
    long bytes = Long.MAX_VALUE;
    for (FileScanTask file :
        Scans.files(table, Expressions.alwaysTrue()).stream()
            .filter(
                each ->
                    each.spec().specId() != table.spec().specId()
                        || (table.sortOrder().isSorted()
                            && !Objects.equals(
                                each.file().sortOrderId(), table.sortOrder().orderId())))
            .sorted(Comparator.comparing(each -> each.spec().partitionToPath(each.partition())))
            .toList()) {
      if (bytes >= SnapshotWriter.fileBytes(table) / 4) {
        groups.add(new ArrayList<>());
        bytes = 0;
      }
      groups.get(groups.size() - 1).add(file);
      bytes += file.length();
    }
    return new Compaction(groups);
  }

  static Compaction plan(Table table, Effort effort) {
    long smallBytes = SnapshotWriter.fileBytes(table) / 2;
    Map<String, List<FileScanTask>> partitions = new HashMap<>();
    for (FileScanTask file : Scans.files(table, Expressions.alwaysTrue())) {
      if ((file.length() < smallBytes && file.file().recordCount() < SnapshotWriter.FILE_ROWS / 2)
          || !file.deletes().isEmpty()) {
        String partition =
            file.spec().specId() + "/" + file.spec().partitionToPath(file.partition());
        partitions.computeIfAbsent(partition, absent -> new ArrayList<>()).add(file);
      }
    }
    List<List<FileScanTask>> groups = new ArrayList<>();
    long bytes = 0;
    for (List<FileScanTask> files :
        partitions.values().stream()
            .sorted(Comparator.comparingInt(files -> -files.size()))
            .toList()) {
      List<FileScanTask> group = effort == Effort.SMALL ? withoutTheLarge(files) : files;
      boolean shedsDeletes = effort == Effort.FULL && !group.get(0).deletes().isEmpty();
      if ((group.size() >= effort.leastFiles || shedsDeletes)
          && groups.size() < effort.mostGroups
          && bytes < effort.mostBytes) {
        groups.add(
            group.stream()
                .sorted(Comparator.comparing(file -> file.file().dataSequenceNumber()))
                .toList());
        bytes += group.stream().mapToLong(FileScanTask::length).sum();
      }
    }
    return new Compaction(groups);
  }

  /** Leaves out each file that has more than twice the rows of all smaller ones together. */
  private static List<FileScanTask> withoutTheLarge(List<FileScanTask> files) {
    files.sort(Comparator.comparingLong(file -> -file.file().recordCount()));
    long rest = files.stream().mapToLong(file -> file.file().recordCount()).sum();
    int first = 0;
    for (; first < files.size() - 1; first++) {
      long rows = files.get(first).file().recordCount();
      rest -= rows;
      if (rows <= 2 * rest) {
        break;
      }
    }
    return files.subList(first, files.size());
  }

  int files() {
    return groups.stream().mapToInt(List::size).sum();
  }

  void apply(StrictTransaction transaction, Map<String, String> summary) {
    if (!groups.isEmpty()) {
      SnapshotWriter rewrite = new SnapshotWriter(transaction);
      Parallel.forEach(
          groups,
          group -> rewrite.write(rows -> group.forEach(file -> rewrite.remove(file, rows))));
      rewrite.replace(summary);
    }
  }
}
