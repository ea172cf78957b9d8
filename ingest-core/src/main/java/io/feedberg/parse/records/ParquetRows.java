package io.feedberg.parse.records;

import io.feedberg.config.FeedException;
import io.feedberg.config.Limits;
import io.feedberg.config.Names;
import io.feedberg.parse.Entry;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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

/** Assembles Parquet's rows as entries: each leaf column is a field, with its values in order. */
final class ParquetRows extends RecordMaterializer<Entry> {
  private final List<String> names = new ArrayList<>();
  private final List<String> texts = new ArrayList<>();
  private final List<PrimitiveType> types = new ArrayList<>();
  private final GroupConverter root;
  private final Header columns;
  private final ParquetExpansion expansion;
  private List<List<String>> values;
  private EntrySize size = new EntrySize();
  private long number;

  ParquetRows(MessageType schema, ParquetExpansion expansion) {
    this.expansion = expansion;
    root = members(schema, "", 0);
    columns = new Header(names, texts);
    values = noValues();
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
    Entry entry = new Entry("row " + ++number, columns.fields(values), List.of(), size.fault());
    values = noValues();
    size = new EntrySize();
    return entry;
  }

  private List<List<String>> noValues() {
    return new ArrayList<>(Collections.nCopies(names.size(), List.of()));
  }

  private Converter converter(Type type, String key, int depth) {
    if (depth > Limits.NESTING) {
      throw new FeedException("the columns nest more than " + Limits.NESTING + " deep");
    }
    if (type.isPrimitive()) {
      ParquetValues column = ParquetValues.of(type.asPrimitiveType());
      names.add(key);
      texts.add(depth == 1 ? type.getName() : "");
      types.add(column.type());
      return new Leaf(names.size() - 1, column);
    }
    GroupType group = type.asGroupType();
    if (group.getLogicalTypeAnnotation() == null || !isWrapper(group)) {
      return members(group, key + ".", depth);
    }
    Type repeated = group.getType(0);
    boolean isList = LogicalTypeAnnotation.listType().equals(group.getLogicalTypeAnnotation());
    if (isList && wrapsElement(repeated)) {
      Converter element = converter(repeated.asGroupType().getType(0), key, depth + 1);
      return new Group(List.of(new Group(List.of(element))));
    }
    return new Group(List.of(converter(repeated, key, depth + 1)));
  }

  private GroupConverter members(GroupType group, String prefix, int depth) {
    List<Converter> children = new ArrayList<>();
    for (Type field : group.getFields()) {
      children.add(converter(field, prefix + Names.of(field.getName()), depth + 1));
    }
    return new Group(children);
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

    Group(List<Converter> children) {
      this.children = children;
    }

    @Override
    public Converter getConverter(int index) {
      return children.get(index);
    }

    @Override
    public void start() {}

    @Override
    public void end() {}
  }

  private final class Leaf extends PrimitiveConverter {
    private final int index;
    private final ParquetValues column;

    Leaf(int index, ParquetValues column) {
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
      if (!text.isEmpty() && size.admits(text.length())) {
        values.set(index, Header.joined(values.get(index), List.of(text)));
      }
    }
  }
}
