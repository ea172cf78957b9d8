package io.feedberg.merge;

import io.feedberg.table.Column;
import io.feedberg.table.Columns;
import java.io.Serializable;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.Objects;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.Record;
import org.jspecify.annotations.Nullable;

/**
 * As much of a stored row as it takes to match it.
 *
 * @param guid differs from the id where the publisher has made a new one
 */
public record StoredRow(String feed, RowIdentity identity, @Nullable String guid)
    implements Serializable {
  private static final Column[] COLUMNS = {
    Column.FEED,
    Column.ID,
    Column._HASH,
    Column.LINK,
    Column.TITLE,
    Column.PUBLISHED,
    Column.UPDATED,
    Column._LAST_CHANGED,
    Column.GUID
  };

  /** The columns to read. */
  public static Schema projection(Columns columns) {
    return columns.select(COLUMNS);
  }

  /** From a row of the {@link #projection}. */
  public static StoredRow of(Record keys) {
    return of(keys::get);
  }

  /** From a whole row. */
  static StoredRow of(Record row, Columns columns) {
    return of(index -> row.get(columns.position(COLUMNS[index])));
  }

  private interface Values {
    @Nullable Object get(int index);
  }

  private static StoredRow of(Values values) {
    RowIdentity identity =
        new RowIdentity(
            String.valueOf(values.get(1)),
            Digest.parse((String) values.get(2)),
            RowIdentity.linkHash((String) values.get(3)),
            RowIdentity.titleHash((String) values.get(4)),
            instant(values.get(5)),
            instant(values.get(6)),
            Objects.requireNonNullElse(instant(values.get(7)), Instant.EPOCH));
    return new StoredRow(String.valueOf(values.get(0)), identity, (String) values.get(8));
  }

  private static @Nullable Instant instant(@Nullable Object time) {
    return time == null ? null : ((OffsetDateTime) time).toInstant();
  }

  /** The {@linkplain Version#slice(int) slice} of the keyed versions that bear on it. */
  public int slice(int slices) {
    return Version.slice(identity.id(), slices);
  }

  /** The family of its guid, where that is not the family of its id. */
  @Nullable String laterFamily() {
    String family = guid == null || guid.equals(identity.id()) ? null : RowIdentity.family(guid);
    return family == null || family.equals(identity.family()) ? null : family;
  }
}
