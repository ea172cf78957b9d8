package io.feedberg.table;

import io.feedberg.config.FieldType;
import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Ties a column to the field that fills it. It is kept in the table's properties under the column's
 * ID, so it outlives any rename.
 *
 * @param field the field's key
 * @param name what the column was called when it was added
 * @param feed the feed that brought it
 * @param heading the header's text that it belongs to, where that says more than the key
 * @param retyped the type that {@code schema retype} gave it
 */
public record ColumnMapping(
    String field, String name, String feed, @Nullable String heading, @Nullable FieldType retyped)
    implements Serializable {

  /** Null for a fixed column, and for one that someone else added. */
  public static @Nullable ColumnMapping of(Map<String, String> properties, int columnId) {
    String prefix = prefix(columnId);
    String field = properties.get(prefix + "field");
    String retyped = properties.get(prefix + "retyped");
    return field == null
        ? null
        : new ColumnMapping(
            field,
            properties.getOrDefault(prefix + "name", field),
            properties.getOrDefault(prefix + "feed", ""),
            properties.get(prefix + "heading"),
            retyped == null ? null : FieldType.parse(retyped));
  }

  ColumnMapping withHeading(String text) {
    return new ColumnMapping(field, name, feed, text, retyped);
  }

  ColumnMapping retypedAs(FieldType type) {
    return new ColumnMapping(field, name, feed, heading, type);
  }

  Map<String, String> toProperties(int columnId) {
    String prefix = prefix(columnId);
    Map<String, String> properties =
        new HashMap<>(
            Map.of(prefix + "field", field, prefix + "name", name, prefix + "feed", feed));
    if (heading != null) {
      properties.put(prefix + "heading", heading);
    }
    if (retyped != null) {
      properties.put(prefix + "retyped", retyped.toString());
    }
    return properties;
  }

  private static String prefix(int columnId) {
    return "feedberg.column." + columnId + ".";
  }
}
