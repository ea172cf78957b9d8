package io.feedberg.conform;

import io.feedberg.config.FieldType;
import io.feedberg.parse.Nested;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The narrowest type that holds all the nested values that it was shown, with scalars as text. */
final class Shape {
  /** What lies deeper is stored as JSON text. */
  private static final int DEEPEST = 16;

  private final int depth;
  private final Map<String, Shape> members = new LinkedHashMap<>();
  private @Nullable Shape element;

  private boolean hasScalars;

  Shape() {
    this(0);
  }

  private Shape(int depth) {
    this.depth = depth;
  }

  void add(@Nullable Object tree) {
    if (tree == null || Trees.isEmpty(tree)) {
      return;
    }
    if (Trees.isScalar(tree) || depth >= DEEPEST) {
      hasScalars = true;

    } else if (tree instanceof List<?> list) {
      element = element == null ? new Shape(depth + 1) : element;
      list.forEach(element::add);
    } else {
      Trees.members(tree)
          .forEach(
              (name, member) ->
                  members
                      .computeIfAbsent(Trees.name(name), absent -> new Shape(depth + 1))
                      .add(member));
    }
  }

  /** Null until there has been a value. */
  @Nullable FieldType type() {
    Map<String, FieldType> typed = new LinkedHashMap<>();
    members.forEach((name, member) -> typed.compute(name, (same, absent) -> member.type()));
    FieldType scalar = hasScalars ? FieldType.string() : null;
    FieldType single = common(typed.isEmpty() ? null : new FieldType.Struct(typed), scalar);
    if (element == null) {
      return single;
    }
    FieldType inner = common(element.type(), single);
    return inner == null ? null : new FieldType.ListOf(inner);
  }

  private static @Nullable FieldType common(@Nullable FieldType one, @Nullable FieldType other) {
    if (one == null || other == null || one.equals(other)) {
      return one == null ? other : one;
    } else if (one instanceof FieldType.ListOf || other instanceof FieldType.ListOf) {
      return new FieldType.ListOf(Objects.requireNonNull(common(elementOf(one), elementOf(other))));
    }
    Map<String, FieldType> all = new LinkedHashMap<>(membersOf(one));
    membersOf(other).forEach((name, type) -> all.merge(name, type, Shape::common));
    return new FieldType.Struct(all);
  }

  private static FieldType elementOf(FieldType type) {
    return type instanceof FieldType.ListOf list ? list.element() : type;
  }

  private static Map<String, FieldType> membersOf(FieldType type) {
    return type instanceof FieldType.Struct struct ? struct.members() : Map.of(Nested.VALUE, type);
  }
}
