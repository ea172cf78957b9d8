package io.feedberg.merge.local;

import io.feedberg.storage.RowFiles;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.ObjIntConsumer;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.Record;

/**
 * The stored rows that a plan looks at more than once. They are kept while there is room, and else
 * read again.
 */
final class EditedRows {
  private static final long KEPT_BYTES = Runtime.getRuntime().maxMemory() / 16;

  private final RowFiles files;
  private final Schema schema;
  private final Map<String, Map<Integer, Record>> kept = new ConcurrentHashMap<>();
  private final AtomicLong bytes = new AtomicLong();

  EditedRows(RowFiles files, Schema schema) {
    this.files = files;
    this.schema = schema;
  }

  static BitSet positions(Collection<Integer> positions) {
    BitSet set = new BitSet();
    positions.forEach(set::set);
    return set;
  }

  /**
   * Hands over whole rows, which the action must not change. One thread at a time may ask for a
   * file.
   */
  void forEachAt(FileScanTask file, BitSet positions, ObjIntConsumer<Record> action) {
    Map<Integer, Record> known =
        kept.computeIfAbsent(file.file().location(), absent -> new HashMap<>());
    if (positions.stream().allMatch(known::containsKey)) {
      positions.stream()
          .forEach(
              position -> action.accept(Objects.requireNonNull(known.get(position)), position));
      return;
    }
    files.forEachAt(
        file,
        schema,
        positions,
        (row, position) -> {
          if (bytes.addAndGet(RowFiles.heapBytes(row)) <= KEPT_BYTES) {
            known.put(position, row);
          }
          action.accept(row, position);
        });
  }
}
