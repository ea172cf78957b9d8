package io.feedberg.table;

import io.feedberg.storage.StrictTransaction;
import java.util.UUID;
import org.apache.iceberg.Table;

/**
 * A sequence number of the entries table, kept in a property of a table beside it as {@code
 * UUID@SEQUENCE}. It only rises, and starts again at 0 for a new entries table.
 */
public record SequenceMark(String property) {
  public long read(Table beside, UUID entries) {
    String prefix = entries + "@";
    String mark = beside.properties().getOrDefault(property, "");
    return mark.startsWith(prefix) ? Long.parseLong(mark.substring(prefix.length())) : 0;
  }

  public void raise(StrictTransaction beside, UUID entries, long sequence) {
    beside.setProperty(property, entries + "@" + Math.max(sequence, read(beside.table(), entries)));
  }
}
