package io.feedberg.table;

import io.feedberg.config.ConfigException;
import io.feedberg.config.FieldType;
import io.feedberg.config.Limits;
import io.feedberg.config.Names;
import io.feedberg.conform.Field;
import io.feedberg.parse.Nested;
import io.feedberg.storage.StrictTransaction;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.Table;
import org.apache.iceberg.UpdateProperties;
import org.apache.iceberg.UpdateSchema;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Gives fields their columns. It first decides, feed by feed, and then makes one new schema. */
public final class SchemaEvolution {

  /**
   * What one feed's documents ask of the table.
   *
   * @param fixed those of feedberg's own columns that a table may lack
   */
  public record Needs(List<Field> fields, Set<Column> fixed) {}

  private final Table table;
  private final Columns columns;
  private final ColumnPlan plan;

  private SchemaEvolution(Table table) {
    this.table = table;
    columns = new Columns(table);
    plan = new ColumnPlan(table, columns);
  }

  /**
   * Evolves the transaction's schema for these fields, by feed.
   *
   * @return the feeds whose contract or key the table cannot honour, with the reason
   */
  public static Map<String, String> apply(
      StrictTransaction transaction, Map<String, Needs> needs, String runId) {
    EntriesLayout.check(transaction.table());
    SchemaEvolution evolution = new SchemaEvolution(transaction.table());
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
            evolution.discover(feed, ofFeed.fields).ifPresent(why -> refusals.put(feed, why));
          }
        });
    evolution.plan.write(transaction, runId);
    EntriesLayout.recordIds(transaction);
    return refusals;
  }

  private void needFixedColumns(Needs needs) {
    needs.fixed.stream().filter(column -> !columns.has(column)).forEach(plan::add);
    needs.fields.forEach(field -> missingFixedColumn(field).ifPresent(plan::add));
  }

  /** A record's {@code title} goes where a post's does, also in a table that has had no post. */
  private Optional<Column> missingFixedColumn(Field field) {
    String name = field.placement() == Field.Placement.CONTRACTED ? field.name() : field.key();
    boolean fits =
        field.placement() != Field.Placement.EXTRA
            && field.placement() != Field.Placement.NESTED
            && columns.position(field) == Columns.NONE
            && typeOf(field).equals(FieldType.string());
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
            "the contract makes %s a %s, but %s; give the field a new column with `column:`%s"
                .formatted(field.name(), typeOf(field), clash, retypeAdvice(field)));
      }
    }
    for (Field field : promised) {
      int position = plan.index.position(field);
      ColumnMapping mapping = new ColumnMapping(field.key(), field.name(), feed, null, null);
      if (position == Columns.NONE) {
        plan.add(mapping, FieldType.of(typeOf(field).stored()));
      } else if (plan.isForeign(position)) {
        plan.map(position, mapping);
      }
      fill(plan.index.position(field), feed, field, Limits.COLUMNS_PER_TABLE);
    }
    return Optional.empty();
  }

  private @Nullable String clash(Field field) {
    int position = plan.index.position(field);
    if (position == Columns.NONE ? plan.isTaken(field.name()) : !plan.isFillable(position)) {
      return "the table keeps that name for itself";
    } else if (position == Columns.NONE) {
      return null;
    }
    ColumnMapping mapping = plan.mapping(position);
    if (mapping != null
        && mapping.heading() != null
        && field.heading() != null
        && !mapping.heading().equals(field.heading().text())) {
      return "the table's column holds `%s`, and this file has `%s` in its place"
          .formatted(mapping.heading(), field.heading().text());
    }
    return TypeGrowth.canHold(plan.type(position), typeOf(field))
        ? null
        : "the table's column is a "
            + plan.type(position)
            + ", which Iceberg cannot promote to that";
  }

  private String retypeAdvice(Field field) {
    int position = columns.position(field);
    return position == Columns.NONE
            || columns.mapping(position) == null
            || TypeGrowth.canHold(plan.type(position), typeOf(field))
        ? ""
        : ", or convert it with `feedberg schema retype %s '%s'`"
            .formatted(columns.at(position).name(), typeOf(field));
  }

  /** Returns why the feed cannot be loaded, if so. */
  private Optional<String> discover(String feed, List<Field> fields) {
    // An array comes before its flattened fields, and a plain heading before one with a sign.
    List<Field> arrays =
        fields.stream()
            .filter(field -> field.placement() == Field.Placement.NESTED)
            .sorted(Comparator.comparingInt(field -> Nested.keysCovering(field.key()).size()))
            .toList();
    List<Field> flat =
        fields.stream()
            .filter(
                field ->
                    field.placement() == Field.Placement.DISCOVERED
                        && missingFixedColumn(field).isEmpty())
            .toList();
    flat.stream()
        .filter(
            field ->
                field.heading() != null
                    && field.heading().text().equals(Names.of(field.heading().text()))
                    && plan.index.position(field) != Columns.NONE)
        .forEach(field -> discover(feed, field));
    Set<String> flatKeys = flat.stream().map(Field::key).collect(Collectors.toSet());
    Set<Field> waiting = new LinkedHashSet<>(arrays);
    for (Field field : flat) {
      // An array's column stands where its first flattened field would.
      List<String> covering = arrays.isEmpty() ? List.of() : Nested.keysCovering(field.key());
      arrays.stream()
          .filter(array -> covering.contains(array.key()) && waiting.remove(array))
          .forEach(array -> discoverArray(feed, array));
      discover(feed, field);
    }
    waiting.forEach(array -> discoverArray(feed, array));
    return flat.stream().flatMap(field -> moved(field, flatKeys).stream()).findFirst();
  }

  /**
   * An array stays flattened where it has such columns already, so that they go on being filled.
   */
  private void discoverArray(String feed, Field field) {
    int position = plan.index.position(field);
    boolean isRepeated =
        field.type() instanceof FieldType.ListOf || field.type() instanceof FieldType.MapOf;
    if (position != Columns.NONE && field.type() != null) {
      fill(position, feed, field, plan.room(feed));
    } else if (isRepeated
        && !plan.index.isFlattened(field.key())
        && !plan.index.isNested(field.key())
        && !isFixedText(field.key())
        && !hasCopiedFlatColumns(field)) {
      add(feed, field);
    }
  }

  private boolean isFixedText(String key) {
    return Column.OF_POSTS.stream()
        .anyMatch(
            column ->
                column.isText()
                    && columns.has(column)
                    && Nested.keysCovering(column.originalName()).contains(key));
  }

  private void discover(String feed, Field field) {
    int position = plan.index.position(field);
    if (position != Columns.NONE) {
      fill(position, feed, field, plan.room(feed));
    } else if (!plan.index.isNested(field.key())) {
      add(feed, field);
    }
  }

  private void add(String feed, Field field) {
    FieldType type =
        adoptCopiedColumn(feed, field) ? null : new TypeGrowth(plan.room(feed)).fit(typeOf(field));
    if (type != null) {
      // Without a heading, it could not be told from the column that has its key under another one.
      String heading =
          field.heading() != null
              ? field.heading().text()
              : plan.index.isHeaded(field.key()) ? field.key() : null;
      plan.add(
          new ColumnMapping(field.key(), plan.freeName(field.name()), feed, heading, null), type);
    }
  }

  /** Fits a column to a field that fills it: its type, and its heading if it has none yet. */
  private void fill(int position, String feed, Field field, int room) {
    ColumnMapping mapping = plan.mapping(position);
    if (mapping != null && mapping.heading() == null && field.heading() != null) {
      plan.map(position, mapping.withHeading(field.heading().text()));
    }
    if (field.type() != null) {
      plan.grow(position, new TypeGrowth(room).grow(plan.type(position), field.type()), feed);
    }
  }

  /** Ids of the whole record go by the keys, which two columns of one name get by their order. */
  private Optional<String> moved(Field field, Set<String> keys) {
    Field.Heading heading = field.heading();
    ColumnMapping mapping =
        heading != null && heading.keyIsInId() ? plan.mapping(plan.index.position(field)) : null;
    if (heading == null
        || mapping == null
        || mapping.field().equals(field.key())
        || !keys.contains(mapping.field())) {
      return Optional.empty();
    }
    return Optional.of(
        "the column `%s` has changed places with another of its name, so `key: \"*\"` would store each record again; put them back in their old order"
            .formatted(heading.text()));
  }

  /** A copy of a table has its columns, but not the properties that say which field fills each. */
  private boolean adoptCopiedColumn(String feed, Field field) {
    Types.NestedField column = columns.schema().asStruct().field(field.name());
    for (int suffix = 2; column != null; suffix++) {
      int position = columns.schema().columns().indexOf(column);
      if (EntriesLayout.cameWithTable(table, column)
          && plan.isForeign(position)
          && column.type().isNestedType() == typeOf(field).isNested()) {
        plan.map(position, new ColumnMapping(field.key(), column.name(), feed, null, null));
        fill(position, feed, field, plan.room(feed));
        return true;
      }
      column = columns.schema().asStruct().field(field.name() + "_" + suffix);
    }
    return false;
  }

  private boolean hasCopiedFlatColumns(Field array) {
    Types.NestedField own = columns.schema().asStruct().field(array.name());
    return (own == null || own.type().isPrimitiveType())
        && IntStream.range(0, columns.schema().columns().size())
            .filter(
                position ->
                    plan.isForeign(position)
                        && EntriesLayout.cameWithTable(table, columns.at(position)))
            .anyMatch(
                position -> (columns.at(position).name() + "_").startsWith(array.name() + "_"));
  }

  private static FieldType typeOf(Field field) {
    return Objects.requireNonNullElse(field.type(), FieldType.string());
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

  /**
   * Puts a new column in the place of another, since Iceberg changes a type only by promotion. The
   * caller must rewrite the rows, or the column would be empty.
   */
  public static void retype(
      StrictTransaction transaction, int position, FieldType type, String runId) {
    Table table = transaction.table();
    Columns columns = new Columns(table);
    Types.NestedField old = columns.at(position);
    Map<String, String> properties = new HashMap<>(table.properties());
    EntriesLayout.recordIds(transaction);
    UpdateSchema update =
        table
            .updateSchema()
            .deleteColumn(old.name())
            .addColumn(null, old.name(), type.stored(), old.doc());
    (position == 0
            ? update.moveFirst(old.name())
            : update.moveAfter(old.name(), columns.at(position - 1).name()))
        .commit();
    // Iceberg drops a deleted column's settings, such as its bloom filter.
    properties.keySet().removeIf(key -> type.isNested() || table.properties().containsKey(key));
    properties.putAll(
        Objects.requireNonNull(columns.mapping(position))
            .retypedAs(type)
            .toProperties(table.schema().asStruct().field(old.name()).fieldId()));
    properties.putAll(SchemaHistory.attribution(transaction, runId, Map.of()));
    properties.forEach(transaction::setProperty);
  }
}
