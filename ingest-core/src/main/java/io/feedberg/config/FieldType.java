package io.feedberg.config;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;

/**
 * A field's type: an Iceberg type without field IDs, or one that is stored as such. It prints as a
 * contract spells it.
 */
public sealed interface FieldType extends Serializable {

  record Primitive(Type.PrimitiveType type) implements FieldType {
    @Override
    public String toString() {
      return type.toString();
    }
  }

  /** Read in a way of its own, and stored as a primitive. */
  enum Logical implements FieldType {
    JSON,
    DURATION;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  record ListOf(FieldType element) implements FieldType {
    @Override
    public String toString() {
      return "list<" + element + ">";
    }
  }

  /** Its keys are strings. */
  record MapOf(FieldType value) implements FieldType {
    @Override
    public String toString() {
      return "map<string," + value + ">";
    }
  }

  record Struct(Map<String, FieldType> members) implements FieldType {
    @Override
    public String toString() {
      return members.entrySet().stream()
          .map(member -> member.getKey() + ":" + member.getValue())
          .collect(Collectors.joining(",", "struct<", ">"));
    }
  }

  /**
   * Reads a contract's spelling.
   *
   * @throws ConfigException if it is no type
   */
  static FieldType parse(String text) {
    return ContractTypes.parse(text);
  }

  static FieldType string() {
    return new Primitive(Types.StringType.get());
  }

  static FieldType of(Type type) {
    if (type.isListType()) {
      return new ListOf(of(type.asListType().elementType()));
    } else if (type.isMapType()) {
      return new MapOf(of(type.asMapType().valueType()));
    } else if (type.isStructType()) {
      Map<String, FieldType> members = new LinkedHashMap<>();
      type.asStructType().fields().forEach(member -> members.put(member.name(), of(member.type())));
      return new Struct(members);
    }
    return new Primitive(type.asPrimitiveType());
  }

  /** The type of its column. The field IDs are placeholders, which a table replaces. */
  default Type stored() {
    return this instanceof Primitive primitive
        ? primitive.type()
        : stored(new AtomicInteger()::incrementAndGet);
  }

  private Type stored(TypeUtil.NextID ids) {
    if (this instanceof ListOf list) {
      return Types.ListType.ofOptional(ids.get(), list.element().stored(ids));
    } else if (this instanceof MapOf map) {
      return Types.MapType.ofOptional(
          ids.get(), ids.get(), Types.StringType.get(), map.value().stored(ids));
    } else if (this instanceof Struct struct) {
      List<Types.NestedField> members = new ArrayList<>();
      struct
          .members()
          .forEach(
              (name, type) ->
                  members.add(Types.NestedField.optional(ids.get(), name, type.stored(ids))));
      return Types.StructType.of(members);
    } else if (this instanceof Primitive primitive) {
      return primitive.type();
    }
    return this == Logical.JSON ? Types.StringType.get() : Types.LongType.get();
  }

  default boolean isNested() {
    return !(this instanceof Primitive || this instanceof Logical);
  }

  /** Whether it takes an array or an object as one value. */
  default boolean takesWhole() {
    return isNested() || this == Logical.JSON;
  }

  /** How many columns it counts as: one for each primitive in it. */
  default int width() {
    if (this instanceof ListOf list) {
      return list.element().width();
    } else if (this instanceof MapOf map) {
      return map.value().width();
    }
    return this instanceof Struct struct
        ? struct.members().values().stream().mapToInt(FieldType::width).sum()
        : 1;
  }
}
