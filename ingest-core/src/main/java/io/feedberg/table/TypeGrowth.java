package io.feedberg.table;

import io.feedberg.config.FieldType;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.iceberg.types.TypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * Changes a column's type as far as Iceberg can without a rewrite: by promotions and new members.
 */
final class TypeGrowth {
  private int room;

  /** New members may add up to so many primitives. */
  TypeGrowth(int room) {
    this.room = room;
  }

  /** Whether a column of one type can hold all values of another, if need be after growing. */
  static boolean canHold(FieldType present, FieldType wanted) {
    if (present instanceof FieldType.ListOf list && wanted instanceof FieldType.ListOf other) {
      return canHold(list.element(), other.element());
    } else if (present instanceof FieldType.MapOf map && wanted instanceof FieldType.MapOf other) {
      return canHold(map.value(), other.value());
    } else if (present instanceof FieldType.Struct struct
        && wanted instanceof FieldType.Struct other) {
      return other.members().entrySet().stream()
          .allMatch(
              member ->
                  canHold(
                      struct.members().getOrDefault(member.getKey(), member.getValue()),
                      member.getValue()));
    }
    return promotes(present, wanted) || promotes(wanted, present);
  }

  private static boolean promotes(FieldType from, FieldType to) {
    return !from.isNested()
        && !to.isNested()
        && TypeUtil.isPromotionAllowed(from.stored(), to.stored().asPrimitiveType());
  }

  /**
   * A single value counts as a list's element. Where the shapes differ otherwise, nothing grows.
   */
  FieldType grow(FieldType present, FieldType wanted) {
    if (present instanceof FieldType.ListOf list) {
      return new FieldType.ListOf(
          grow(
              list.element(), wanted instanceof FieldType.ListOf other ? other.element() : wanted));
    } else if (present instanceof FieldType.MapOf map && wanted instanceof FieldType.MapOf other) {
      return new FieldType.MapOf(grow(map.value(), other.value()));
    } else if (present instanceof FieldType.Struct struct
        && wanted instanceof FieldType.Struct other) {
      Map<String, FieldType> members = new LinkedHashMap<>(struct.members());
      other
          .members()
          .forEach(
              (name, type) ->
                  members.compute(name, (same, old) -> old == null ? fit(type) : grow(old, type)));
      return new FieldType.Struct(members);
    }
    return promotes(present, wanted) ? FieldType.of(wanted.stored()) : present;
  }

  /** As much of a new column's or member's type as there is room for; null for none of it. */
  @Nullable FieldType fit(FieldType type) {
    if (type instanceof FieldType.ListOf list) {
      FieldType element = fit(list.element());
      return element == null ? null : new FieldType.ListOf(element);
    } else if (type instanceof FieldType.MapOf map) {
      FieldType value = fit(map.value());
      return value == null ? null : new FieldType.MapOf(value);
    } else if (type instanceof FieldType.Struct) {
      FieldType empty = new FieldType.Struct(Map.of());
      FieldType struct = grow(empty, type);
      return struct.equals(empty) ? null : struct;
    }
    return room-- > 0 ? FieldType.of(type.stored()) : null;
  }
}
