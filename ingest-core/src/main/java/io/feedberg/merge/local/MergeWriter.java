package io.feedberg.merge.local;

import io.feedberg.merge.Change;
import io.feedberg.merge.Effect;
import io.feedberg.merge.RowMerger;
import io.feedberg.merge.StoredRow;
import io.feedberg.storage.Parallel;
import io.feedberg.storage.PositionDeletes;
import io.feedberg.storage.RowFiles;
import io.feedberg.storage.RowPlacement;
import io.feedberg.storage.Scans;
import io.feedberg.storage.SnapshotWriter;
import io.feedberg.table.Column;
import io.feedberg.table.Columns;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.jspecify.annotations.Nullable;

/**
 * Writes a plan's files: first each file with an edited row again, along with what its partition
 * has gained, then new files for each other partition that gains rows. A file that only has new
 * neighbours is left alone, and a large one with few edits gets position deletes.
 */
final class MergeWriter {
  /** Edited rows that leave their file wait in memory, up to about this much of the heap. */
  private static final long MOVED_BYTES = Runtime.getRuntime().maxMemory() / 16;

  private record Insert(Change change, @Nullable StructLike sortKey) {}

  /** The rows that one partition gains. */
  private record Gain(List<Insert> inserts, List<Record> moved) {
    Gain() {
      this(new ArrayList<>(), new ArrayList<>());
    }
  }

  private final Table table;
  private final SnapshotWriter writer;
  private final LocalMerge merge;
  private final RowMerger merger;
  private final Consumer<Effect> effects;
  private final StoredRow.Projection keys;
  private final Map<PartitionKey, Gain> gains = new HashMap<>();
  private long movedBytes;

  MergeWriter(SnapshotWriter writer, LocalMerge merge, RowMerger merger, Consumer<Effect> effects) {
    this.table = merge.transaction().table();
    this.writer = writer;
    this.merge = merge;
    this.merger = merger;
    this.effects = effects;
    this.keys = StoredRow.ofWholeRows(merge.rules().columns());
  }

  void write(
      List<Change> inserts, Map<FileScanTask, Map<Integer, Change>> edits, EditedRows stored) {
    place(inserts);
    // Edits mostly move entries forwards, so the earlier days go first.
    Parallel.forEach(
        edits.entrySet().stream()
            .sorted(Comparator.comparingInt(edit -> dayOf(edit.getValue())))
            .toList(),
        edit -> {
          if (PositionDeletes.suit(table, edit.getKey(), edit.getValue().size())) {
            supersede(edit.getKey(), edit.getValue(), stored);
          } else {
            rewrite(edit.getKey(), edit.getValue());
          }
        });
    Parallel.forEach(
        gains.values().stream().flatMap(MergeWriter::fileSized).toList(),
        gain -> writer.write(rows -> handOver(gain, rows)));
  }

  /** Under the default layout a new row's place is known without making the row. */
  private void place(List<Change> inserts) {
    RowPlacement placement = new RowPlacement(table);
    PartitionKey day = new PartitionKey(table.spec(), table.schema());
    boolean goesByDay =
        table.sortOrder().isUnsorted()
            && table.spec().fields().stream().allMatch(this::isDayOfPublished)
            && day.size() <= 1;
    for (Change change : inserts) {
      if (goesByDay && change.steps().size() == 1) {
        int published = change.last().identity().day();
        if (day.size() == 1) {
          day.set(0, published == Scans.NO_DAY ? null : published);
        }
        gain(day).inserts.add(new Insert(change, null));
      } else {
        Record row = merger.merge(change, null).row();
        gain(row == null ? day : placement.partition(row))
            .inserts
            .add(
                new Insert(
                    change,
                    row == null || table.sortOrder().isUnsorted() ? null : placement.sortKey(row)));
      }
    }
    if (table.sortOrder().isSorted()) {
      Comparator<Insert> order =
          Comparator.comparing(Insert::sortKey, Comparator.nullsFirst(RowPlacement.order(table)));
      gains.values().forEach(gain -> gain.inserts.sort(order));
    }
  }

