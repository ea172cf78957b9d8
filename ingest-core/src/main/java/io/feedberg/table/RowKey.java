package io.feedberg.table;

import java.io.Serializable;
import org.apache.iceberg.data.Record;

/** What identifies a row of the entries table. */
public record RowKey(String feed, String id) implements Serializable {
  public static RowKey of(Record row, Columns columns) {
    return new RowKey(
        String.valueOf(columns.get(row, Column.FEED)), String.valueOf(columns.get(row, Column.ID)));
  }
}
