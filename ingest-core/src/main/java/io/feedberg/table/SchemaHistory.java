package io.feedberg.table;

import io.feedberg.config.ConfigException;
import io.feedberg.storage.StrictTransaction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * Every schema that the entries table has had, and who made it. The run behind a schema is kept in
 * the table's properties, in the same commit as the schema, so no crash can part them.
 */
public final class SchemaHistory {

  /**
   * One Iceberg schema.
   *
   * @param runId null for the first schema, and for one that someone made outside feedberg
   */
  public record Version(int schemaId, @Nullable String runId, List<SchemaChange> changes) {}

  private SchemaHistory() {}

  /** Oldest first. */
  public static List<Version> of(Table table) {
    List<Version> versions = new ArrayList<>();
    Integer previous = null;
    for (int id : new TreeSet<>(table.schemas().keySet())) {
      String parent = table.properties().get(prefix(id) + "parent");
      Integer from = parent == null ? previous : Integer.valueOf(parent);
      List<SchemaChange> changes =
          from != null && table.schemas().containsKey(from) ? diff(table, from, id) : List.of();
      versions.add(new Version(id, table.properties().get(prefix(id) + "run"), changes));
      previous = id;
    }
    return versions;
  }

  public static List<SchemaChange> diff(Table table, int fromId, int toId) {
    Types.StructType from = schema(table, fromId).asStruct();
    Types.StructType to = schema(table, toId).asStruct();
    List<SchemaChange> changes = new ArrayList<>();
    for (Types.NestedField column : to.fields()) {
      Types.NestedField before = from.field(column.fieldId());
      String type = column.type().toString();
      if (before == null) {
        ColumnMapping mapping = ColumnMapping.of(table.properties(), column.fieldId());
        changes.add(
            new SchemaChange(
                toId,
                SchemaChange.Kind.ADDED,
                column.name(),
                type,
                null,
                mapping == null ? null : mapping.feed()));
        continue;
      }
      if (!before.name().equals(column.name())) {
        changes.add(
            new SchemaChange(
                toId, SchemaChange.Kind.RENAMED, column.name(), type, before.name(), null));
      }
      if (!before.type().equals(column.type())) {
        String feed = table.properties().get(prefix(toId) + "widened." + column.fieldId());
        changes.add(
            new SchemaChange(
                toId,
                SchemaChange.Kind.RETYPED,
                column.name(),
                type,
                before.type().toString(),
                feed));
      }
    }
    for (Types.NestedField column : from.fields()) {
      if (to.field(column.fieldId()) == null) {
        changes.add(
            new SchemaChange(
                toId,
                SchemaChange.Kind.DROPPED,
                column.name(),
                column.type().toString(),
                null,
                null));
      }
    }
    return changes;
  }

  public static Schema schema(Table table, int id) {
    Schema schema = table.schemas().get(id);
    if (schema == null) {
      throw new ConfigException(
          "the table has no schema " + id + "; it has " + new TreeSet<>(table.schemas().keySet()));
    }
    return schema;
  }

  /**
   * The properties that credit the transaction's new schema to a run. Iceberg reuses an equal old
   * one.
   */
  static Map<String, String> attribution(
      StrictTransaction transaction, String runId, Map<Integer, String> widenedBy) {
    int id = transaction.table().schema().schemaId();
    Map<String, String> properties = new HashMap<>();
    if (!transaction.base().schemasById().containsKey(id)) {
      properties.put(prefix(id) + "run", runId);
      properties.put(prefix(id) + "parent", String.valueOf(transaction.base().currentSchemaId()));
      widenedBy.forEach((column, feed) -> properties.put(prefix(id) + "widened." + column, feed));
    }
    return properties;
  }

  private static String prefix(int schemaId) {
    return "feedberg.schema." + schemaId + ".";
  }
}
