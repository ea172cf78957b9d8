package io.feedberg.table;

import io.feedberg.config.FieldType;
import io.feedberg.config.Names;
import io.feedberg.conform.Field;
import io.feedberg.parse.Nested;
import java.io.Serializable;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Finds a field's column, among those that a table has or is about to get. */
final class FieldIndex implements Serializable {
  private final Map<String, Integer> byField = new HashMap<>();
  private final Map<String, Integer> nestedByField = new HashMap<>();
  private final Map<String, Integer> byName = new HashMap<>();
  private final Map<String, Integer> byHeading = new HashMap<>();
  private final Map<Integer, String> headings = new HashMap<>();

  /** The keys of the fields that have columns, and of all that those lie in. */
  private final Set<String> flattened = new HashSet<>();

  static FieldIndex of(Columns columns) {
    FieldIndex index = new FieldIndex();
    for (int position = 0; position < columns.schema().columns().size(); position++) {
      index.byName.putIfAbsent(columns.at(position).name(), position);
      ColumnMapping mapping = columns.mapping(position);
      if (mapping != null) {
        index.put(position, mapping, FieldType.of(columns.at(position).type()));
      }
    }
    for (Column column : Column.values()) {
      if (column.isText() && columns.has(column)) {
        index.byField.put(column.originalName(), columns.position(column));
        index.byName.put(column.originalName(), columns.position(column));
      }
    }
    return index;
  }

  void put(int position, ColumnMapping mapping, FieldType type) {
    Map<String, Integer> fields = type.isNested() ? nestedByField : byField;
    byName.put(mapping.name(), position);
    fields.putIfAbsent(mapping.field(), position);
    List<String> covering = Nested.keysCovering(mapping.field());
    flattened.addAll(covering.subList(type.isNested() ? 1 : 0, covering.size()));
    if (mapping.heading() != null) {
      byHeading.put(mapping.heading(), position);
      headings.put(position, mapping.heading());
    }
  }

  /**
   * A contract names its column, by its first or its present name. Other fields go by their key.
   */
  int position(Field field) {
    return switch (field.placement()) {
      case CONTRACTED -> byName.getOrDefault(field.name(), Columns.NONE);
      case DISCOVERED -> discovered(field);
      case NESTED -> nestedByField.getOrDefault(field.key(), Columns.NONE);
      case FLATTENED -> byField.getOrDefault(field.key(), Columns.NONE);
      case EXTRA -> Columns.NONE;
    };
  }

  /** A heading has its own column. A new one takes its key's, unless that has another heading. */
  private int discovered(Field field) {
    String heading = field.heading() == null ? field.key() : field.heading().text();
    Integer own = byHeading.get(heading);
    if (own != null) {
      return own;
    }
    int position = ofKey(field.key());
    String other = headings.get(position);
    if (field.heading() == null) {
      return other == null || Names.of(other).equals(field.key()) ? position : Columns.NONE;
    } else if (position != Columns.NONE && other == null) {
      return position;
    }
    return headings.containsKey(ofKey(heading)) ? Columns.NONE : ofKey(heading);
  }

  private int ofKey(String key) {
    Integer position = byField.getOrDefault(key, nestedByField.get(key));
    return position != null
        ? position
        : nestedByField.getOrDefault(Nested.ofElement(key), Columns.NONE);
  }

  /** Whether the values at this key have columns in flattened form. */
  boolean isFlattened(String key) {
    return flattened.contains(key);
  }

  /** Whether the key is that of a nested column, or of something in one. */
  boolean isNested(String key) {
    return !nestedByField.isEmpty()
        && Nested.keysCovering(key).stream().anyMatch(nestedByField::containsKey);
  }

  boolean isHeaded(String key) {
    return headings.containsKey(ofKey(key));
  }
}
