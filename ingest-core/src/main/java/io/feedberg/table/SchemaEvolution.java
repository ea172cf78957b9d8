package io.feedberg.table;

import io.feedberg.config.ConfigException;
import io.feedberg.config.Limits;
import io.feedberg.config.Names;
import io.feedberg.conform.Field;
import io.feedberg.storage.StrictTransaction;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.Table;
import org.apache.iceberg.UpdateProperties;
import org.apache.iceberg.UpdateSchema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Gives fields their columns. It first decides, feed by feed, and then makes one new schema. */
public final class SchemaEvolution {
  private record Planned(ColumnMapping mapping, Type.PrimitiveType type) {}

  /**
   * What one feed's documents ask of the table.
   *
   * @param fixed those of feedberg's own columns that a table may lack
   */
  public record Needs(List<Field> fields, Set<Column> fixed) {}

  private final StrictTransaction transaction;
  private final Table table;
  private final Columns columns;
  private final Set<String> takenNames = new HashSet<>();
  private final Map<String, Integer> columnsOfFeed = new HashMap<>();
  private final Map<String, Planned> added = new LinkedHashMap<>();
  private final Set<Column> addedFixed = EnumSet.noneOf(Column.class);
  private final Map<String, String> addedForField = new HashMap<>();
  private final Map<Integer, Planned> widened = new LinkedHashMap<>();
  private final Map<Integer, ColumnMapping> adopted = new LinkedHashMap<>();

  private SchemaEvolution(StrictTransaction transaction) {
    this.transaction = transaction;
    table = transaction.table();
    columns = new Columns(table);
    table.spec().fields().forEach(partition -> takenNames.add(partition.name()));
    for (Column column : Column.values()) {
      takenNames.add(column.originalName());
    }
    for (int position = 0; position < columns.schema().columns().size(); position++) {
      takenNames.add(columns.at(position).name().toLowerCase(Locale.ROOT));
      ColumnMapping mapping = columns.mapping(position);
      if (mapping != null) {
        takenNames.add(mapping.name());
        columnsOfFeed.merge(mapping.feed(), 1, Integer::sum);
      }
    }
  }

  /**
   * Evolves the transaction's schema for these fields, by feed.
   *
   * @return the feeds whose contract the table cannot honour, with the reason; they add no column
   */
  public static Map<String, String> apply(
      StrictTransaction transaction, Map<String, Needs> needs, String runId) {
    EntriesLayout.check(transaction.table());
    SchemaEvolution evolution = new SchemaEvolution(transaction);
    needs.values().forEach(evolution::needFixedColumns);
    Map<String, String> refusals = new HashMap<>();
    // Contracts go first, so that another feed's untyped text cannot take a typed column's name.
    needs.forEach(
        (feed, ofFeed) ->
            evolution
                .honourContract(feed, ofFeed.fields)
                .ifPresent(why -> refusals.put(feed, why)));
    needs.forEach(
        (feed, ofFeed) -> {
          if (!refusals.containsKey(feed)) {
            ofFeed.fields.forEach(field -> evolution.discover(feed, field));
          }
        });
    evolution.write(runId);
    EntriesLayout.recordIds(transaction);
    return refusals;
  }

  private void needFixedColumns(Needs needs) {
    needs.fixed.stream().filter(column -> !columns.has(column)).forEach(addedFixed::add);
    needs.fields.forEach(field -> missingFixedColumn(field).ifPresent(addedFixed::add));
  }

  /** A record's {@code title} goes where a post's does, also in a table that has had no post. */
  private Optional<Column> missingFixedColumn(Field field) {
    String name = field.placement() == Field.Placement.CONTRACTED ? field.name() : field.key();
    boolean fits =
        field.placement() != Field.Placement.EXTRA
            && columns.position(field) == Columns.NONE
            && typeOf(field).equals(Types.StringType.get());
    return Column.OF_POSTS.stream()
        .filter(column -> fits && column.isText() && column.originalName().equals(name))
        .findAny();
  }

  private Optional<String> honourContract(String feed, List<Field> fields) {
    List<Field> promised =
        fields.stream()
            .filter(
                field ->
                    field.placement() == Field.Placement.CONTRACTED
                        && missingFixedColumn(field).isEmpty())
            .toList();
    for (Field field : promised) {
      String clash = clash(field);
      if (clash != null) {
        return Optional.of(
            "the contract makes "
                + field.name()
                + " a "
                + typeOf(field)
                + ", but "
                + clash
                + "; give the field a new column with `column:`");
      }
    }
    for (Field field : promised) {
      int position = columns.position(field);
      ColumnMapping mapping = new ColumnMapping(field.key(), field.name(), feed);
      if (position == Columns.NONE) {
        added.merge(
            field.name(),
            new Planned(mapping, typeOf(field)),
            (first, next) ->
                widens(first.type, next.type) ? new Planned(first.mapping, next.type) : first);
        addedForField.put(field.key(), field.name());
        takenNames.add(field.name());
      } else {
        widen(position, feed, field);
        if (columns.isForeign(position)) {
          adopted.put(position, mapping);
          addedForField.put(field.key(), field.name());
        }
      }
    }
    return Optional.empty();
  }

