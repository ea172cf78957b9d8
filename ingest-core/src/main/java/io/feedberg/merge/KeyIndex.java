package io.feedberg.merge;

import io.feedberg.storage.Parallel;
import io.feedberg.storage.RowFiles;
import io.feedberg.storage.Scans;
import io.feedberg.storage.StrictTransaction;
import io.feedberg.table.Columns;
import io.feedberg.table.History;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expressions;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Says which days hold the rows for a key, and with what hash, so that a merge opens only those
 * days' files. It is derived from the rows alone. A table property names its files and the snapshot
 * that they describe; on any other snapshot it first catches up with the files that differ.
 */
public final class KeyIndex {
  private static final Logger LOG = LoggerFactory.getLogger(KeyIndex.class);

  /** Holds {@code SNAPSHOT NAME:MARKS:BYTES...}, largest file first. */
  private static final String PROPERTY = "feedberg.index";

  private static final int MARKS_IN_MEMORY =
      (int) Math.min(1 << 21, Runtime.getRuntime().maxMemory() >> 10);

  /** A file of fewer marks is not worth a request of its own. */
  private static final int SMALL_SEGMENT = 4_096;

  /** Whether the index may write files. */
  enum Keeping {
    ON_STORAGE,
    IN_MEMORY
  }

  private final StrictTransaction transaction;
  private final Table table;
  private final Keeping keeping;
  private final List<IndexFile> segments = new ArrayList<>();
  private final List<IndexEntry> unsaved = new ArrayList<>();
  private final Map<String, Integer> tallies = new ConcurrentHashMap<>();

  private KeyIndex(StrictTransaction transaction, Keeping keeping) {
    this.transaction = transaction;
    this.table = transaction.table();
    this.keeping = keeping;
  }

  /** The index of the draft's rows. */
  static KeyIndex current(StrictTransaction transaction, Keeping keeping) {
    Table table = transaction.table();
    Pointer pointer = Pointer.of(table);
    boolean isCurrent = History.hasRowsOf(table, pointer.snapshotId);
    if (!isCurrent && table.snapshot(pointer.snapshotId) == null) {
      return rebuilt(transaction, keeping);
    }
    KeyIndex index = new KeyIndex(transaction, keeping);
    index.segments.addAll(pointer.segments);
    if (!isCurrent) {
      index.catchUp(Scans.files(table.newScan().useSnapshot(pointer.snapshotId)));
    }
    return index;
  }

  /** The same, from nothing but the rows. */
  static KeyIndex rebuilt(StrictTransaction transaction, Keeping keeping) {
    Pointer.of(transaction.table())
        .segments
        .forEach(segment -> transaction.supersede(segment.location()));
    KeyIndex index = new KeyIndex(transaction, keeping);
    index.catchUp(List.of());
    return index;
  }

  private void catchUp(List<FileScanTask> indexed) {
    Map<String, FileScanTask> gone = new HashMap<>();
    indexed.forEach(file -> gone.put(identity(file), file));
    List<FileScanTask> added = new ArrayList<>();
    for (FileScanTask file : Scans.files(table, Expressions.alwaysTrue())) {
      if (gone.remove(identity(file)) == null) {
        added.add(file);
      }
    }
    LOG.debug(
        "The key index catches up with {} new and {} removed files", added.size(), gone.size());
    Schema keys = StoredRow.projection(new Columns(table));
    RowFiles files = RowFiles.of(table);
    Parallel.forEach(
        gone.values(), file -> files.forEach(file, keys, row -> remove(StoredRow.of(row))));
    Parallel.forEach(added, file -> files.forEach(file, keys, row -> add(StoredRow.of(row))));
  }

  /** A file with one more delete file has other rows. */
  private static String identity(FileScanTask file) {
    return file.file().location()
        + file.deletes().stream().map(ContentFile::location).sorted().toList();
  }

  void add(StoredRow row) {
    tallies.merge(row.feed(), 1, Integer::sum);
    IndexEntry.of(row, 1, this::put);
  }

  void remove(StoredRow row) {
    tallies.merge(row.feed(), -1, Integer::sum);
    IndexEntry.of(row, -1, this::put);
  }

  private synchronized void put(IndexEntry mark) {
    unsaved.add(mark);
    if (unsaved.size() >= MARKS_IN_MEMORY && keeping == Keeping.ON_STORAGE) {
      flush();
    }
  }

  boolean isEmpty() {
    return segments.isEmpty() && unsaved.isEmpty();
  }

