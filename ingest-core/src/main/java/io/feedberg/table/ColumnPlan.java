package io.feedberg.table;

import io.feedberg.config.FieldType;
import io.feedberg.config.Limits;
import io.feedberg.storage.StrictTransaction;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.UpdateProperties;
import org.apache.iceberg.UpdateSchema;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** The columns that a table is to have: those that it has, by position, and then the new ones. */
final class ColumnPlan {
  /**
   * One column.
   *
   * @param grownBy the feed that has changed its type
   */
  private record Planned(
      String name, @Nullable ColumnMapping mapping, FieldType type, @Nullable String grownBy) {}

  final FieldIndex index;

  private final Columns columns;
  private final int present;
  private final List<Planned> planned = new ArrayList<>();
  private final Set<Column> addedFixed = EnumSet.noneOf(Column.class);
  private final Set<String> takenNames = new HashSet<>();
  private final Map<String, Integer> widthOfFeed = new HashMap<>();
  private int width;

  ColumnPlan(Table table, Columns columns) {
    this.columns = columns;
    index = FieldIndex.of(columns);
    present = columns.schema().columns().size();
    table.spec().fields().forEach(partition -> takenNames.add(partition.name()));
    for (Column column : Column.values()) {
      takenNames.add(column.originalName());
    }
    for (int position = 0; position < present; position++) {
      Types.NestedField column = columns.at(position);
      ColumnMapping mapping = columns.mapping(position);
      FieldType type = FieldType.of(column.type());
      planned.add(new Planned(column.name(), mapping, type, null));
      takenNames.add(column.name().toLowerCase(Locale.ROOT));
      if (mapping != null) {
        takenNames.add(mapping.name());
      }
      count(mapping == null ? "" : mapping.feed(), columns.isFixed(position) ? 0 : type.width());
    }
  }

  private void count(String feed, int more) {
    width += more;
    widthOfFeed.merge(feed, more, Integer::sum);
  }

  /** How many more columns, or members of nested ones, the feed may discover. */
  int room(String feed) {
    return Math.min(
        Limits.COLUMNS_PER_FEED - widthOfFeed.getOrDefault(feed, 0),
        Limits.COLUMNS_PER_TABLE - width);
  }

  FieldType type(int position) {
    return planned.get(position).type;
  }

  @Nullable ColumnMapping mapping(int position) {
    return position == Columns.NONE ? null : planned.get(position).mapping;
  }

  /**
   * Whether a field may fill it: all but the key, the dates, a post's lists and the bookkeeping.
   */
  boolean isFillable(int position) {
    return position >= present || columns.isFillable(position);
  }

  boolean isForeign(int position) {
    return mapping(position) == null && !columns.isFixed(position);
  }

  boolean isTaken(String name) {
    return takenNames.contains(name);
  }

  String freeName(String wanted) {
    String name = wanted;
    for (int suffix = 2; isTaken(name); suffix++) {
      name = wanted + "_" + suffix;
    }
    return name;
  }

  void add(Column column) {
    addedFixed.add(column);
  }

  void add(ColumnMapping mapping, FieldType type) {
    index.put(planned.size(), mapping, type);
    planned.add(new Planned(mapping.name(), mapping, type, null));
    takenNames.add(mapping.name());
    count(mapping.feed(), type.width());
  }

  void map(int position, ColumnMapping mapping) {
    Planned column = planned.get(position);
    index.put(position, mapping, column.type);
    planned.set(position, new Planned(column.name, mapping, column.type, column.grownBy));
  }

  void grow(int position, FieldType type, String feed) {
    Planned column = planned.get(position);
    if (!type.equals(column.type)) {
      count(feed, type.width() - column.type.width());
      planned.set(position, new Planned(column.name, column.mapping, type, feed));
    }
  }

  /** Stages one new schema, if any is needed, and the properties that go with it. */
  void write(StrictTransaction transaction, String runId) {
    Table table = transaction.table();
    Map<Integer, String> grownBy = new HashMap<>();
    List<Types.NestedField> grown = new ArrayList<>();
    for (int position = 0; position < present; position++) {
      Planned column = planned.get(position);
      if (column.grownBy != null) {
        grownBy.put(columns.at(position).fieldId(), column.grownBy);
        grown.add(Types.NestedField.optional(grown.size(), column.name, column.type.stored()));
      }
    }
    Map<String, String> properties = new HashMap<>();
    if (planned.size() > present || !grown.isEmpty() || !addedFixed.isEmpty()) {
      UpdateSchema update = table.updateSchema();
      if (!grown.isEmpty()) {
        update.unionByNameWith(
            new Schema(
                TypeUtil.assignFreshIds(
                        Types.StructType.of(grown), new AtomicInteger()::incrementAndGet)
                    .asStructType()
                    .fields()));
      }
      addedFixed.forEach(
          column ->
              update.addColumn(
                  null, column.originalName(), column.field().type(), column.field().doc()));
      planned
          .subList(present, planned.size())
          .forEach(column -> update.addColumn(null, column.name, column.type.stored()));
      update.commit();
      properties.putAll(SchemaHistory.attribution(transaction, runId, grownBy));
    }
    for (int position = 0; position < planned.size(); position++) {
      Planned column = planned.get(position);
      if (column.mapping != null
          && (position >= present || !column.mapping.equals(columns.mapping(position)))) {
        properties.putAll(
            column.mapping.toProperties(table.schema().asStruct().field(column.name).fieldId()));
      }
    }
    if (!properties.isEmpty()) {
      UpdateProperties update = table.updateProperties();
      properties.forEach(update::set);
      update.commit();
    }
  }
}
