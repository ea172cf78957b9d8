package io.feedberg.merge.index;

import io.feedberg.merge.IncomingEntries;
import io.feedberg.merge.StoredRow;
import io.feedberg.storage.Parallel;
import io.feedberg.storage.RowFiles;
import io.feedberg.storage.Scans;
import io.feedberg.storage.Snapshots;
import io.feedberg.storage.StrictTransaction;
import io.feedberg.storage.sorted.EntryCursor;
import io.feedberg.storage.sorted.SortedEntries;
import io.feedberg.storage.sorted.SortedFile;
import io.feedberg.table.Columns;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.FileScanTask;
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

  /** Holds {@code SNAPSHOT NAME:ENTRIES:BYTES...}, largest file first. */
  private static final String PROPERTY = "feedberg.key-index";

  /** Whether the index may write files. */
  public enum Keeping {
    ON_STORAGE,
    IN_MEMORY
  }

  private final StrictTransaction transaction;
  private final Table table;
  private final Keeping keeping;
  private final SortedEntries<IndexEntry> entries;
  private final Map<String, Integer> tallies = new HashMap<>();

  private KeyIndex(StrictTransaction transaction, Keeping keeping, List<SortedFile> files) {
    this.transaction = transaction;
    this.table = transaction.table();
    this.keeping = keeping;
    entries = new SortedEntries<>(table.io(), IndexEntry.LAYOUT, files, IndexEntry::sum);
  }

  /** The index of the transaction's rows. */
  public static KeyIndex current(StrictTransaction transaction, Keeping keeping) {
    Table table = transaction.table();
    Pointer pointer = Pointer.of(table);
    boolean isCurrent = Snapshots.hasRowsOf(table, pointer.snapshotId);
    if (!isCurrent && table.snapshot(pointer.snapshotId) == null) {
      return rebuilt(transaction, keeping);
    }
    KeyIndex index = new KeyIndex(transaction, keeping, pointer.files);
    if (!isCurrent) {
      index.catchUp(Scans.files(table.newScan().useSnapshot(pointer.snapshotId)));
    }
    return index;
  }

  /** The same, from nothing but the rows. */
  public static KeyIndex rebuilt(StrictTransaction transaction, Keeping keeping) {
    Pointer.of(transaction.table()).files.forEach(file -> transaction.supersede(file.location()));
    KeyIndex index = new KeyIndex(transaction, keeping, List.of());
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
    StoredRow.Projection keys = StoredRow.projection(new Columns(table));
    RowFiles reader = RowFiles.of(table);
    Parallel.forEach(
        gone.values(), file -> reader.forEach(file, keys.schema(), row -> remove(keys.read(row))));
    Parallel.forEach(
        added, file -> reader.forEach(file, keys.schema(), row -> add(keys.read(row))));
  }

  /** A file with one more delete file has other rows. */
  private static String identity(FileScanTask file) {
    return file.file().location()
        + file.deletes().stream().map(ContentFile::location).sorted().toList();
  }

  public void add(StoredRow row) {
    put(row, 1);
  }

  public void remove(StoredRow row) {
    put(row, -1);
  }

  private void put(StoredRow row, int count) {
    List<IndexEntry> ofRow = new ArrayList<>(1);
    IndexEntry.of(row, count, ofRow::add);
    synchronized (this) {
      tallies.merge(row.feed(), count, Integer::sum);
      ofRow.forEach(this::put);
    }
  }

  /** Makes room for so many new rows. */
  public synchronized void reserve(long rows) {
    entries.reserve(rows + 64);
  }

  /** Adds a document's new records, which must have no link and no guid. */
  public synchronized void addNew(RecordProbe probe, RecordProbe.Source source) {
    tallies.merge(
        source.rules().feed(), probe.count(source, RecordProbe.Verdict.NEW), Integer::sum);
    probe.forEach(
        source,
        RecordProbe.Verdict.NEW,
        (row, record) -> put(new IndexEntry(source.keyOf(row), row.contentHash(), row.day(), 1)));
  }

  private void put(IndexEntry entry) {
    entries.add(entry);
    if (entries.isFull() && keeping == Keeping.ON_STORAGE) {
      flush();
    }
  }

  EntryCursor<IndexEntry> cursor() {
    return entries.cursor();
  }

  /** Sorts the entries of these feeds of posts into the plainly stored and the doubtful. */
  public List<IndexProbe> probe(List<IncomingEntries> feeds) {
    Map<Long, List<IndexEntry>> found =
        entries.files().isEmpty() && !entries.hasUnsaved()
            ? Map.of()
            : find(feeds.stream().flatMapToLong(IndexProbe::keys).toArray());
    return feeds.stream().map(feed -> new IndexProbe(feed, found)).toList();
  }

  /** The entries under those of these keys that have any. */
  private Map<Long, List<IndexEntry>> find(long[] keys) {
    Map<Long, List<IndexEntry>> found = new HashMap<>();
    entries.find(keys, ofKey -> found.put(ofKey.get(0).key(), ofKey));
    return found;
  }

  /** Writes what is still in memory. It does not touch the transaction's metadata. */
  public synchronized void writeOut() {
    tallies.values().removeIf(rows -> rows == 0);
    tallies.forEach((feed, rows) -> entries.add(IndexEntry.tally(feed, rows)));
    tallies.clear();
    if (entries.hasUnsaved()) {
      flush();
    }
  }

  /** Ties the index to the transaction's current snapshot. */
  public void save() {
    writeOut();
    new Pointer(Snapshots.currentId(table), entries.files()).write(transaction);
  }

  private void flush() {
    entries
        .flush(transaction.create(folder(table) + transaction.newName("puffin")))
        .forEach(replaced -> transaction.supersede(replaced.location()));
  }

  /** Ties a current index to the newest snapshot, so that the one it names may expire. */
  public static void follow(StrictTransaction transaction) {
    Pointer pointer = Pointer.of(transaction.table());
    if (Snapshots.hasRowsOf(transaction.table(), pointer.snapshotId)) {
      new Pointer(Snapshots.currentId(transaction.table()), pointer.files).write(transaction);
    }
  }

  /** How many rows these feeds have; or no answer, unless the index is current and readable. */
  public static Map<String, Long> rowsByFeed(Table table, Set<String> feeds) {
    Map<String, Long> rows = new HashMap<>();
    if (!Snapshots.hasRowsOf(table, Pointer.of(table).snapshotId)) {
      return rows;
    }
    try {
      Map<Long, List<IndexEntry>> found =
          current(new StrictTransaction(table), Keeping.IN_MEMORY)
              .find(feeds.stream().mapToLong(feed -> IndexEntry.tally(feed, 0).key()).toArray());
      for (String feed : feeds) {
        found
            .getOrDefault(IndexEntry.tally(feed, 0).key(), List.of())
            .forEach(entry -> rows.put(feed, (long) entry.count()));
      }
    } catch (SortedFile.Unreadable e) {
      LOG.debug("Counting rows without the key index", e);
    }
    return rows;
  }

  /** The files that the table's index is made of. */
  public static List<String> locations(Table table) {
    return Pointer.of(table).files.stream().map(SortedFile::location).toList();
  }

  private static String folder(Table table) {
    return table.location() + "/index/";
  }

  private record Pointer(long snapshotId, List<SortedFile> files) {
    static Pointer of(Table table) {
      String[] parts =
          table.properties().getOrDefault(PROPERTY, String.valueOf(Snapshots.NONE)).split(" ", -1);
      List<SortedFile> files = new ArrayList<>();
      for (int i = 1; i < parts.length; i++) {
        files.add(SortedFile.parse(folder(table), parts[i]));
      }
      return new Pointer(Long.parseLong(parts[0]), files);
    }

    void write(StrictTransaction transaction) {
      StringBuilder value = new StringBuilder().append(snapshotId);
      files.forEach(file -> value.append(' ').append(file.describe()));
      transaction.setProperty(PROPERTY, value.toString());
    }
  }
}
