package io.feedberg.changelog;

import io.feedberg.storage.RowFiles;
import io.feedberg.storage.StrictTransaction;
import io.feedberg.storage.parquet.ColumnBatch;
import io.feedberg.storage.parquet.ColumnVector;
import io.feedberg.table.Column;
import io.feedberg.table.Columns;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * Writes the changes of one commit, from any thread. Each row's must come from one, in their order.
 */
public final class ChangeWriter implements Consumer<RowChange> {
  private static final long FILE_BYTES = 16L << 20;
  private static final int WAITING_INSERTS = 512;
  private static final int FILE_ROWS = 1 << 17;
  private static final int ROWS_BETWEEN_SIZE_CHECKS = 32;

  private final Supplier<Table> changes;
  private final StrictTransaction entries;
  private final String runId;
  private final Instant now;
  private final int schemaId;
  private final @Nullable String undoes;
  private final List<PendingFile> files = new ArrayList<>();

  /** So that threads seldom wait for each other. */
  private final Map<Thread, List<RowChange>> waiting = new ConcurrentHashMap<>();

  private @Nullable Table table;
  private Function<LoggedChange, Record> toRow = LoggedChange.ROW::toRow;
  private @Nullable DataWriter<Record> writer;
  private long first;
  private long last;
  private long lastAtSizeCheck;

  ChangeWriter(
      Supplier<Table> changes,
      StrictTransaction entries,
      String runId,
      Instant now,
      @Nullable String undoes) {
    this.changes = changes;
    this.entries = entries;
    this.runId = runId;
    this.now = now;
    this.schemaId = entries.table().schema().schemaId();
    this.undoes = undoes;
  }

  @Override
  public void accept(RowChange change) {
    List<RowChange> own =
        waiting.computeIfAbsent(Thread.currentThread(), thread -> new ArrayList<>());
    own.add(change);
    if (own.size() == WAITING_INSERTS || change.before() != null) {
      write(own);
    }
  }

  private synchronized void write(List<RowChange> batch) {
    batch.forEach(this::write);
    batch.clear();
  }

  /** Logs a batch of the entries table's rows as inserts. */
  public synchronized void acceptInserts(
      String feed, @Nullable String source, ColumnBatch rows, Columns columns) {
    DataWriter<Record> file = openFile();
    Schema schema = Objects.requireNonNull(table).schema();
    ColumnVector.Numbers cursors = new ColumnVector.Numbers(Types.LongType.get(), rows.rows());
    for (int row = 0; row < rows.rows(); row++) {
      cursors.set(row, ++last);
    }
    Record shared =
        toRow.apply(
            new LoggedChange(
                0,
                new RowChange(RowChange.Op.INSERT, feed, "", source, null, null),
                runId,
                now,
                schemaId,
                undoes));
    List<ColumnVector> vectors = new ArrayList<>();
    for (Types.NestedField column : schema.columns()) {
      vectors.add(
          switch (column.name()) {
            case LoggedChange.CURSOR -> cursors;
            case LoggedChange.ID -> rows.columns().get(columns.position(Column.ID));
            case LoggedChange.PUBLISHED -> rows.columns().get(columns.position(Column.PUBLISHED));
            default -> new ColumnVector.Constant(shared.get(vectors.size()));
          });
    }
    new ColumnBatch(schema, vectors, rows.rows()).writeTo(file);
    finishIfFull(file);
  }

  private void write(RowChange change) {
    DataWriter<Record> file = openFile();
    file.write(toRow.apply(new LoggedChange(++last, change, runId, now, schemaId, undoes)));
    finishIfFull(file);
  }

  private DataWriter<Record> openFile() {
    if (table == null) {
      table = changes.get();
      toRow = LoggedChange.ROW.toRows(table.schema().asStruct());
      files.addAll(ChangeLog.pending(entries.table(), table));
      last =
          Math.max(
              ChangeLog.appendedThrough(table),
              PendingFile.of(entries.table()).stream()
                  .mapToLong(PendingFile::last)
                  .max()
                  .orElse(0));
    }
    if (writer == null) {
      first = last + 1;
      String location = table.location() + "/data/" + entries.newName("parquet");
      entries.adopt(location);
      writer = RowFiles.of(table).write(table.io().newOutputFile(location), null);
    }
    return writer;
  }

  private void finishIfFull(DataWriter<Record> file) {
    boolean checksSize = last - lastAtSizeCheck >= ROWS_BETWEEN_SIZE_CHECKS;
    lastAtSizeCheck = checksSize ? last : lastAtSizeCheck;
    if (last - first + 1 >= FILE_ROWS || (checksSize && file.length() >= FILE_BYTES)) {
      finishFile();
    }
  }

  /** Makes the entries' commit name the files. That commit must add a snapshot. */
  public synchronized void save() {
    waiting.values().forEach(this::write);
    finishFile();
    if (table != null) {
      PendingFile.save(entries, files);
    }
  }

  private void finishFile() {
    if (writer != null) {
      try {
        writer.close();
      } catch (IOException e) {
        throw new UncheckedIOException("Cannot write a file of the change log", e);
      }
      DataFile file = writer.toDataFile();
      files.add(new PendingFile(first, last, file.fileSizeInBytes(), runId, file.location()));
      writer = null;
    }
  }
}