  private boolean isDayOfPublished(PartitionField field) {
    Columns columns = merge.rules().columns();
    return field.transform().toString().equals("day")
        && field.sourceId() == columns.at(columns.position(Column.PUBLISHED)).fieldId();
  }

  private static int dayOf(Map<Integer, Change> changes) {
    return Objects.requireNonNull(changes.values().iterator().next().stored()).identity().day();
  }

  private void supersede(FileScanTask file, Map<Integer, Change> changes, EditedRows stored) {
    RowPlacement placement = new RowPlacement(table);
    BitSet positions = EditedRows.positions(changes.keySet());
    stored.forEachAt(
        file,
        positions,
        (before, position) -> {
          Record row = apply(Objects.requireNonNull(changes.get(position)), before);
          if (row != null) {
            move(row, placement.partition(row));
          }
        });
    writer.delete(file, positions);
  }

  private void rewrite(FileScanTask file, Map<Integer, Change> changes) {
    RowPlacement placement = new RowPlacement(table);
    Set<PartitionKey> own = new HashSet<>();
    writer.write(
        rows -> {
          writer.removeWithPositions(
              file,
              (stored, position) -> {
                Change change = changes.get(position);
                if (change == null) {
                  rows.accept(stored);
                  return;
                }
                own.add(placement.partition(RowFiles.decode(stored)).copy());

                Record row = apply(change, stored);
                if (row != null && own.contains(placement.partition(row))) {
                  rows.accept(row);
                } else if (row != null) {
                  move(row, placement.partition(row));
                }
              });
          own.forEach(partition -> handOver(takeSmallGain(partition), rows));
        });
  }

  /** A large one is left to be written side by side with others. */
  private synchronized Gain takeSmallGain(PartitionKey partition) {
    Gain gain = gains.get(partition);
    if (gain == null || gain.inserts.size() >= SnapshotWriter.FILE_ROWS / 2) {
      return new Gain();
    }
    gains.remove(partition);
    return gain;
  }

  private synchronized void move(Record row, PartitionKey partition) {
    gain(partition).moved.add(row);
    movedBytes += RowFiles.heapBytes(row);
    if (movedBytes > MOVED_BYTES) {
      for (Gain gain : gains.values()) {
        writer.write(gain.moved::forEach);
        gain.moved.clear();
      }
      movedBytes = 0;
    }
  }

  private Gain gain(PartitionKey partition) {
    Gain gain = gains.get(partition);
    if (gain == null) {
      gain = new Gain();
      gains.put(partition.copy(), gain);
    }
    return gain;
  }

  /** Undated records all fall into one partition, and its files can be written side by side. */
  private static Stream<Gain> fileSized(Gain partition) {
    List<Insert> inserts = partition.inserts;
    int rows = SnapshotWriter.FILE_ROWS;
    return IntStream.iterate(
            0, start -> start == 0 || start < inserts.size(), start -> start + rows)
        .mapToObj(
            start ->
                new Gain(
                    inserts.subList(start, Math.min(inserts.size(), start + rows)),
                    start == 0 ? partition.moved : List.of()));
  }

  private void handOver(Gain gain, Consumer<Record> rows) {
    gain.moved.forEach(rows);
    for (Insert insert : gain.inserts) {
      Record row = apply(insert.change, null);
      if (row != null) {
        rows.accept(row);
      }
    }
  }

  /** The row to write, or null where it ends up deleted. */
  private @Nullable Record apply(Change change, @Nullable Record stored) {
    RowMerger.Outcome outcome = merger.merge(change, stored);
    outcome.effects().forEach(effects);
    if (change.stored() != null) {
      merge.index().remove(change.stored());
    }
    if (outcome.row() != null) {
      merge.index().add(keys.read(outcome.row()));
    }
    merge.listener().wroteRow();
    return outcome.row();
  }
}
