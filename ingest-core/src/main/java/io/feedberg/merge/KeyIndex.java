package io.feedberg.merge;

import io.feedberg.storage.Draft;
import io.feedberg.storage.Parallel;
import io.feedberg.storage.RowFiles;
import io.feedberg.storage.Scans;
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

  private final Draft draft;
  private final Table table;
  private final Keeping keeping;
  private final List<Segment> segments = new ArrayList<>();
  private final List<Mark> unsaved = new ArrayList<>();
  private final Map<String, Integer> tallies = new ConcurrentHashMap<>();

  private KeyIndex(Draft draft, Keeping keeping) {
    this.draft = draft;
    this.table = draft.table();
    this.keeping = keeping;
  }

  /** The index of the draft's rows. */
  static KeyIndex current(Draft draft, Keeping keeping) {
    Table table = draft.table();
    Pointer pointer = Pointer.of(table);
    boolean isCurrent = History.hasRowsOf(table, pointer.snapshotId);
    if (!isCurrent && table.snapshot(pointer.snapshotId) == null) {
      return rebuilt(draft, keeping);
    }
    KeyIndex index = new KeyIndex(draft, keeping);
    index.segments.addAll(pointer.segments);
    if (!isCurrent) {
      index.catchUp(Scans.files(table.newScan().useSnapshot(pointer.snapshotId)));
    }
    return index;
  }

  /** The same, from nothing but the rows. */
  static KeyIndex rebuilt(Draft draft, Keeping keeping) {
    Pointer.of(draft.table()).segments.forEach(segment -> draft.supersede(segment.location()));
    KeyIndex index = new KeyIndex(draft, keeping);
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
    Schema keys = Stored.projection(new Columns(table));
    RowFiles files = RowFiles.of(table);
    Parallel.forEach(
        gone.values(), file -> files.forEach(file, keys, row -> remove(Stored.of(row))));
    Parallel.forEach(added, file -> files.forEach(file, keys, row -> add(Stored.of(row))));
  }

  /** A file with one more delete file has other rows. */
  private static String identity(FileScanTask file) {
    return file.file().location()
        + file.deletes().stream().map(ContentFile::location).sorted().toList();
  }

  void add(Stored row) {
    tallies.merge(row.feed(), 1, Integer::sum);
    Mark.of(row, 1, this::put);
  }

  void remove(Stored row) {
    tallies.merge(row.feed(), -1, Integer::sum);
    Mark.of(row, -1, this::put);
  }

  private synchronized void put(Mark mark) {
    unsaved.add(mark);
    if (unsaved.size() >= MARKS_IN_MEMORY && keeping == Keeping.ON_STORAGE) {
      flush();
    }
  }

  boolean isEmpty() {
    return segments.isEmpty() && unsaved.isEmpty();
  }

  /** The marks under these keys, by key. */
  Map<Long, List<Mark>> find(long[] keys) {
    Arrays.sort(keys);
    List<Iterator<Mark>> runs = new ArrayList<>();
    runs.add(
        unsaved.stream()
            .filter(mark -> Arrays.binarySearch(keys, mark.key()) >= 0)
            .sorted()
            .iterator());
    for (Segment segment : segments) {
      try (Segment.Reader reader = segment.open(table.io())) {
        runs.add(reader.find(keys));
      }
    }
    Map<Long, List<Mark>> found = new HashMap<>();
    Mark.sum(runs, mark -> found.computeIfAbsent(mark.key(), key -> new ArrayList<>(1)).add(mark));
    return found;
  }

  /** Writes what is still in memory. It does not touch the draft's metadata. */
  void writeOut() {
    tallies.forEach((feed, rows) -> unsaved.add(Mark.tally(feed, rows)));
    tallies.clear();
    if (!unsaved.isEmpty()) {
      flush();
    }
  }

  /** Ties the index to the draft's current snapshot. */
  void save() {
    writeOut();
    new Pointer(History.snapshotId(table), segments).write(draft);
  }

  /** Folds in the files that are not much larger, so that their number grows with the logarithm. */
  private void flush() {
    Collections.sort(unsaved);
    List<Segment.Reader> folded = new ArrayList<>();
    try {
      long marks = unsaved.size();
      while (!segments.isEmpty()
          && segments.get(segments.size() - 1).marks() <= Math.max(2 * marks, SMALL_SEGMENT)) {
        Segment smallest = segments.remove(segments.size() - 1);
        folded.add(smallest.open(table.io()));
        draft.supersede(smallest.location());
        marks += smallest.marks();
      }
      List<Iterator<Mark>> runs = new ArrayList<>(List.of(unsaved.iterator()));
      folded.forEach(reader -> runs.add(reader.all()));
      segments.add(Segment.write(draft.create(folder(table) + draft.newName("puffin")), runs));
      unsaved.clear();
    } finally {
      folded.forEach(Segment.Reader::close);
    }
  }

  /** Ties a current index to the newest snapshot, so that the one it names may expire. */
  public static void follow(Draft draft) {
    Pointer pointer = Pointer.of(draft.table());
    if (History.hasRowsOf(draft.table(), pointer.snapshotId)) {
      new Pointer(History.snapshotId(draft.table()), pointer.segments).write(draft);
    }
  }

  /** How many rows these feeds have; or no answer, unless the index is current and readable. */
  public static Map<String, Long> rowsByFeed(Table table, Set<String> feeds) {
    Map<String, Long> rows = new HashMap<>();
    if (!History.hasRowsOf(table, Pointer.of(table).snapshotId)) {
      return rows;
    }
    try {
      Map<Long, List<Mark>> found =
          current(new Draft(table), Keeping.IN_MEMORY)
              .find(feeds.stream().mapToLong(feed -> Mark.tally(feed, 0).key()).toArray());
      for (String feed : feeds) {
        found
            .getOrDefault(Mark.tally(feed, 0).key(), List.of())
            .forEach(mark -> rows.put(feed, (long) mark.count()));
      }
    } catch (Segment.Unreadable e) {
      LOG.debug("Counting rows without the key index", e);
    }
    return rows;
  }

  /** The files that the table's index is made of. */
  public static List<String> locations(Table table) {
    return Pointer.of(table).segments.stream().map(Segment::location).toList();
  }

  private static String folder(Table table) {
    return table.location() + "/index/";
  }

  private record Pointer(long snapshotId, List<Segment> segments) {
    static Pointer of(Table table) {
      String[] parts =
          table.properties().getOrDefault(PROPERTY, String.valueOf(History.EMPTY)).split(" ", -1);
      List<Segment> segments = new ArrayList<>();
      for (int i = 1; i < parts.length; i++) {
        String[] file = parts[i].split(":", -1);
        segments.add(
            new Segment(folder(table) + file[0], Long.parseLong(file[1]), Long.parseLong(file[2])));
      }
      return new Pointer(Long.parseLong(parts[0]), segments);
    }

    void write(Draft draft) {
      StringBuilder value = new StringBuilder().append(snapshotId);
      for (Segment segment : segments) {
        value
            .append(' ')
            .append(segment.location().substring(folder(draft.table()).length()))
            .append(':')
            .append(segment.marks())
            .append(':')
            .append(segment.bytes());
      }
      draft.setProperty(PROPERTY, value.toString());
    }
  }
}
