package io.feedberg.conform;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** A tree of canonical texts as the generic value of a column. What does not fit is null. */
public final class ColumnValue {
  private final @Nullable Object value;
  private boolean isWhole = true;

  public ColumnValue(Type type, @Nullable Object tree) {
    value = convert(type, tree);
  }

  public @Nullable Object value() {
    return value;
  }

  /** Whether every part of the tree has found a place. */
  public boolean isWhole() {
    return isWhole;
  }

  /** The way back, from a stored value. */
  public static @Nullable Object treeOf(@Nullable Object stored) {
    if (stored instanceof List<?> list) {
      return list.stream().map(ColumnValue::treeOf).toList();
    }
    Map<String, @Nullable Object> members = new LinkedHashMap<>();
    if (stored instanceof Map<?, ?> map) {
      map.forEach((key, value) -> members.put(key.toString(), treeOf(value)));
      return members;
    } else if (stored instanceof Record record) {
      record
          .struct()
          .fields()
          .forEach(member -> members.put(member.name(), treeOf(record.getField(member.name()))));
      return members;
    } else if (stored instanceof BigDecimal decimal) {
      return decimal.toPlainString();
    }
    return stored == null ? null : stored.toString();
  }

  private @Nullable Object convert(Type type, @Nullable Object tree) {
    if (tree == null || Trees.isEmpty(tree)) {
      return null;
    } else if (type.isListType()) {
      Types.ListType list = type.asListType();
      List<@Nullable Object> elements = new ArrayList<>();
      Trees.elements(tree).forEach(element -> elements.add(convert(list.elementType(), element)));
      return list.isElementRequired() && elements.contains(null) ? lose(tree) : elements;
    } else if (type.isStructType()) {
      return struct(type.asStructType(), Trees.members(tree));
    } else if (type.isMapType()) {
      return tree instanceof Map<?, ?> entries ? map(type.asMapType(), entries) : lose(tree);
    }
    Object scalar = Values.read(type.asPrimitiveType(), Trees.text(tree));
    return scalar != null ? scalar : lose(tree);
  }

  private @Nullable Object map(Types.MapType type, Map<?, ?> entries) {
    Map<Object, @Nullable Object> map = new LinkedHashMap<>();
    entries.forEach((key, entry) -> map.put(key, convert(type.valueType(), entry)));
    boolean fits =
        type.keyType().equals(Types.StringType.get())
            && (type.isValueOptional() || !map.containsValue(null));
    return fits ? map : lose(entries);
  }

  private @Nullable Object struct(Types.StructType type, Map<?, ?> members) {
    Record struct = GenericRecord.create(type);
    members.forEach(
        (key, member) -> {
          Types.NestedField field = type.field(Trees.name(key));
          if (field == null || struct.getField(field.name()) != null) {
            lose(member);
          } else {
            struct.setField(field.name(), convert(field.type(), member));
          }
        });
    return type.fields().stream()
            .anyMatch(field -> field.isRequired() && struct.getField(field.name()) == null)
        ? lose(members)
        : struct;
  }

  private @Nullable Object lose(@Nullable Object tree) {
    isWhole &= !Trees.hasValues(tree);
    return null;
  }
}
