package io.feedberg.merge;

import io.feedberg.table.Column;
import io.feedberg.table.Columns;
import java.io.Serializable;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.Record;
import org.jspecify.annotations.Nullable;

/**
 * As much of a stored row as it takes to match it.
 *
 * @param guid differs from the id where the publisher has made a new one
 */
public record StoredRow(String feed, RowIdentity identity, @Nullable String guid, Instant firstSeen)
    implements Serializable {
  private static final List<Column> COLUMNS =
      List.of(
          Column.FEED,
          Column.ID,
          Column._HASH,
          Column.LINK,
          Column.ENCLOSURES,
          Column.TITLE,
          Column.PUBLISHED,
          Column.UPDATED,
          Column._LAST_CHANGED,
          Column.GUID,
          Column._FIRST_SEEN);

  /** The columns to read, and the way from a row of them to a stored row. */
  public static final class Projection {
    private final Schema schema;
    private final Map<Column, Integer> positions = new EnumMap<>(Column.class);

    private Projection(Columns columns, Schema schema) {
      this.schema = schema;
      for (Column column : COLUMNS) {
        if (columns.has(column)) {
          positions.put(column, schema.columns().indexOf(columns.at(columns.position(column))));
        }
      }
    }

    public Schema schema() {
      return schema;
    }

    public StoredRow read(Record row) {
      Digest hash = Digest.parse((String) get(row, Column._HASH));
      String link = (String) get(row, Column.LINK);
      RowIdentity identity =
          new RowIdentity(
              String.valueOf(get(row, Column.ID)),
              hash,
              RowIdentity.linkHash(link != null ? link : enclosure(row)),
              RowIdentity.titleHash((String) get(row, Column.TITLE)),
              RowIdentity.apartFromQuery(
                  hash, RowIdentity.withoutQuery(link), time(row, Column.PUBLISHED)),
              time(row, Column.PUBLISHED),
              time(row, Column.UPDATED),
              Objects.requireNonNullElse(time(row, Column._LAST_CHANGED), Instant.EPOCH));
      return new StoredRow(
          String.valueOf(get(row, Column.FEED)),
          identity,
          (String) get(row, Column.GUID),
          Objects.requireNonNullElse(time(row, Column._FIRST_SEEN), Instant.EPOCH));
    }

    private @Nullable Object get(Record row, Column column) {
      Integer position = positions.get(column);
      return position == null ? null : row.get(position);
    }

    private @Nullable String enclosure(Record row) {
      return get(row, Column.ENCLOSURES) instanceof List<?> all
              && !all.isEmpty()
              && all.get(0) instanceof Record first
          ? (String) first.get(0)
          : null;
    }

    private @Nullable Instant time(Record row, Column column) {
      return get(row, column) instanceof OffsetDateTime time ? time.toInstant() : null;
    }
  }

  /** For reading no more than it takes. */
  public static Projection projection(Columns columns) {
    return new Projection(
        columns, columns.select(COLUMNS.stream().filter(columns::has).toArray(Column[]::new)));
  }

  public static Projection ofWholeRows(Columns columns) {
    return new Projection(columns, columns.schema());
  }

  /** The {@linkplain Version#slice(int) slice} of the keyed versions that bear on it. */
  public int slice(int slices) {
    return Version.slice(identity.id(), slices);
  }

  /** The family of its guid, where that is not the family of its id. */
  public @Nullable String laterFamily() {
    String family = guid == null || guid.equals(identity.id()) ? null : RowIdentity.family(guid);
    return family == null || family.equals(identity.family()) ? null : family;
  }
}