  /** The marks under these keys, by key. */
  Map<Long, List<IndexEntry>> find(long[] keys) {
    Arrays.sort(keys);
    List<Iterator<IndexEntry>> runs = new ArrayList<>();
    runs.add(
        unsaved.stream()
            .filter(mark -> Arrays.binarySearch(keys, mark.key()) >= 0)
            .sorted()
            .iterator());
    for (IndexFile segment : segments) {
      try (IndexFile.Reader reader = segment.open(table.io())) {
        runs.add(reader.find(keys));
      }
    }
    Map<Long, List<IndexEntry>> found = new HashMap<>();
    IndexEntry.sum(
        runs, mark -> found.computeIfAbsent(mark.key(), key -> new ArrayList<>(1)).add(mark));
    return found;
  }

  /** Writes what is still in memory. It does not touch the draft's metadata. */
  void writeOut() {
    tallies.forEach((feed, rows) -> unsaved.add(IndexEntry.tally(feed, rows)));
    tallies.clear();
    if (!unsaved.isEmpty()) {
      flush();
    }
  }

  /** Ties the index to the draft's current snapshot. */
  void save() {
    writeOut();
    new Pointer(History.snapshotId(table), segments).write(transaction);
  }

  /** Folds in the files that are not much larger, so that their number grows with the logarithm. */
  private void flush() {
    Collections.sort(unsaved);
    List<IndexFile.Reader> folded = new ArrayList<>();
    try {
      long marks = unsaved.size();
      while (!segments.isEmpty()
          && segments.get(segments.size() - 1).marks() <= Math.max(2 * marks, SMALL_SEGMENT)) {
        IndexFile smallest = segments.remove(segments.size() - 1);
        folded.add(smallest.open(table.io()));
        transaction.supersede(smallest.location());
        marks += smallest.marks();
      }
      List<Iterator<IndexEntry>> runs = new ArrayList<>(List.of(unsaved.iterator()));
      folded.forEach(reader -> runs.add(reader.all()));
      segments.add(
          IndexFile.write(transaction.create(folder(table) + transaction.newName("puffin")), runs));
      unsaved.clear();
    } finally {
      folded.forEach(IndexFile.Reader::close);
    }
  }

  /** Ties a current index to the newest snapshot, so that the one it names may expire. */
  public static void follow(StrictTransaction transaction) {
    Pointer pointer = Pointer.of(transaction.table());
    if (History.hasRowsOf(transaction.table(), pointer.snapshotId)) {
      new Pointer(History.snapshotId(transaction.table()), pointer.segments).write(transaction);
    }
  }

  /** How many rows these feeds have; or no answer, unless the index is current and readable. */
  public static Map<String, Long> rowsByFeed(Table table, Set<String> feeds) {
    Map<String, Long> rows = new HashMap<>();
    if (!History.hasRowsOf(table, Pointer.of(table).snapshotId)) {
      return rows;
    }
    try {
      Map<Long, List<IndexEntry>> found =
          current(new StrictTransaction(table), Keeping.IN_MEMORY)
              .find(feeds.stream().mapToLong(feed -> IndexEntry.tally(feed, 0).key()).toArray());
      for (String feed : feeds) {
        found
            .getOrDefault(IndexEntry.tally(feed, 0).key(), List.of())
            .forEach(mark -> rows.put(feed, (long) mark.count()));
      }
    } catch (IndexFile.Unreadable e) {
      LOG.debug("Counting rows without the key index", e);
    }
    return rows;
  }

  /** The files that the table's index is made of. */
  public static List<String> locations(Table table) {
    return Pointer.of(table).segments.stream().map(IndexFile::location).toList();
  }

  private static String folder(Table table) {
    return table.location() + "/index/";
  }

  private record Pointer(long snapshotId, List<IndexFile> segments) {
    static Pointer of(Table table) {
      String[] parts =
          table.properties().getOrDefault(PROPERTY, String.valueOf(History.EMPTY)).split(" ", -1);
      List<IndexFile> segments = new ArrayList<>();
      for (int i = 1; i < parts.length; i++) {
        String[] file = parts[i].split(":", -1);
        segments.add(
            new IndexFile(
                folder(table) + file[0], Long.parseLong(file[1]), Long.parseLong(file[2])));
      }
      return new Pointer(Long.parseLong(parts[0]), segments);
    }

    void write(StrictTransaction transaction) {
      StringBuilder value = new StringBuilder().append(snapshotId);
      for (IndexFile segment : segments) {
        value
            .append(' ')
            .append(segment.location().substring(folder(transaction.table()).length()))
            .append(':')
            .append(segment.marks())
            .append(':')
            .append(segment.bytes());
      }
      transaction.setProperty(PROPERTY, value.toString());
    }
  }
}
