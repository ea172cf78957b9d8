package io.feedberg.parse.records;

import io.feedberg.config.FeedException;
import io.feedberg.config.FieldType;
import io.feedberg.config.Limits;
import io.feedberg.config.Names;
import io.feedberg.parse.Entry;
import io.feedberg.parse.Nested;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.iceberg.types.Type.PrimitiveType;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.Converter;
import org.apache.parquet.io.api.GroupConverter;
import org.apache.parquet.io.api.PrimitiveConverter;
import org.apache.parquet.io.api.RecordMaterializer;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/**
 * Assembles Parquet's rows as entries: each leaf column is a field, with its values in order.
 * Lists, maps and groups are also kept whole.
 */
final class ParquetRows extends RecordMaterializer<Entry> {
  private final List<String> names = new ArrayList<>();
  private final List<String> texts = new ArrayList<>();
  private final List<PrimitiveType> types = new ArrayList<>();
  private final Map<String, FieldType> nestedTypes = new LinkedHashMap<>();
  private final Map<String, Object> nestedValues = new HashMap<>();
  private final Set<String> ambiguous = new HashSet<>();
  private final boolean isFlat;
  private final GroupConverter root;
  private final Header columns;
  private final ParquetExpansion expansion;
  private List<List<String>> values;
  private EntrySize size = new EntrySize();
  private long number;

  /** Where a column stands: how deep, and within how many lists and maps. */
  private record Place(String key, int depth, int lists) {
    Place member(String name) {
      return new Place(depth == 0 ? name : key + "." + name, depth + 1, lists);
    }

    Place element() {
      return new Place(key, depth + 1, lists + 1);
    }
  }

  /** What reads a column, and the type of the values that it hands on. */
  private record Reader(Converter converter, FieldType type) {}

  ParquetRows(MessageType schema, ParquetExpansion expansion) {
    this.expansion = expansion;
    isFlat =
        schema.getFields().stream()
            .allMatch(
                field -> field.isPrimitive() && !field.isRepetition(Type.Repetition.REPEATED));
    root = members(schema, new Place("", 0, 0), row -> {}).converter().asGroupConverter();
    nestedTypes
        .keySet()
        .removeIf(key -> !Collections.disjoint(Nested.keysCovering(key), ambiguous));
    columns = new Header(names, texts);
    values = noValues();
  }

  /** Whether each column is a scalar. */
  boolean isFlat() {
    return isFlat;
  }

  Map<String, String> headings() {
    return columns.headings();
  }

  List<String> keys() {
    return columns.keys();
  }

  Map<String, PrimitiveType> types() {
    Map<String, PrimitiveType> byKey = new HashMap<>();
    for (int i = 0; i < types.size(); i++) {
      byKey.put(keys().get(i), types.get(i));
    }
    return Map.copyOf(byKey);
  }

  @Override
  public GroupConverter getRootConverter() {
    return root;
  }

  @Override
  public Entry getCurrentRecord() {
    Map<String, Nested> nested = new LinkedHashMap<>();
    nestedTypes.forEach(
        (key, type) ->
            nested.put(
                key,
                new Nested(
                    type instanceof FieldType.Struct ? Nested.Kind.OBJECT : Nested.Kind.ARRAY,
                    nestedValues.remove(key),
                    type)));
    Entry entry =
        new Entry("row " + ++number, columns.fields(values), nested, List.of(), size.fault());
    values = noValues();
    size = new EntrySize();
    return entry;
  }

  private List<List<String>> noValues() {
    return new ArrayList<>(Collections.nCopies(names.size(), List.of()));
  }

  private Reader reader(Type type, Place place, Consumer<Object> parent) {
    if (place.depth() > Limits.NESTING) {
      throw new FeedException("the columns nest more than " + Limits.NESTING + " deep");
    }
    if (type.isPrimitive()) {
      ParquetValues column = ParquetValues.of(type.asPrimitiveType());
      names.add(place.key());
      texts.add(place.depth() == 1 ? type.getName() : "");
      types.add(column.type());
      return new Reader(
          new Leaf(names.size() - 1, column, parent), new FieldType.Primitive(column.type()));
    }
    GroupType group = type.asGroupType();
    Consumer<Object> sink =
        place.lists() > 0 ? parent : parent.andThen(value -> nestedValues.put(place.key(), value));
    Reader reader =
        group.getLogicalTypeAnnotation() == null || !isWrapper(group)
            ? members(group, place, sink)
            : collection(group, place, sink);
    if (place.lists() == 0) {
      nestedTypes.put(place.key(), reader.type());
    }
    return reader;
  }

