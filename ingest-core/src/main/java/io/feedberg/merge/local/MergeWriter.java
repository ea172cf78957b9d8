package io.feedberg.merge.local;

import io.feedberg.changelog.ChangeWriter;
import io.feedberg.merge.Change;
import io.feedberg.merge.RowMerger;
import io.feedberg.merge.StoredRow;
import io.feedberg.storage.Parallel;
import io.feedberg.storage.PositionDeletes;
import io.feedberg.storage.RowFiles;
import io.feedberg.storage.RowPlacement;
import io.feedberg.storage.SnapshotWriter;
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
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.FileScanTask;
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
  private record Gain(
      List<Insert> inserts, List<Record> moved, List<SettledRecords.Group> settled) {
    Gain() {
      this(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    }

    long newRows() {
      return inserts.size() + settled.stream().mapToLong(SettledRecords.Group::size).sum();
    }
  }

  private final Table table;
  private final SnapshotWriter writer;
  private final LocalMerge merge;
  private final Columns columns;
  private final RowMerger merger;
  private final ChangeWriter log;
  private final StoredRow.Projection keys;
  private final Map<PartitionKey, Gain> gains = new HashMap<>();
  private long movedBytes;

  MergeWriter(SnapshotWriter writer, LocalMerge merge, RowMerger merger, ChangeWriter log) {
    this.table = merge.transaction().table();
    this.writer = writer;
    this.merge = merge;
    this.columns = merge.rules().columns();
    this.merger = merger;
    this.log = log;
    this.keys = StoredRow.ofWholeRows(columns);
  }

  void write(
      List<Change> inserts,
      SettledRecords settled,
      Map<FileScanTask, Map<Integer, Change>> edits,
      EditedRows stored) {
    NewRowPlacement placement = new NewRowPlacement(table, columns, merger);
    settled
        .group(
            placement,
            groups ->
                Parallel.forEach(groups, group -> writer.write(rows -> handOver(group, rows))))
        .forEach(group -> gain(group.partition()).settled.add(group));
    place(inserts, placement);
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

  private void place(List<Change> inserts, NewRowPlacement placement) {
    for (Change change : inserts) {
      NewRowPlacement.Placed placed = placement.place(change);
      gain(placed.partition()).inserts.add(new Insert(change, placed.sortKey()));
    }
    if (table.sortOrder().isSorted()) {
      Comparator<Insert> order =
          Comparator.comparing(Insert::sortKey, Comparator.nullsFirst(RowPlacement.order(table)));
      gains.values().forEach(gain -> gain.inserts.sort(order));
    }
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
                own.add(placement.partition(stored).copy());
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
    if (gain == null || gain.newRows() >= SnapshotWriter.FILE_ROWS / 2) {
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
    int rows = SnapshotWriter.FILE_ROWS;
    List<Insert> inserts = partition.inserts;
    if (partition.newRows() <= rows) {
      return Stream.of(partition);
    }
    return Stream.concat(
        partition.settled.stream().map(group -> new Gain(List.of(), List.of(), List.of(group))),
        IntStream.iterate(0, start -> start == 0 || start < inserts.size(), start -> start + rows)
            .mapToObj(
                start ->
                    new Gain(
                        inserts.subList(start, Math.min(inserts.size(), start + rows)),
                        start == 0 ? partition.moved : List.of(),
                        List.of())));
  }

  private void handOver(Gain gain, SnapshotWriter.Rows rows) {
    gain.moved.forEach(rows);
    for (Insert insert : gain.inserts) {
      Record row = apply(insert.change, null);
      if (row != null) {
        rows.accept(row);
      }
    }
    gain.settled.forEach(group -> handOver(group, rows));
  }

  /** Most of these rows come into the key index {@linkplain SettledRecords#addTo together}. */
  private void handOver(SettledRecords.Group group, SnapshotWriter.Rows rows) {
    group.handOver(
        (document, batch) -> {
          rows.accept(group.partition(), batch);
          if (merge.rules().logsChanges(document.feed())) {
            log.acceptInserts(document.feed(), document.delivery(), batch, columns);
          }
          merge.listener().wroteRows(batch.rows());
        },
        (insert, document) ->
            rows.accept(
                Objects.requireNonNull(
                    document.needsWholeRows() ? apply(insert, null) : log(insert, null))));
  }

  /** The row to write, or null where it ends up deleted. */
  private @Nullable Record apply(Change change, @Nullable Record stored) {
    Record row = log(change, stored);
    if (change.stored() != null) {
      merge.index().remove(change.stored());
    }
    if (row != null) {
      merge.index().add(keys.read(row));
    }
    return row;
  }

  /** The same, but for the key index. */
  private @Nullable Record log(Change change, @Nullable Record stored) {
    RowMerger.Outcome outcome = merger.merge(change, stored);
    if (merge.rules().logsChanges(change.feed())) {
      outcome.effects().forEach(effect -> log.accept(effect.toChange(columns)));
    }
    merge.listener().wroteRows(1);
    return outcome.row();
  }
}
