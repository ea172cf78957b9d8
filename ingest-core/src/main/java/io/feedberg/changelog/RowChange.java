package io.feedberg.changelog;

import io.feedberg.storage.RowJson;
import io.feedberg.table.Column;
import io.feedberg.table.Columns;
import io.feedberg.table.RowKey;
import java.io.Serializable;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.data.Record;
import org.jspecify.annotations.Nullable;

/**
 * An insert, update or delete of one row.
 *
 * @param source the delivery that made it, if any
 * @param published the row's date after it, by which that row is found again
 * @param before the row as it was, in {@link io.feedberg.storage.RowJson}; null for an insert
 */
public record RowChange(
    Op op,
    String feed,
    String id,
    @Nullable String source,
    @Nullable Instant published,
    @Nullable String before)
    implements Serializable {
  public enum Op {
    INSERT,
    UPDATE,
    DELETE
  }

  /** Takes whole rows, of which one may be null. */
  public static RowChange of(
      Columns columns, @Nullable Record before, @Nullable Record after, @Nullable String source) {
    Record row = after != null ? after : Objects.requireNonNull(before);
    return new RowChange(
        before == null ? Op.INSERT : after == null ? Op.DELETE : Op.UPDATE,
        String.valueOf(columns.get(row, Column.FEED)),
        String.valueOf(columns.get(row, Column.ID)),
        source,
        columns.get(row, Column.PUBLISHED) instanceof OffsetDateTime time ? time.toInstant() : null,
        before == null ? null : json(before));
  }

  /** Without its nulls, which in a table of many feeds are most of a row. */
  public static String json(Record row) {
    Map<String, @Nullable Object> fields = RowJson.fields(row);
    fields.values().removeIf(Objects::isNull);
    return RowJson.text(fields);
  }

  public RowKey key() {
    return new RowKey(feed, id);
  }
}