  private Reader collection(GroupType group, Place place, Consumer<Object> parent) {
    Type repeated = group.getType(0);
    boolean isList = LogicalTypeAnnotation.listType().equals(group.getLogicalTypeAnnotation());
    List<@Nullable Object> elements = new ArrayList<>();
    Reader element;
    if (isList && wrapsElement(repeated)) {
      Reader inner =
          reader(
              repeated.asGroupType().getType(0),
              place.element(),
              value -> {
                if (size.fault() == null) {
                  elements.set(elements.size() - 1, value);
                }
              });
      element =
          new Reader(
              new Group(List.of(inner.converter()), () -> append(elements, null), () -> {}),
              inner.type());
    } else {
      element = reader(repeated, place.element(), value -> append(elements, value));
    }
    List<Converter> children = List.of(element.converter());
    if (!isList
        && element.type() instanceof FieldType.Struct pair
        && pair.members().size() == 2
        && repeated.asGroupType().getType(0).isPrimitive()) {
      return new Reader(
          new Group(
              children,
              elements::clear,
              () -> parent.accept(map(elements, repeated.asGroupType()))),
          new FieldType.MapOf(List.copyOf(pair.members().values()).get(1)));
    }
    return new Reader(
        new Group(children, elements::clear, () -> parent.accept(new ArrayList<>(elements))),
        new FieldType.ListOf(element.type()));
  }

  private void append(List<@Nullable Object> elements, @Nullable Object value) {

    if (size.admitsNode()) {
      elements.add(value);
    }
  }

  private static Object map(List<@Nullable Object> pairs, GroupType type) {
    Members map = new Members();
    for (Object element : pairs) {
      if (element instanceof Map<?, ?> pair) {
        map.add(String.valueOf(pair.get(type.getFieldName(0))), pair.get(type.getFieldName(1)));
      }
    }
    return map.values();
  }

  private Reader members(GroupType group, Place place, Consumer<Object> parent) {
    List<Converter> children = new ArrayList<>();
    Map<String, FieldType> memberTypes = new LinkedHashMap<>();
    Map<String, Object> members = new LinkedHashMap<>();
    List<Runnable> atEnd = new ArrayList<>();
    for (Type field : group.getFields()) {
      String name = Names.of(field.getName());
      Place inner = place.member(name);
      Consumer<Object> sink =
          place.depth() == 0 ? value -> {} : value -> members.put(field.getName(), value);
      Reader member =
          field.isRepetition(Type.Repetition.REPEATED)
              ? bareList(field, inner, sink, atEnd)
              : reader(field, inner, sink);
      children.add(member.converter());
      if (memberTypes.putIfAbsent(name, member.type()) != null) {
        ambiguous.add(inner.key());
      }
    }
    atEnd.add(() -> parent.accept(new LinkedHashMap<>(members)));
    return new Reader(
        new Group(children, members::clear, () -> atEnd.forEach(Runnable::run)),
        new FieldType.Struct(memberTypes));
  }

  /** A repeated field with no list around it, which is complete when its group ends. */
  private Reader bareList(Type field, Place place, Consumer<Object> parent, List<Runnable> atEnd) {
    List<@Nullable Object> elements = new ArrayList<>();
    Reader element =
        reader(
            field,
            new Place(place.key(), place.depth(), place.lists() + 1),
            value -> append(elements, value));
    FieldType type = new FieldType.ListOf(element.type());
    if (place.lists() == 0) {
      nestedTypes.put(place.key(), type);
    }
    atEnd.add(
        () -> {
          Object list = new ArrayList<>(elements);
          elements.clear();
          nestedValues.put(place.key(), list);
          parent.accept(list);
        });
    return new Reader(element.converter(), type);
  }

  /** Lists and maps hold their content in a repeated group, whose name means nothing. */
  private static boolean isWrapper(GroupType group) {
    return group.getFieldCount() == 1 && group.getType(0).isRepetition(Type.Repetition.REPEATED);
  }

  /** In the older layout of a list, the repeated group is itself the element. */
  private static boolean wrapsElement(Type repeated) {
    return !repeated.isPrimitive()
        && repeated.asGroupType().getFieldCount() == 1
        && !repeated.getName().equals("array")
        && !repeated.getName().endsWith("_tuple");
  }

  private static final class Group extends GroupConverter {
    private final List<Converter> children;

    private final Runnable atStart;
    private final Runnable atEnd;

    Group(List<Converter> children, Runnable atStart, Runnable atEnd) {
      this.atStart = atStart;
      this.atEnd = atEnd;
      this.children = children;
    }

    @Override
    public Converter getConverter(int index) {
      return children.get(index);
    }

    @Override
    public void start() {
      atStart.run();
    }

    @Override
    public void end() {
      atEnd.run();
    }
  }

  private final class Leaf extends PrimitiveConverter {
    private final int index;
    private final ParquetValues column;

    private final Consumer<Object> parent;

    Leaf(int index, ParquetValues column, Consumer<Object> parent) {
      this.parent = parent;
      this.index = index;
      this.column = column;
    }

    @Override
    public void addBinary(Binary value) {
      add(value);
    }

    @Override
    public void addBoolean(boolean value) {
      add(value);
    }

    @Override
    public void addDouble(double value) {
      add(value);
    }

    @Override
    public void addFloat(float value) {
      add(value);
    }

    @Override
    public void addInt(int value) {
      add(value);
    }

    @Override
    public void addLong(long value) {
      add(value);
    }

    private void add(Object value) {
      String text = column.text().apply(value);
      expansion.take(text.length());
      parent.accept(text);
      if (!text.isEmpty() && size.admits(text.length())) {
        values.set(index, Header.joined(values.get(index), List.of(text)));
      }
    }
  }
}
