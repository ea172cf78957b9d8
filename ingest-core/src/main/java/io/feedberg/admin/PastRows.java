package io.feedberg.admin;

import io.feedberg.changelog.ChangeReader;
import io.feedberg.config.Feed;
import io.feedberg.config.FieldType;
import io.feedberg.storage.RowJson;
import io.feedberg.table.Columns;
import io.feedberg.table.SchemaHistory;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Gives the change log's rows today's columns, converting values as {@link Retype} did. */
public final class PastRows {
  private final Table table;
  private final ChangeReader log;
  private final Function<String, Feed> feeds;
  private final Map<Types.StructType, Upgrade> upgrades = new ConcurrentHashMap<>();

  /**
   * The way from one old schema.
   *
   * @param names today's name of each old column that is still there
   */
  private record Upgrade(Map<String, String> names, List<ColumnConversion> conversions) {}

  /** Takes each feed's settings by its name, for the way that it writes numbers and dates. */
  public PastRows(Table table, ChangeReader log, Function<String, Feed> feeds) {
    this.table = table;
    this.log = log;
    this.feeds = feeds;
  }

  /** For showing a change. A value that does not convert is in {@code _extra}. */
  public ChangeReader.Whole upgrade(ChangeReader.Whole change) {
    return new ChangeReader.Whole(change.logged(), shown(change.before()), shown(change.after()));
  }

  private @Nullable Record shown(@Nullable Record old) {
    return old == null || old.struct().equals(table.schema().asStruct())
        ? old
        : upgrade(old, reason -> {});
  }

  /** Tells why of each value that does not convert. */
  Record upgrade(Record old, Consumer<String> unconvertible) {
    Upgrade upgrade = upgrades.computeIfAbsent(old.struct(), this::plan);
    Record row = old;
    for (ColumnConversion conversion : upgrade.conversions) {
      try {
        row = conversion.convert(row, row.copy());
      } catch (ColumnConversion.Unconvertible e) {
        unconvertible.accept(String.valueOf(e.getMessage()));
        row = conversion.withoutValue(row);
      }
    }
    Map<String, @Nullable Object> values = new HashMap<>();
    for (Map.Entry<String, String> name : upgrade.names.entrySet()) {
      values.put(name.getValue(), row.getField(name.getKey()));
    }
    // By way of JSON, which follows a promoted type and a struct's new members.
    return RowJson.parse(table.schema().asStruct(), RowJson.text(values));
  }

  private Upgrade plan(Types.StructType old) {
    Columns today = new Columns(table);
    Upgrade upgrade = new Upgrade(new HashMap<>(), new ArrayList<>());
    for (int position = 0; position < table.schema().columns().size(); position++) {
      Types.NestedField column = today.at(position);
      Types.NestedField was = old.field(column.fieldId());
      if (was == null) {
        was = SchemaHistory.retypedFrom(table, column, old);
        if (was != null) {
          FieldType type =
              Objects.requireNonNullElse(today.retyped(position), FieldType.of(column.type()));
          upgrade.conversions.add(conversion(old, was, type));
        }
      }
      if (was != null) {
        upgrade.names.put(was.name(), column.name());
      }
    }
    return upgrade;
  }

  private ColumnConversion conversion(Types.StructType old, Types.NestedField was, FieldType type) {
    ColumnConversion conversion =
        new ColumnConversion(
            new Columns(table, new Schema(old.fields())), old.fields().indexOf(was), type, feeds);
    List<Integer> schemaIds =
        table.schemas().values().stream()
            .filter(schema -> schema.asStruct().equals(old))
            .map(Schema::schemaId)
            .toList();
    conversion.survey(
        rows ->
            log.scan(
                Expressions.in("schema_id", schemaIds),
                logged -> Optional.ofNullable(log.before(logged)).ifPresent(rows)));
    return conversion;
  }
}
