package io.feedberg.admin;

import io.feedberg.config.ConfigException;
import io.feedberg.config.Feed;
import io.feedberg.config.FeedException;
import io.feedberg.config.FieldType;
import io.feedberg.config.Names;
import io.feedberg.conform.ColumnValue;
import io.feedberg.conform.Examples;
import io.feedberg.conform.Misfit;
import io.feedberg.conform.Notation;
import io.feedberg.storage.RowJson;
import io.feedberg.table.Column;
import io.feedberg.table.ColumnMapping;
import io.feedberg.table.Columns;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Reads a column's stored values as another type, just as later runs will read its field. */
final class ColumnConversion {
  private static final int SHOWN = 5;

  final int position;
  final FieldType type;

  private final Columns columns;
  private final ColumnMapping mapping;
  private final Type stored;
  private final Function<String, Feed> feeds;
  private final Map<String, Notation> notations = new ConcurrentHashMap<>();

  /** Why a value does not convert. */
  static final class Unconvertible extends RuntimeException {
    Unconvertible(@Nullable String reason) {
      super(reason, null, false, false);
    }
  }

  ColumnConversion(Columns columns, int position, FieldType type, Function<String, Feed> feeds) {

    this.columns = columns;
    this.position = position;
    this.type = type;
    this.feeds = feeds;
    mapping = Objects.requireNonNull(columns.mapping(position));
    stored = type.stored();
  }

  /** Learns how each feed writes its values, from the rows that the source hands over. */
  void survey(Consumer<Consumer<Record>> rows) {
    Map<String, Examples> examples = new HashMap<>();
    rows.accept(
        row ->
            examples
                .computeIfAbsent(feed(row), feed -> new Examples())
                .add(ColumnValue.treeOf(row.get(position))));
    examples.forEach(
        (feed, ofFeed) ->
            notations.put(
                feed,
                Notation.of(feeds.apply(feed), null, Map.of(mapping.field(), ofFeed.values()))));
  }

  /**
   * Surveys the values, and tries them all. Returns how many there are.
   *
   * @throws ConfigException with some of those that do not convert
   */
  long check(Consumer<Consumer<Record>> rows) {
    survey(rows);
    AtomicLong values = new AtomicLong();
    AtomicLong failures = new AtomicLong();
    List<String> shown = new ArrayList<>();
    rows.accept(
        row -> {
          try {
            values.addAndGet(value(row, extra(row)) == null ? 0 : 1);
          } catch (Unconvertible e) {
            if (failures.incrementAndGet() <= SHOWN) {
              shown.add(
                  "%s in the entry %s of %s"
                      .formatted(e.getMessage(), columns.get(row, Column.ID), feed(row)));
            }
          }
        });
    if (!shown.isEmpty()) {
      throw new ConfigException(
          "nothing was changed, since %s of the values cannot be a %s: %s"
              .formatted(failures, type, String.join("; ", shown)));
    }
    return values.get();
  }

  /** Fills a blank row of the new schema. Any thread may call it, once all has been checked. */
  Record convert(Record row, Record converted) {
    for (int each = 0; each < converted.size(); each++) {
      converted.set(each, row.get(each));
    }
    Map<Object, Object> extra = extra(row);
    converted.set(position, value(row, extra));
    columns.set(converted, Column._EXTRA, extra.isEmpty() ? null : extra);
    return converted;
  }

  /** A copy of a row whose value does not convert. That goes to {@code _extra} as in a run. */
  Record withoutValue(Record row) {
    Record emptied = row.copy();
    Map<Object, Object> extra = extra(row);
    Object tree = ColumnValue.treeOf(row.get(position));
    extra.putIfAbsent(extraKey(tree, extra), List.of(RowJson.cell(tree)));
    emptied.set(position, null);
    columns.set(emptied, Column._EXTRA, extra);
    return emptied;
  }

  /** Takes out of {@code extra} what the column now holds. */
  private @Nullable Object value(Record row, Map<Object, Object> extra) {
    Object old = row.get(position);
    Object tree = ColumnValue.treeOf(old);
    String key = extraKey(tree, extra);
    List<String> texts =
        extra.get(key) instanceof List<?> all
            ? all.stream().map(String::valueOf).toList()
            : List.of();
    Notation notation =
        notations.computeIfAbsent(
            feed(row), feed -> Notation.of(feeds.apply(feed), null, Map.of()));
    Type present = columns.at(position).type();
    boolean isText =
        TypeUtil.find(
                present, inner -> inner.isPrimitiveType() && !inner.equals(Types.StringType.get()))
            == null;
    try {
      Object read;
      if (!texts.isEmpty()) {
        read = notation.read(type, mapping.field(), texts);
      } else if (tree instanceof String text) {
        read =
            (isText ? notation : notation.canonical()).read(type, mapping.field(), List.of(text));
      } else {
        read = (isText ? notation : notation.canonical()).readTree(type, mapping.field(), tree);
      }
      ColumnValue value = new ColumnValue(stored, read);
      if (!value.isWhole()) {
        throw new Unconvertible(name() + " has a member that the type lacks");
      }
      if (texts.size() == 1 || type.takesWhole()) {
        extra.remove(key);
      }
      return value.value();
    } catch (Misfit misfit) {
      throw new Unconvertible(misfit.describe(name()));
    } catch (FeedException ambiguous) {
      throw new Unconvertible(ambiguous.getMessage());
    }
  }

  /** Its values go by the field's key where two fields share a name, and else by the name. */
  private String extraKey(@Nullable Object first, Map<Object, Object> extra) {
    if (extra.isEmpty()) {
      return mapping.name();
    } else if (extra.containsKey(mapping.field())) {
      return mapping.field();
    }
    String name = Names.of(mapping.field());
    boolean isNumbered =
        !name.equals(mapping.name())
            && extra.get(name) instanceof List<?> all
            && all.indexOf(first) == 0;
    return isNumbered ? name : mapping.name();
  }

  private Map<Object, Object> extra(Record row) {
    return columns.get(row, Column._EXTRA) instanceof Map<?, ?> extra
        ? new LinkedHashMap<>(extra)
        : new LinkedHashMap<>();
  }

  private String feed(Record row) {
    return String.valueOf(columns.get(row, Column.FEED));
  }

  private String name() {
    return columns.at(position).name();
  }
}
