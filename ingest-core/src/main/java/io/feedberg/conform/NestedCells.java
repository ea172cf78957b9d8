package io.feedberg.conform;

import io.feedberg.config.Contract;
import io.feedberg.config.FieldType;
import io.feedberg.parse.Entry;
import io.feedberg.parse.Nested;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Gives a document's nested values their cells, and finds the types that hold them all. */
final class NestedCells {
  private final FieldResolver resolver;
  private final Set<String> nulls;
  private final Map<String, Optional<Field>> fields = new LinkedHashMap<>();
  private final IdentityHashMap<Field, Shape> shapes = new IdentityHashMap<>();
  private final IdentityHashMap<Field, FieldType> declared = new IdentityHashMap<>();

  NestedCells(FieldResolver resolver) {
    this.resolver = resolver;
    nulls = Set.copyOf(resolver.feed.layout().nullValues());
  }

  /** The cells of the arrays that no contract types, outermost first. */
  List<Row.Cell> of(Entry entry) {
    List<Row.Cell> cells = new ArrayList<>();
    entry
        .nested()
        .forEach(
            (key, nested) -> {
              Field field = fieldOf(key, nested);
              if (field != null) {
                Object tree = treeOf(nested);
                if (nested.declared() == null) {
                  shapeOf(field).add(tree);
                }
                boolean isSingle = nested.kind() == Nested.Kind.ELEMENT && tree instanceof Map;
                cells.add(
                    new Row.Cell(
                        field,
                        tree == null ? List.of() : List.of(JsonTrees.write(tree)),
                        isSingle ? null : Trees.layout(tree)));
              }
            });
    return cells;
  }

  /** Notes what a Parquet file declares, which an entry tells even if it gives no row. */
  void declare(Entry entry) {
    entry
        .nested()
        .forEach(
            (key, nested) -> {
              Field field = fieldOf(key, nested);
              if (field != null && nested.declared() != null) {
                declared.put(field, nested.declared());
              }
            });
  }

  private @Nullable Field fieldOf(String key, Nested nested) {
    return nested.kind() == Nested.Kind.OBJECT
        ? null
        : fields
            .computeIfAbsent(key, absent -> Optional.ofNullable(resolver.wholeField(key)))
            .orElse(null);
  }

  private Shape shapeOf(Field field) {
    return shapes.computeIfAbsent(field, absent -> new Shape());
  }

  private @Nullable Object treeOf(Nested nested) {
    return nulls.isEmpty()
        ? nested.value()
        : Trees.mapScalars(
            nested.value(), scalar -> nulls.contains(scalar.toString()) ? null : scalar);
  }

  /** The one text of each field that the contract takes whole, and that has a value. */
  Map<FieldMapping, List<String>> typed(Entry entry, Map<FieldMapping, List<String>> values)
      throws BadEntry {
    Map<FieldMapping, List<String>> typed = new LinkedHashMap<>();
    for (Map.Entry<String, Nested> nested : entry.nested().entrySet()) {
      if (resolver.isTakenWhole(nested.getKey())) {
        FieldMapping mapping = resolver.source(nested.getKey()).mapping();
        if (!typed.containsKey(mapping)) {
          read(mapping, treeOf(nested.getValue()), entry, typed);
        }
      }
    }
    for (Map.Entry<FieldMapping, List<String>> flat : values.entrySet()) {
      FieldType type = flat.getKey().promisedType();
      if (type != null && type.takesWhole() && !typed.containsKey(flat.getKey())) {
        read(flat.getKey(), TreeReader.treeOf(type, flat.getValue()), entry, typed);
      }
    }
    return typed;
  }

  private void read(
      FieldMapping mapping,
      @Nullable Object tree,
      Entry entry,
      Map<FieldMapping, List<String>> typed)
      throws BadEntry {
    FieldType type = Objects.requireNonNull(mapping.promisedType());
    Object canonical;
    try {
      canonical =
          new TreeReader(Objects.requireNonNull(mapping.reader), entry.position()).read(type, tree);
    } catch (Misfit misfit) {
      throw BadEntry.of(mapping.name, misfit);
    }
    if (canonical != null) {
      typed.put(mapping, List.of(Trees.text(canonical)));
      if (mapping.field != null && !Trees.isScalar(canonical)) {
        shapeOf(mapping.field).add(Trees.unnamedMembers(type, canonical));
      }
    }
  }

  /** The document's fields with their final types, and before them those of its arrays. */
  List<Field> complete(List<Field> others) {
    List<Field> all = new ArrayList<>();
    for (Optional<Field> field : fields.values()) {
      field
          .filter(whole -> !resolver.hasTermWithin(whole.key()))
          .ifPresent(
              whole ->
                  all.add(
                      whole.withType(
                          declared.containsKey(whole)
                              ? declared.get(whole)
                              : shapeOf(whole).type())));
    }
    others.forEach(field -> all.add(withNewMembers(field)));
    return List.copyOf(all);
  }

  private Field withNewMembers(Field field) {
    FieldType found = shapes.containsKey(field) ? shapeOf(field).type() : null;
    Contract contract = resolver.feed.contract();
    if (found == null
        || field.type() == null
        || contract == null
        || contract.newFields() == Contract.NewFields.EXTRA) {
      return field;
    } else if (contract.newFields() == Contract.NewFields.FAIL) {
      throw new ContractException(
          "%s has members that the contract does not name, and new_fields is fail: %s"
              .formatted(field.name(), found));
    }
    return field.withType(joined(field.type(), found));
  }

  private static FieldType joined(FieldType type, FieldType more) {
    if (type instanceof FieldType.ListOf list && more instanceof FieldType.ListOf inner) {
      return new FieldType.ListOf(joined(list.element(), inner.element()));
    } else if (type instanceof FieldType.MapOf map && more instanceof FieldType.ListOf inner) {
      return new FieldType.MapOf(joined(map.value(), inner.element()));
    } else if (type instanceof FieldType.Struct struct && more instanceof FieldType.Struct inner) {
      Map<String, FieldType> members = new LinkedHashMap<>(struct.members());
      inner.members().forEach((name, member) -> members.merge(name, member, NestedCells::joined));
      return new FieldType.Struct(members);
    }
    return type;
  }
}
