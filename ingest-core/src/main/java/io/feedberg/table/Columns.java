package io.feedberg.table;

import io.feedberg.config.FieldType;
import io.feedberg.conform.Field;
import java.io.Serializable;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Which column of one version of the entries table holds what. */
public final class Columns implements Serializable {
  /** The position of a field that has no column. */
  public static final int NONE = -1;

  private final Schema schema;
  private final Map<Column, Integer> fixed = new EnumMap<>(Column.class);
  private final @Nullable Column[] fixedAt;
  private final @Nullable ColumnMapping[] mappings;
  private final FieldIndex index;

  public Columns(Table table) {
    this(table, table.schema());
  }

  /** The columns of any schema that the table has had. */
  public Columns(Table table, Schema schema) {
    this.schema = schema;
    List<Types.NestedField> all = schema.columns();
    mappings = new ColumnMapping[all.size()];
    for (int position = 0; position < all.size(); position++) {
      mappings[position] = ColumnMapping.of(table.properties(), all.get(position).fieldId());
    }
    fixedAt = new Column[all.size()];

    for (Map.Entry<Column, Types.NestedField> found :
        EntriesLayout.find(table, schema).entrySet()) {
      Column column = found.getKey();
      fixed.put(column, all.indexOf(found.getValue()));
      fixedAt[position(column)] = column;
    }
    index = FieldIndex.of(this);
  }

  public Schema schema() {
    return schema;
  }

  /** {@link #NONE} for one that no entry has needed yet. */
  public int position(Column column) {
    Integer position = fixed.get(column);
    return position == null ? NONE : position;
  }

  public boolean has(Column column) {
    return position(column) != NONE;
  }

  public @Nullable Object get(Record row, Column column) {
    return has(column) ? row.get(position(column)) : null;
  }

  /** A column that the table lacks can only be given null. */
  public void set(Record row, Column column, @Nullable Object value) {
    if (value != null || has(column)) {
      row.set(position(column), value);
    }
  }

  /** The column's name today. */
  public String name(Column column) {
    return at(position(column)).name();
  }

  /** What a column was first called. */
  public String originalName(int position) {
    Column column = fixedAt[position];
    ColumnMapping mapping = mapping(position);
    return column != null
        ? column.originalName()
        : mapping != null ? mapping.name() : at(position).name();
  }

  /** Whether a source's values go there: not the key, the bookkeeping or someone else's column. */
  public boolean holdsValues(int position) {
    Column column = fixedAt[position];
    return column != null ? column.holdsValues() : mapping(position) != null;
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
    return index.position(field);
  }

  public @Nullable ColumnMapping mapping(int position) {
    return mappings[position];
  }

  /** The type that {@code schema retype} gave the column, if any. */
  public @Nullable FieldType retyped(int position) {
    ColumnMapping mapping = mappings[position];
    return mapping == null ? null : mapping.retyped();
  }

  public boolean isFixed(int position) {
    return fixedAt[position] != null;
  }

  /** A column that someone else added. A merge leaves its values alone. */
  public boolean isForeign(int position) {
    return mapping(position) == null && !isFixed(position);
  }

  /** Whether a field may fill it: all but the key, the dates, the lists and the bookkeeping. */
  boolean isFillable(int position) {
    Column column = fixedAt[position];
    return column == null || column.isText();
  }
}
