package io.feedberg.conform;

import io.feedberg.config.FieldType;
import io.feedberg.parse.Nested;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Reads a scalar or a nested value by its type. It gives a tree in the type's shape, with scalars
 * in canonical text, and with the members that the type does not name as they came.
 */
record TreeReader(ValueReader scalars, String position) {

  @Nullable Object read(FieldType type, @Nullable Object tree) throws Misfit {
    if (tree == null) {
      return null;
    } else if (type == FieldType.Logical.JSON) {
      return JsonTrees.write(tree);
    } else if (Trees.isEmpty(tree)) {
      return null;
    } else if (type instanceof FieldType.ListOf list) {
      return elements(list.element(), Trees.elements(tree));
    } else if (type instanceof FieldType.MapOf map && tree instanceof Map<?, ?> entries) {
      return members(entries, key -> map.value());
    } else if (type instanceof FieldType.Struct struct
        && (tree instanceof Map || struct.members().containsKey(Nested.VALUE))) {
      return members(Trees.members(tree), name -> struct.members().get(Trees.name(name)));
    }
    String canonical =
        type.isNested() || !Trees.isScalar(tree)
            ? null
            : scalars.canonical(type, tree.toString(), position);
    if (canonical == null) {
      throw new Misfit("", Trees.text(tree), type);
    }
    return canonical;
  }

  private Object elements(FieldType type, List<?> elements) throws Misfit {
    List<@Nullable Object> typed = new ArrayList<>(elements.size());
    for (Object element : elements) {
      try {
        typed.add(read(type, element));
      } catch (Misfit misfit) {
        throw misfit.within("[" + typed.size() + "]");
      }
    }
    return typed;
  }

  private Object members(Map<?, ?> members, Function<Object, @Nullable FieldType> types)
      throws Misfit {
    Map<Object, @Nullable Object> typed = new LinkedHashMap<>();
    for (Map.Entry<?, ?> member : members.entrySet()) {
      FieldType type = types.apply(member.getKey());
      try {
        typed.put(
            member.getKey(), type == null ? member.getValue() : read(type, member.getValue()));
      } catch (Misfit misfit) {
        throw misfit.within("." + Trees.name(member.getKey()));
      }
    }
    return typed;
  }

  /** Shows the reader each scalar that the type makes a number or a date. */
  static void witness(ValueReader reader, @Nullable FieldType type, @Nullable Object tree) {
    if (tree == null || type == null) {
      return;
    }
    if (type instanceof FieldType.ListOf list) {
      Trees.elements(tree).forEach(element -> witness(reader, list.element(), element));
    } else if (type instanceof FieldType.MapOf map) {
      Trees.members(tree).values().forEach(value -> witness(reader, map.value(), value));
    } else if (type instanceof FieldType.Struct struct) {
      Trees.members(tree)
          .forEach(
              (name, member) -> witness(reader, struct.members().get(Trees.name(name)), member));
    } else if (type instanceof FieldType.Primitive primitive
        && !type.equals(FieldType.string())
        && Trees.isScalar(tree)) {
      reader.witness(primitive.type(), tree.toString());
    }
  }

  /** A field's texts as one value: several are a list, and one may spell an array or an object. */
  static @Nullable Object treeOf(FieldType type, List<String> texts) {
    if (texts.size() != 1) {
      return texts.isEmpty() ? null : texts;
    } else if (type == FieldType.Logical.JSON && JsonTrees.isJson(texts.get(0))) {
      return JsonTrees.read(texts.get(0));
    }
    return type.isNested() ? JsonTrees.readIfNested(texts.get(0)) : texts.get(0);
  }
}
