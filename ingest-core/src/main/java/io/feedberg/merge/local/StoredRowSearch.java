package io.feedberg.merge.local;

import io.feedberg.bytes.TextPredicate;
import io.feedberg.merge.StoredRow;
import io.feedberg.merge.index.IndexProbe;
import io.feedberg.merge.index.WantedRows;
import io.feedberg.storage.Parallel;
import io.feedberg.storage.RowFiles;
import io.feedberg.storage.Scans;
import io.feedberg.table.Column;
import io.feedberg.table.Columns;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expressions;

/**
 * Finds the stored rows that one part's entries bear on, in the files of the days that the key
 * index names.
 */
final class StoredRowSearch {
  /** Where a row is. */
  record Place(FileScanTask file, int row) {}

  private final Columns columns;
  private final RowFiles files;
  private final EditedRows stored;
  private final Map<String, IndexProbe> posts = new HashMap<>();
  private final RecordParts.Part records;
  private final Map<StoredRow, Place> places = Collections.synchronizedMap(new IdentityHashMap<>());

  StoredRowSearch(
      Columns columns,
      RowFiles files,
      EditedRows stored,
      List<IndexProbe> probes,
      RecordParts.Part records) {
    this.columns = columns;
    this.files = files;
    this.stored = stored;
    this.records = records;
    probes.stream()
        .filter(probe -> !probe.days().isEmpty())
        .forEach(probe -> posts.put(probe.feed(), probe));
  }

  static List<FileScanTask> files(
      Table table, Columns columns, Set<String> feeds, Set<Integer> days) {
    return feeds.isEmpty()
        ? List.of()
        : Scans.files(
            table,
            Expressions.and(
                Scans.among(columns.name(Column.FEED), feeds),
                Scans.during(columns.name(Column.PUBLISHED), new TreeSet<>(days))));
  }

  Map<StoredRow, Place> in(Table table) {
    WantedRows wanted = records.wanted();
    boolean wantsRecords = wanted.keys().size() > 0;
    Set<String> feeds = new HashSet<>(posts.keySet());
    Set<Integer> days = new HashSet<>();
    posts.values().forEach(probe -> days.addAll(probe.days()));
    if (wantsRecords) {
      feeds.addAll(wanted.feeds());
      days.addAll(wanted.days());
    }
    TextPredicate idTest = wanted.idTest();
    Parallel.forEach(
        files(table, columns, feeds, days),
        file -> {
          if (!posts.isEmpty()) {
            findPosts(file);
          }
          if (wantsRecords && records.mayHold().test(file)) {
            findRecords(file, idTest);
          }
        });
    return places;
  }

  private void findPosts(FileScanTask file) {
    StoredRow.Projection keys = StoredRow.projection(columns);
    files.forEachWithPosition(
        file,
        keys.schema(),
        (row, position) -> {
          IndexProbe probe = posts.get((String) row.get(0));
          if (probe != null) {
            StoredRow key = keys.read(row);
            if (probe.concerns(key)) {
              places.put(key, new Place(file, position));
            }
          }
        });
  }

  /** It reads ids first, and then only the rows that it needs. */
  private void findRecords(FileScanTask file, TextPredicate idTest) {
    StoredRow.Projection keys = StoredRow.ofWholeRows(columns);
    stored.forEachAt(
        file,
        files.positionsWhere(file, columns.select(Column.ID), idTest),
        (row, position) -> {
          StoredRow key = keys.read(row);
          if (records.wanted().indexOf(key.feed(), key.identity().id()) >= 0) {
            places.put(key, new Place(file, position));
          }
        });
  }
}
