package io.feedberg.run;

import io.feedberg.storage.StrictTransaction;
import java.util.UUID;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;

/**
 * A sequence number of the entries table, kept in a property of a table beside it as {@code
 * UUID@SEQUENCE}. It only rises, and starts again at 0 for a new entries table.
 */
record Watermark(String property) {

  long read(Table beside, UUID entries) {
    String prefix = entries + "@";
    String mark = beside.properties().getOrDefault(property, "");
    return mark.startsWith(prefix) ? Long.parseLong(mark.substring(prefix.length())) : 0;
  }

  void raise(StrictTransaction beside, UUID entries, long sequence) {
    beside.setProperty(property, entries + "@" + Math.max(sequence, read(beside.table(), entries)));
  }

  static Stream<Snapshot> snapshotsAfter(Table entries, long sequence) {
    return StreamSupport.stream(entries.snapshots().spliterator(), false)
        .filter(snapshot -> snapshot.sequenceNumber() > sequence);
  }

  static long newest(Stream<Snapshot> snapshots) {
    return snapshots.mapToLong(Snapshot::sequenceNumber).max().orElse(0);
  }
}
