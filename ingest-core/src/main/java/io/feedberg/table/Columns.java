package io.feedberg.table;

import io.feedberg.conform.Field;
import java.io.Serializable;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Which column of one version of the entries table holds what. */
public final class Columns implements Serializable {
  /** The position of a field that has no column. */
  public static final int NONE = -1;

  private final Schema schema;
  private final Map<Column, Integer> fixed = new EnumMap<>(Column.class);
  private final @Nullable ColumnMapping[] mappings;
  private final Map<String, Integer> byField = new HashMap<>();
  private final Map<String, Integer> byName = new HashMap<>();

  public Columns(Table table) {
    this(table, table.schema());
  }

  /** The columns of any schema that the table has had. */
  public Columns(Table table, Schema schema) {
    this.schema = schema;
    List<Types.NestedField> all = schema.columns();
    mappings = new ColumnMapping[all.size()];
    for (int position = 0; position < all.size(); position++) {
      ColumnMapping mapping = ColumnMapping.of(table.properties(), all.get(position).fieldId());
      mappings[position] = mapping;
      byName.putIfAbsent(all.get(position).name(), position);
      if (mapping != null) {
        byField.put(mapping.field(), position);
        byName.put(mapping.name(), position);
      }
    }
    for (Column column : Column.values()) {
      fixed.put(
          column, all.indexOf(Objects.requireNonNull(EntriesLayout.find(table, schema, column))));
      if (column.isText()) {
        byField.put(column.originalName(), position(column));
        byName.put(column.originalName(), position(column));
      }
    }
  }

  public Schema schema() {
    return schema;
  }

  public int position(Column column) {
    return Objects.requireNonNull(fixed.get(column));
  }

  /** The column's name today. */
  public String name(Column column) {
    return at(position(column)).name();
  }

  /** What a fixed column was first called. */
  String originalName(int position) {
    return Arrays.stream(Column.values())
        .filter(column -> position(column) == position)
        .findFirst()
        .orElseThrow()
        .originalName();
  }

  public Types.NestedField at(int position) {
    return schema.columns().get(position);
  }

  /** A schema of just these columns, in this order. */
  public Schema select(Column... columns) {
    return new Schema(Arrays.stream(columns).map(column -> at(position(column))).toList());
  }

  /**
   * A contract names its column, by its first or its present name. Other fields go by their key.
   */
  public int position(Field field) {
    return switch (field.placement()) {
      case CONTRACTED -> byName.getOrDefault(field.name(), NONE);
      case DISCOVERED -> byField.getOrDefault(field.key(), NONE);
      case EXTRA -> NONE;
    };
  }

  public @Nullable ColumnMapping mapping(int position) {
    return mappings[position];
  }

  public boolean isFixed(int position) {
    return fixed.containsValue(position);
  }

  /** A column that someone else added. A merge leaves its values alone. */
  public boolean isForeign(int position) {
    return mapping(position) == null && !isFixed(position);
  }

  /** Whether a field may fill it: all but the key, the dates, the lists and the bookkeeping. */
  boolean isFillable(int position) {
    return !isFixed(position) || byField.containsValue(position);
  }
}
