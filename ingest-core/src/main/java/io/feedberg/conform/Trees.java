package io.feedberg.conform;

import io.feedberg.config.FieldType;
import io.feedberg.config.Names;
import io.feedberg.parse.Nested;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** How a nested value is seen through a type whose shape it does not quite have. */
final class Trees {
  private static final int CACHED_NAMES = 1 << 14;
  private static final Map<String, String> NAMES = new ConcurrentHashMap<>();

  private Trees() {}

  /** As in a field, empty text is no value. */
  static boolean isEmpty(@Nullable Object tree) {
    return tree == null || tree.equals("");
  }

  static boolean isScalar(Object tree) {
    return !(tree instanceof List || tree instanceof Map);
  }

  /** A single value is a list of one. */
  static List<?> elements(Object tree) {
    return tree instanceof List<?> list ? list : List.of(tree);
  }

  /** Anything but an object is the one member {@code value}. */
  static Map<?, ?> members(Object tree) {
    return tree instanceof Map<?, ?> map ? map : Map.of(Nested.VALUE, tree);
  }

  /** An array or an object is its JSON. */
  static String text(Object tree) {
    return isScalar(tree) ? tree.toString() : JsonTrees.write(tree);
  }

  /** A member's name in a struct. The same few come in every record. */
  static String name(Object member) {
    if (NAMES.size() > CACHED_NAMES) {
      NAMES.clear();
    }
    return NAMES.computeIfAbsent(member.toString(), Names::of);
  }

  /** A copy with each scalar replaced. */
  static @Nullable Object mapScalars(
      @Nullable Object tree, Function<Object, @Nullable Object> change) {
    if (tree instanceof List<?> list) {
      List<@Nullable Object> copy = new ArrayList<>(list.size());
      list.forEach(element -> copy.add(mapScalars(element, change)));
      return copy;
    } else if (tree instanceof Map<?, ?> map) {
      Map<Object, @Nullable Object> copy = new LinkedHashMap<>();
      map.forEach((name, member) -> copy.put(name, mapScalars(member, change)));
      return copy;
    }
    return tree == null ? null : change.apply(tree);
  }

  /**
   * What the flattened fields do not say of an array: where its values stand. Null for a plain list
   * or a table without gaps, whose fields say it all.
   */
  static @Nullable String layout(@Nullable Object array) {
    if (array == null || (array instanceof List<?> list && isFull(list))) {
      return null;
    }
    return JsonTrees.write(outline(array));
  }

  private static boolean isFull(List<?> list) {
    if (!list.isEmpty() && list.get(0) instanceof Map<?, ?> first) {
      return list.stream()
          .allMatch(
              element ->
                  element instanceof Map<?, ?> map
                      && map.keySet().equals(first.keySet())
                      && areValues(map.values()));
    }
    return areValues(list);
  }

  private static boolean areValues(Collection<?> trees) {
    return !trees.isEmpty() && trees.stream().allMatch(tree -> !isEmpty(tree) && isScalar(tree));
  }

  private static @Nullable Object outline(@Nullable Object tree) {
    if (tree instanceof List<?> list) {
      return list.stream().map(Trees::outline).toList();
    } else if (tree instanceof Map<?, ?> map) {
      Map<Object, @Nullable Object> sorted = new TreeMap<>(Comparator.comparing(Object::toString));
      map.forEach((name, member) -> sorted.put(name, outline(member)));
      return sorted;
    }
    return isEmpty(tree) ? null : 1;
  }

  static boolean hasValues(@Nullable Object tree) {
    if (tree instanceof List<?> list) {
      return list.stream().anyMatch(Trees::hasValues);
    }
    return tree instanceof Map<?, ?> map
        ? map.values().stream().anyMatch(Trees::hasValues)
        : !isEmpty(tree);
  }

  /**
   * Only the members that a type does not name, each where it stands. A map's values are a list.
   */
  static @Nullable Object unnamedMembers(FieldType type, @Nullable Object tree) {
    if (type instanceof FieldType.ListOf list && tree instanceof List<?> elements) {
      return elements.stream().map(element -> unnamedMembers(list.element(), element)).toList();
    } else if (type instanceof FieldType.MapOf map && tree instanceof Map<?, ?> entries) {
      return entries.values().stream().map(value -> unnamedMembers(map.value(), value)).toList();
    } else if (type instanceof FieldType.Struct struct && tree instanceof Map<?, ?> members) {
      Map<Object, @Nullable Object> unnamed = new LinkedHashMap<>();
      members.forEach(
          (key, member) -> {
            FieldType named = struct.members().get(name(key));
            unnamed.put(key, named == null ? member : unnamedMembers(named, member));
          });
      return unnamed;
    }
    return null;
  }
}
