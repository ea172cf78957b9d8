package io.feedberg.table;

import io.feedberg.config.ConfigException;
import io.feedberg.config.FieldType;
import io.feedberg.storage.StrictTransaction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Type;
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
    Set<Integer> replaced = new HashSet<>();
    for (Types.NestedField column : to.fields()) {
      Types.NestedField before = from.field(column.fieldId());
      String type = spelling(column);
      if (before == null) {
        before = retypedFrom(table, column, from);
        if (before != null) {
          replaced.add(before.fieldId());
        }
      }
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
      String feed = table.properties().get(prefix(toId) + "widened." + column.fieldId());
      if (before.fieldId() != column.fieldId()) {
        changes.add(
            new SchemaChange(
                toId, SchemaChange.Kind.RETYPED, column.name(), type, spelling(before), null));
      } else {
        changes.addAll(typeChanges(toId, column.name(), before.type(), column.type(), feed));
      }
    }
    for (Types.NestedField column : from.fields()) {
      if (to.field(column.fieldId()) == null && !replaced.contains(column.fieldId())) {
        changes.add(
            new SchemaChange(
                toId, SchemaChange.Kind.DROPPED, column.name(), spelling(column), null, null));
      }
    }
    return changes;
  }

  /** A retyped column is a new one, for the same field and under the same first name. */
  public static Types.@Nullable NestedField retypedFrom(
      Table table, Types.NestedField column, Types.StructType others) {
    ColumnMapping mapping = ColumnMapping.of(table.properties(), column.fieldId());
    for (Types.NestedField other : others.fields()) {
      ColumnMapping old =
          mapping == null ? null : ColumnMapping.of(table.properties(), other.fieldId());
      if (mapping != null
          && old != null
          && old.name().equals(mapping.name())
          && (mapping.retyped() != null || old.retyped() != null)) {
        return other;
      }
    }
    return null;
  }

  /** A nested column's members go by their paths, such as {@code lines.colour}. */
  private static List<SchemaChange> typeChanges(
      int schemaId, String path, Type from, Type to, @Nullable String feed) {
    if (from.isPrimitiveType() || to.isPrimitiveType()) {
      return from.equals(to)
          ? List.of()
          : List.of(
              new SchemaChange(
                  schemaId,
                  SchemaChange.Kind.RETYPED,
                  path,
                  FieldType.of(to).toString(),
                  FieldType.of(from).toString(),
                  feed));
    }
    List<SchemaChange> changes = new ArrayList<>();
    for (Types.NestedField member : to.asNestedType().fields()) {
      Types.NestedField before = from.asNestedType().field(member.fieldId());
      String name = to.isStructType() ? path + "." + member.name() : path;
      if (before == null) {
        changes.add(
            new SchemaChange(
                schemaId, SchemaChange.Kind.ADDED, name, spelling(member), null, feed));
        continue;
      }
      if (!before.name().equals(member.name())) {
        changes.add(
            new SchemaChange(
                schemaId, SchemaChange.Kind.RENAMED, name, spelling(member), before.name(), null));
      }
      changes.addAll(typeChanges(schemaId, name, before.type(), member.type(), feed));
    }
    for (Types.NestedField member : from.asNestedType().fields()) {
      if (to.asNestedType().field(member.fieldId()) == null) {
        changes.add(
            new SchemaChange(
                schemaId,
                SchemaChange.Kind.DROPPED,
                path + "." + member.name(),
                spelling(member),
                null,
                null));
      }
    }
    return changes;
  }

  private static String spelling(Types.NestedField column) {
    return FieldType.of(column.type()).toString();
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
