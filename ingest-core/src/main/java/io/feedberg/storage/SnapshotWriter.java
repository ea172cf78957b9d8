package io.feedberg.storage;

import io.feedberg.storage.parquet.ColumnBatch;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;
import java.util.stream.Collectors;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.io.LocationProvider;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.types.Comparators;
import org.apache.iceberg.util.PropertyUtil;

/**
 * One change to a transaction: files and rows that go, and rows for the files that come. It may be
 * filled from many threads. Make it after any change to the transaction's schema.
 */
public final class SnapshotWriter {
  /** An edit rewrites its whole file, so files stay far below Iceberg's usual 512 MB. */
  public static final int FILE_ROWS = 1 << 17;

  private static final long LARGEST_FILE_BYTES = 128L << 20;
  private static final long SORTED_IN_MEMORY = Runtime.getRuntime().maxMemory() / 16;
  private static final int ROWS_BETWEEN_SIZE_CHECKS = 32;

  private final StrictTransaction transaction;
  private final Table table;
  private final RowFiles files;
  private final LocationProvider locations;
  private final long fileBytes;
  private final Queue<DataFile> added = new ConcurrentLinkedQueue<>();
  private final Queue<DataFile> removed = new ConcurrentLinkedQueue<>();
  private final Queue<DeleteFile> addedDeletes = new ConcurrentLinkedQueue<>();
  private final Queue<DeleteFile> removedDeletes = new ConcurrentLinkedQueue<>();

  /** Takes the rows for new files. */
  public interface Rows extends Consumer<Record> {
    /** For a table without a sort order, and rows that all belong in this partition. */
    void accept(PartitionKey partition, ColumnBatch batch);
  }

  public SnapshotWriter(StrictTransaction transaction) {
    this(transaction, RowFiles.of(transaction.table()));
  }

  /** For a change that was planned by reading through these files. */
  public SnapshotWriter(StrictTransaction transaction, RowFiles files) {
    this.transaction = transaction;
    this.files = files;
    table = transaction.table();
    locations = table.locationProvider();
    fileBytes = fileBytes(table);
  }

  public static long fileBytes(Table table) {
    return Math.min(
        LARGEST_FILE_BYTES,
        PropertyUtil.propertyAsLong(
            table.properties(), TableProperties.WRITE_TARGET_FILE_SIZE_BYTES, LARGEST_FILE_BYTES));
  }

  public void remove(FileScanTask file) {
    removed.add(file.file());
    removedDeletes.addAll(PositionDeletes.ownOf(file));
  }

  /** Hides rows of a file for which position deletes {@linkplain PositionDeletes#suit suit}. */
  public void delete(FileScanTask file, BitSet positions) {
    OutputFile output = newFile(file.spec(), file.partition(), "deletes.parquet");
    addedDeletes.add(PositionDeletes.write(files, output, file, positions));
    removedDeletes.addAll(file.deletes());
  }

  private OutputFile newFile(PartitionSpec spec, StructLike partition, String extension) {
    String name = transaction.newName(extension);
    return transaction.create(
        spec.isUnpartitioned()
            ? locations.newDataLocation(name)
            : locations.newDataLocation(spec, partition, name));
  }

  /** Takes a file out of the table, and hands over its live rows in the current schema. */
  public void remove(FileScanTask file, Consumer<Record> rows) {
    removeWithPositions(file, (row, position) -> rows.accept(row));
  }

  public void removeWithPositions(FileScanTask file, ObjIntConsumer<Record> rows) {
    remove(file);
    files.forEachWithPosition(file, table.schema(), rows);
  }

  /** Writes the rows that the source produces. A file is open for each partition that they span. */
  public void write(Consumer<Rows> source) {
    OpenFiles open = new OpenFiles();
    source.accept(open);
    open.finish();
  }

  public boolean isEmpty() {
    return added.isEmpty() && removed.isEmpty() && addedDeletes.isEmpty();
  }

  /** Adds a snapshot that changes rows. */
  public void overwrite(Map<String, String> summary) {
    if (addedDeletes.isEmpty() && removedDeletes.isEmpty()) {
      OverwriteFiles update = table.newOverwrite();
      removed.forEach(update::deleteFile);
      inPartitionOrder(added).forEach(update::addFile);
      commit(update, summary);
    } else {
      RowDelta update =
          table.newRowDelta().validateFromSnapshot(table.currentSnapshot().snapshotId());
      removed.forEach(update::removeRows);
      removedDeletes.forEach(update::removeDeletes);
      inPartitionOrder(added).forEach(update::addRows);
      inPartitionOrder(addedDeletes).forEach(update::addDeletes);
      commit(update, summary);
    }
  }

