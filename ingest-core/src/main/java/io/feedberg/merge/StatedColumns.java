package io.feedberg.merge;

import io.feedberg.conform.DocumentSchema;
import io.feedberg.conform.Field;
import io.feedberg.table.Column;
import io.feedberg.table.Columns;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Names what a document's entries state of their rows, in a way that outlives renames and changed
 * settings: a column by its first name, and a value in {@code _extra} by its key there.
 */
final class StatedColumns {
  /** The whole row. */
  static final String ALL = "*";

  static final String EXTRA = "_extra.";

  private StatedColumns() {}

  static Set<String> of(SourceDocument document, Columns columns) {
    if (!document.hasPatches()) {
      return Set.of(ALL);
    }
    Set<String> stated = of(document.schema().fields(), document, columns);
    if (document.schema().setsPublished()) {
      stated.add(Column.PUBLISHED.originalName());
    }
    if (document.schema().setsUpdated()) {
      stated.add(Column.UPDATED.originalName());
    }
    return stated;
  }

  /** Those whose change alone is no edit. */
  static Set<String> ignored(SourceDocument document, Columns columns) {
    Set<String> ignored =
        of(document.fields().stream().filter(field -> !field.hashed()).toList(), document, columns);
    if (document.schema().published() == DocumentSchema.DateRole.IGNORED) {
      ignored.add(Column.PUBLISHED.originalName());
    }
    if (document.schema().updated() == DocumentSchema.DateRole.IGNORED) {
      ignored.add(Column.UPDATED.originalName());
    }
    return ignored;
  }

  private static Set<String> of(List<Field> fields, SourceDocument document, Columns columns) {
    Set<String> shared = sharedNames(document);
    Set<String> names = new HashSet<>();
    for (Field field : fields) {
      int position = columns.position(field);
      if (position != Columns.NONE) {
        names.add(columns.originalName(position));
      }
      names.add(EXTRA + extraKey(field, shared));
    }
    return names;
  }

  /** The field's name, unless another field of the document has the same one. */
  static String extraKey(Field field, Set<String> sharedNames) {
    return sharedNames.contains(field.name()) ? field.key() : field.name();
  }

  static Set<String> sharedNames(SourceDocument document) {
    Set<String> names = new HashSet<>();
    return document.fields().stream()
        .filter(field -> field.placement() != Field.Placement.NESTED)
        .distinct()
        .map(Field::name)
        .filter(name -> !names.add(name))
        .collect(Collectors.toSet());
  }
}
