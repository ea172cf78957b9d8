package io.feedberg.merge;

import io.feedberg.config.FeedException;
import io.feedberg.config.FieldType;
import io.feedberg.conform.ColumnValue;
import io.feedberg.conform.Field;
import io.feedberg.conform.JsonTrees;
import io.feedberg.conform.Misfit;
import io.feedberg.conform.Notation;
import io.feedberg.conform.Row;
import io.feedberg.table.Columns;
import java.util.List;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;

/** Turns a cell into the value of a nested or a retyped column. */
final class CellValues {
  private CellValues() {}

  /** Null where the column has been retyped and the cell is not of that type. */
  static @Nullable ColumnValue valueOf(
      Row.Cell cell, Columns columns, int position, Notation notation) {
    Field field = cell.field();
    List<String> texts = cell.values();
    Type type = columns.at(position).type();
    FieldType retyped = columns.retyped(position);
    Object tree =
        field.holdsTree()
            ? JsonTrees.read(texts.get(0))
            : texts.size() > 1 && type.isNestedType() ? texts : texts.get(0);
    if (retyped == null || field.placement() == Field.Placement.CONTRACTED) {
      return new ColumnValue(type, tree);
    }
    boolean isText = field.type() == null || field.type().equals(FieldType.string());
    Notation reading = isText ? notation : notation.canonical();
    try {
      return new ColumnValue(
          type,
          field.holdsTree()
              ? reading.readTree(retyped, field.key(), tree)
              : reading.read(retyped, field.key(), texts));
    } catch (Misfit | FeedException unreadable) {
      return null;
    }
  }
}