  /** Adds a snapshot that has the same rows in other files. */
  public void replace(Map<String, String> summary) {
    RewriteFiles update =
        table.newRewrite().validateFromSnapshot(table.currentSnapshot().snapshotId());
    removed.forEach(update::deleteFile);
    removedDeletes.forEach(update::deleteFile);
    inPartitionOrder(added).forEach(update::addFile);
    commit(update, summary);
  }

  private void commit(SnapshotUpdate<?> update, Map<String, String> summary) {
    summary.forEach(update::set);
    ManifestThreads.commit(table, update);
  }

  /** Each manifest then covers a narrow range of days, and most scans can skip it. */
  private <F extends ContentFile<F>> List<F> inPartitionOrder(Collection<F> files) {
    List<F> sorted = new ArrayList<>();
    files.stream()
        .collect(Collectors.groupingBy(F::specId))
        .forEach(
            (specId, ofSpec) ->
                ofSpec.stream()
                    .sorted(
                        Comparator.comparing(
                            F::partition,
                            Comparators.forType(
                                Objects.requireNonNull(table.specs().get(specId)).partitionType())))
                    .forEachOrdered(sorted::add));
    return sorted;
  }

  private final class OpenFiles implements Rows {
    private final RowPlacement placement = new RowPlacement(table);
    private final Map<PartitionKey, OpenFile> open = new HashMap<>();

    @Override
    public void accept(Record row) {
      OpenFile file = fileOf(placement.partition(row));
      file.add(row);
      finishIfFull(file);
    }

    @Override
    public void accept(PartitionKey partition, ColumnBatch batch) {
      OpenFile file = fileOf(partition);
      file.add(batch);
      finishIfFull(file);
    }

    private OpenFile fileOf(PartitionKey partition) {
      OpenFile file = open.get(partition);
      if (file == null) {
        file = new OpenFile(partition.copy());
        open.put(file.partition, file);
      }
      return file;
    }

    private void finishIfFull(OpenFile file) {
      if (file.isFull()) {
        file.finish();
        open.remove(file.partition);
      }
    }

    void finish() {
      open.values().forEach(OpenFile::finish);
    }
  }

  private final class OpenFile {
    private final PartitionKey partition;
    private final DataWriter<Record> writer;
    private final List<Record> unsorted = new ArrayList<>();
    private long unsortedBytes;
    private int rows;
    private int rowsAtSizeCheck;

    OpenFile(PartitionKey partition) {
      this.partition = partition;
      writer =
          files.write(
              newFile(table.spec(), partition, "parquet"),
              table.spec().fields().isEmpty() ? null : partition);
    }

    void add(Record row) {
      if (table.sortOrder().isSorted()) {
        unsorted.add(row);
        unsortedBytes += RowFiles.heapBytes(row);
      } else {
        writer.write(row);
      }
      rows++;
    }

    void add(ColumnBatch batch) {
      batch.writeTo(writer);
      rows += batch.rows();
    }

    boolean isFull() {
      boolean checksSize = rows - rowsAtSizeCheck >= ROWS_BETWEEN_SIZE_CHECKS;
      rowsAtSizeCheck = checksSize ? rows : rowsAtSizeCheck;
      return rows >= FILE_ROWS
          || unsortedBytes >= SORTED_IN_MEMORY
          || (checksSize && writer.length() >= fileBytes);
    }

    void finish() {
      if (!unsorted.isEmpty()) {
        RowPlacement placement = new RowPlacement(table);
        unsorted.stream()
            .map(row -> Map.entry(placement.sortKey(row), row))
            .sorted(Map.Entry.comparingByKey(RowPlacement.order(table)))
            .forEachOrdered(keyed -> writer.write(keyed.getValue()));
      }
      try {
        writer.close();
      } catch (IOException e) {
        throw new UncheckedIOException("Cannot write a data file of " + table.name(), e);
      }
      added.add(
          unsorted.isEmpty()
              ? writer.toDataFile()
              : DataFiles.builder(table.spec())
                  .copy(writer.toDataFile())
                  .withSortOrder(table.sortOrder())
                  .build());
    }
  }
}