  private @Nullable String clash(Field field) {
    int position = columns.position(field);
    Planned planned = position == Columns.NONE ? added.get(field.name()) : widened.get(position);
    if (position == Columns.NONE && planned == null) {
      return takenNames.contains(field.name()) ? "the table keeps that name for itself" : null;
    } else if (position != Columns.NONE && !columns.isFillable(position)) {
      return "the table keeps that name for itself";
    }
    Type present = planned != null ? planned.type : columns.at(position).type();
    boolean fits =
        present.isPrimitiveType()
            && (TypeUtil.isPromotionAllowed(present, typeOf(field))
                || widens(typeOf(field), present.asPrimitiveType()));
    return fits
        ? null
        : "the table's column is a " + present + ", which Iceberg cannot promote to that";
  }

  private void discover(String feed, Field field) {
    if (field.placement() != Field.Placement.DISCOVERED || missingFixedColumn(field).isPresent()) {
      return;
    }
    int position = columns.position(field);
    if (position != Columns.NONE) {
      widen(position, feed, field);
    } else if (!addedForField.containsKey(field.key())
        && !adoptCopiedColumn(feed, field)
        && hasRoom(feed)) {
      String name = freeName(field.name());
      added.put(name, new Planned(new ColumnMapping(field.key(), name, feed), typeOf(field)));
      addedForField.put(field.key(), name);
      columnsOfFeed.merge(feed, 1, Integer::sum);
    }
  }

  /** A copy of a table has its columns, but not the properties that say which field fills each. */
  private boolean adoptCopiedColumn(String feed, Field field) {
    Types.NestedField column = columns.schema().asStruct().field(field.name());
    for (int suffix = 2; column != null; suffix++) {
      int position = columns.schema().columns().indexOf(column);
      if (columns.isForeign(position)
          && EntriesLayout.cameWithTable(table, column)
          && column.type().isPrimitiveType()
          && adopted.putIfAbsent(position, new ColumnMapping(field.key(), column.name(), feed))
              == null) {
        addedForField.put(field.key(), column.name());
        return true;
      }
      column = columns.schema().asStruct().field(field.name() + "_" + suffix);
    }
    return false;
  }

  private boolean hasRoom(String feed) {
    return columnsOfFeed.getOrDefault(feed, 0) < Limits.COLUMNS_PER_FEED
        && columns.schema().columns().size() - Column.values().length + added.size()
            < Limits.COLUMNS_PER_TABLE;
  }

  private String freeName(String wanted) {
    String name = wanted;
    for (int suffix = 2; !takenNames.add(name); suffix++) {
      name = wanted + "_" + suffix;
    }
    return name;
  }

  private void widen(int position, String feed, Field field) {
    Planned planned = widened.get(position);
    if (widens(planned != null ? planned.type : columns.at(position).type(), typeOf(field))) {
      widened.put(
          position, new Planned(new ColumnMapping(field.key(), field.name(), feed), typeOf(field)));
    }
  }

  private static boolean widens(Type from, Type.PrimitiveType to) {
    return !from.equals(to) && TypeUtil.isPromotionAllowed(from, to);
  }

  private static Type.PrimitiveType typeOf(Field field) {
    return Objects.requireNonNullElse(field.type(), Types.StringType.get());
  }

  private void write(String runId) {
    Map<String, String> properties = new HashMap<>();
    if (!added.isEmpty() || !widened.isEmpty() || !addedFixed.isEmpty()) {
      UpdateSchema update = table.updateSchema();
      addedFixed.forEach(
          column ->
              update.addColumn(
                  null, column.originalName(), column.field().type(), column.field().doc()));
      added.forEach((name, column) -> update.addColumn(null, name, column.type));
      widened.forEach(
          (position, column) -> update.updateColumn(columns.at(position).name(), column.type));
      update.commit();
      added.forEach(
          (name, column) ->
              properties.putAll(
                  column.mapping.toProperties(table.schema().asStruct().field(name).fieldId())));
      Map<Integer, String> widenedBy = new HashMap<>();
      widened.forEach(
          (position, column) ->
              widenedBy.put(columns.at(position).fieldId(), column.mapping.feed()));
      properties.putAll(SchemaHistory.attribution(transaction, runId, widenedBy));
    }
    adopted.forEach(
        (position, mapping) ->
            properties.putAll(mapping.toProperties(columns.at(position).fieldId())));
    if (!properties.isEmpty()) {
      UpdateProperties update = table.updateProperties();
      properties.forEach(update::set);
      update.commit();
    }
  }

  /** Renames a column. It keeps its ID, its values and the field that fills it. */
  public static void rename(StrictTransaction transaction, String from, String to, String runId) {
    Table table = transaction.table();
    if (table.schema().asStruct().field(from) == null) {
      throw new ConfigException("the table has no column " + from);
    } else if (!Names.of(to).equals(to)) {
      throw new ConfigException(
          "a column's name is in lower-case letters, digits and _, such as " + Names.of(to));
    } else if (table.schema().caseInsensitiveFindField(to) != null) {
      throw new ConfigException("the table already has a column " + to);
    }
    EntriesLayout.recordIds(transaction);
    table.updateSchema().renameColumn(from, to).commit();
    UpdateProperties update = table.updateProperties();
    SchemaHistory.attribution(transaction, runId, Map.of()).forEach(update::set);
    update.commit();
  }
}
