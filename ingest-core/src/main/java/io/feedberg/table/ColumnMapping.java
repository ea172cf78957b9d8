package io.feedberg.table;

import java.io.Serializable;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Ties a column to the field that fills it. It is kept in the table's properties under the column's
 * ID, so it outlives any rename.
 *
 * @param field the field's key
 * @param name what the column was called when it was added
 * @param feed the feed that brought it
 */
public record ColumnMapping(String field, String name, String feed) implements Serializable {

  /** Null for a fixed column, and for one that someone else added. */
  public static @Nullable ColumnMapping of(Map<String, String> properties, int columnId) {
    String prefix = prefix(columnId);
    String field = properties.get(prefix + "field");
    return field == null
        ? null
        : new ColumnMapping(
            field,
            properties.getOrDefault(prefix + "name", field),
            properties.getOrDefault(prefix + "feed", ""));
  }

  Map<String, String> toProperties(int columnId) {
    String prefix = prefix(columnId);
    return Map.of(prefix + "field", field, prefix + "name", name, prefix + "feed", feed);
  }

  private static String prefix(int columnId) {
    return "feedberg.column." + columnId + ".";
  }
}
