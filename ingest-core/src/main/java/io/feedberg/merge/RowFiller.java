package io.feedberg.merge;

import io.feedberg.config.FieldType;
import io.feedberg.conform.ColumnValue;
import io.feedberg.conform.Field;
import io.feedberg.conform.Row;
import io.feedberg.conform.Values;
import io.feedberg.parse.Enclosure;
import io.feedberg.parse.Nested;
import io.feedberg.table.Column;
import io.feedberg.table.Columns;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;

/** Puts a version's values into the table's columns. */
final class RowFiller {
  private final Columns columns;
  private final Function<byte[], CharSequence> prose;
  private final Record blank;
  private final int[] valuePositions;
  private final Map<SourceDocument, Set<String>> sharedNames =
      Collections.synchronizedMap(new IdentityHashMap<>());

  RowFiller(Columns columns, Function<byte[], CharSequence> prose) {
    this.columns = columns;
    this.prose = prose;
    blank = GenericRecord.create(columns.schema());
    valuePositions = IntStream.range(0, blank.size()).filter(columns::holdsValues).toArray();
  }

  /** The columns that a source fills, but for {@code _extra}. */
  int[] valuePositions() {
    return valuePositions;
  }

  /** A copy of a row's {@code _extra}. */
  Map<Object, Object> extra(Record row) {
    return columns.get(row, Column._EXTRA) instanceof Map<?, ?> extra
        ? new LinkedHashMap<>(extra)
        : new LinkedHashMap<>();
  }

  /** A copy of the row, or a new one, with the version's values. */
  Record fill(Version version, @Nullable Record stored) {
    Record row = blank.copy();
    for (int position = 0; stored != null && position < row.size(); position++) {
      row.set(position, stored.get(position));
    }
    SourceDocument document = version.document();
    Row values = EncodedRow.decode(version);
    boolean isWhole = stored == null || !document.hasPatches();
    if (isWhole) {
      for (int position : valuePositions) {
        row.set(position, null);
      }
      columns.set(
          row, Column.CATEGORIES, values.categories().isEmpty() ? null : values.categories());
      columns.set(
          row,
          Column.ENCLOSURES,
          values.enclosures().isEmpty()
              ? null
              : values.enclosures().stream().map(this::enclosure).toList());
    }
    if (isWhole || document.schema().setsUpdated()) {
      columns.set(row, Column.UPDATED, utc(values.updated()));
    }
    if (isWhole || document.schema().setsPublished()) {
      columns.set(
          row,
          Column.PUBLISHED,
          values.published() != null ? utc(values.published()) : columns.get(row, Column.UPDATED));
    }
    Map<Object, Object> extra = isWhole ? new LinkedHashMap<>() : extra(row);
    Map<String, Integer> arrays = new HashMap<>();
    for (Row.Cell cell : values.cells()) {
      Field field = cell.field();
      int position = columns.position(field);
      if (field.placement() == Field.Placement.NESTED) {
        if (position != Columns.NONE) {
          arrays.put(field.key(), position);
          place(cell, position, document, row, extra);
        }
      } else if (!isInArray(field, position, arrays)) {
        place(cell, position, document, row, extra);
      }
    }
    columns.set(row, Column._EXTRA, extra.isEmpty() ? null : extra);
    return row;
  }

  /** Whether a nested column has taken the field's values, and it has no column of its own. */
  private static boolean isInArray(Field field, int position, Map<String, Integer> arrays) {
    if (field.placement() == Field.Placement.FLATTENED) {
      return position == Columns.NONE;
    }
    return !arrays.isEmpty()
        && field.placement() == Field.Placement.DISCOVERED
        && (position == Columns.NONE || arrays.containsValue(position))
        && Nested.keysCovering(field.key()).stream().anyMatch(arrays::containsKey);
  }

  /** The column takes what fits, and {@code _extra} all the values if anything is left. */
  private void place(
      Row.Cell cell, int position, SourceDocument document, Record row, Map<Object, Object> extra) {
    List<String> values = cell.values();
    boolean isWhole = values.isEmpty();
    if (position != Columns.NONE) {
      Type type = columns.at(position).type();
      FieldType retyped = columns.retyped(position);
      if (values.isEmpty()) {
        row.set(position, null);
      } else if (type.isNestedType() || retyped != null) {
        ColumnValue value =
            CellValues.valueOf(cell, columns, position, document.schema().notation());
        row.set(position, value == null ? null : value.value());
        isWhole =
            value != null
                && value.isWhole()
                && (values.size() == 1 || type.isNestedType() || retyped == FieldType.Logical.JSON);
      } else {
        Object first =
            document.hasPosts() && isProse(position) && values instanceof EncodedRow.Texts texts
                ? prose.apply(texts.utf8(0))
                : Values.read(type.asPrimitiveType(), values.get(0));
        row.set(position, first);
        isWhole = first != null && values.size() == 1;
      }
    }
    if (!isWhole) {
      extra.put(extraKey(cell.field(), document), values);
    } else if (document.hasPatches() && !extra.isEmpty()) {
      extra.remove(extraKey(cell.field(), document));
    }
  }

  private boolean isProse(int position) {
    return position == columns.position(Column.CONTENT)
        || position == columns.position(Column.SUMMARY);
  }

  private String extraKey(Field field, SourceDocument document) {
    return StatedColumns.extraKey(
        field, sharedNames.computeIfAbsent(document, StatedColumns::sharedNames));
  }

  private Record enclosure(Enclosure enclosure) {
    Record row =
        GenericRecord.create(
            columns
                .at(columns.position(Column.ENCLOSURES))
                .type()
                .asListType()
                .elementType()
                .asStructType());
    row.set(0, enclosure.url());
    row.set(1, enclosure.type());
    row.set(2, enclosure.length());
    return row;
  }

  private static @Nullable OffsetDateTime utc(@Nullable Instant time) {
    return time == null ? null : time.atOffset(ZoneOffset.UTC);
  }
}
