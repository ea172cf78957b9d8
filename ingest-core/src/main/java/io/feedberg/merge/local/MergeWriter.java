package io.feedberg.merge.local;

import io.feedberg.merge.Change;
import io.feedberg.merge.RowMerger;
import io.feedberg.merge.StoredRow;
import io.feedberg.merge.index.KeyIndex;
import io.feedberg.storage.CopyOnWriteWriter;
import io.feedberg.storage.Parallel;
import io.feedberg.storage.RowFiles;
import io.feedberg.table.Columns;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.avro.util.Utf8;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.data.Record;
import org.jspecify.annotations.Nullable;

/**
 * Writes a plan's files: first each file with an edited row again, along with what its day has
 * gained, then a new file for each other day that gains rows. A file that only has new neighbours
 * is left alone.
 */
final class MergeWriter {
  /** Rows that an edit moves to another day wait in memory, up to about this much of the heap. */
  private static final long MOVED_BYTES = Runtime.getRuntime().maxMemory() / 16;

  private static final int ROW_OVERHEAD_BYTES = 512;

  /** The rows that one day gains. */
  private record Gain(List<Change> inserts, List<Record> moved) {
    Gain() {
      this(new ArrayList<>(), new ArrayList<>());
    }
  }

  private final CopyOnWriteWriter writer;
  private final StoredRow.Projection keys;
  private final RowMerger rowMerger;
  private final KeyIndex index;
  private final MergeListener listener;
  private final Map<Integer, Gain> gains = new HashMap<>();
  private long movedBytes;

  MergeWriter(
      CopyOnWriteWriter writer,
      Columns columns,
      RowMerger rowMerger,
      KeyIndex index,
      MergeListener listener) {
    this.writer = writer;
    this.keys = StoredRow.ofWholeRows(columns);
    this.rowMerger = rowMerger;
    this.index = index;
    this.listener = listener;
  }

  void write(List<Change> inserts, Map<FileScanTask, Map<Integer, Change>> edits) {
    inserts.forEach(change -> gain(change.last().identity().day()).inserts.add(change));
    // Edits mostly move entries forwards, so the earlier days go first.
    Parallel.forEach(
        edits.entrySet().stream()
            .sorted(Comparator.comparingInt(edit -> dayOf(edit.getValue())))
            .toList(),
        edit -> edit(edit.getKey(), edit.getValue()));
    Parallel.forEach(
        gains.values().stream().flatMap(MergeWriter::fileSized).toList(), this::writeAlone);
  }

  private static int dayOf(Map<Integer, Change> changes) {
    return Objects.requireNonNull(changes.values().iterator().next().stored()).identity().day();
  }

  private void edit(FileScanTask file, Map<Integer, Change> changes) {
    AtomicInteger next = new AtomicInteger();
    writer.write(
        rows -> {
          writer.remove(
              file,
              stored -> {
                Change change = changes.get(next.getAndIncrement());
                if (change == null) {
                  rows.accept(stored);
                } else {
                  revise(change, RowFiles.decode(stored), rows);
                }
              });
          handOver(takeSmallGain(dayOf(changes)), rows);
        });
  }

  private void revise(Change change, Record stored, Consumer<Record> sameDay) {
    StoredRow before = Objects.requireNonNull(change.stored());
    index.remove(before);
    Record row = Objects.requireNonNull(rowMerger.merge(change, stored).row());
    int day = note(row).identity().day();
    if (day == before.identity().day()) {
      sameDay.accept(row);
    } else {
      move(row, day);
    }
  }

  /** A large one is left to be written side by side with others. */
  private synchronized Gain takeSmallGain(int day) {
    Gain gain = gains.get(day);
    if (gain == null || gain.inserts.size() >= CopyOnWriteWriter.FILE_ROWS / 2) {
      return new Gain();
    }
    gains.remove(day);
    return gain;
  }

  private synchronized void move(Record row, int day) {
    gain(day).moved.add(row);
    movedBytes += ROW_OVERHEAD_BYTES;
    for (int position = 0; position < row.size(); position++) {
      movedBytes += sizeOf(row.get(position));
    }
    if (movedBytes > MOVED_BYTES) {
      for (Gain gain : gains.values()) {
        writer.write(gain.moved::forEach);
        gain.moved.clear();
      }
      movedBytes = 0;
    }
  }

  private static long sizeOf(@Nullable Object value) {
    return value instanceof Utf8 text
        ? text.getByteLength()
        : value instanceof String text ? 2L * text.length() : 0;
  }

  private Gain gain(int day) {
    return gains.computeIfAbsent(day, absent -> new Gain());
  }

  /** Undated records all fall into one day, and its files can be written side by side. */
  private static Stream<Gain> fileSized(Gain day) {
    List<Change> inserts = day.inserts;
    return IntStream.iterate(
            0,
            start -> start == 0 || start < inserts.size(),
            start -> start + CopyOnWriteWriter.FILE_ROWS)
        .mapToObj(
            start ->
                new Gain(
                    inserts.subList(
                        start, Math.min(inserts.size(), start + CopyOnWriteWriter.FILE_ROWS)),
                    start == 0 ? day.moved : List.of()));
  }

  private void writeAlone(Gain gain) {
    writer.write(rows -> handOver(gain, rows));
  }

  private void handOver(Gain gain, Consumer<Record> rows) {
    gain.moved.forEach(rows);
    for (Change insert : gain.inserts) {
      Record row = Objects.requireNonNull(rowMerger.merge(insert, null).row());
      note(row);
      rows.accept(row);
    }
  }

  private StoredRow note(Record row) {
    StoredRow stored = keys.read(row);
    index.add(stored);
    listener.wroteRow();
    return stored;
  }
}
