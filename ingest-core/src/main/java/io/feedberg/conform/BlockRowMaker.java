package io.feedberg.conform;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.feedberg.bytes.ByteWriter;
import io.feedberg.config.FeedException;
import io.feedberg.config.Window;
import io.feedberg.parse.CellBlock;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Turns a table's rows into a {@link RowBlock}, on any thread. It takes only rows about which there
 * is nothing to say. One that is bad, deletes or has an unreadable date is left to {@link
 * RowMaker}.
 */
final class BlockRowMaker {
  private static final int ABSENT = -1;

  /** What became of a row. */
  enum Fate {
    KEPT,
    FILTERED,
    LEFT
  }

  /**
   * What became of a block.
   *
   * @param dates for each row that is not left, what it is filed under
   * @param idHashes for each of those, its id's {@link String#hashCode}
   */
  @SuppressWarnings("ArrayRecordComponent") // It is handed on once, and never compared.
  record Made(CellBlock cells, Fate[] fates, long[] dates, int[] idHashes, RowBlock kept) {}

  private final Window window;
  private final DeleteMarker marker;
  private final List<FieldMapping> mappings;
  private final List<Field> fields;
  private final int[] ofFields;
  private final int[] required;
  private final int[] key;
  private final int published;
  private final int updated;
  private final TypedColumn[] typed;

  private record TypedColumn(int column, TypedField field) {}

  private BlockRowMaker(
      FieldResolver resolver,
      List<FieldMapping> mappings,
      List<Field> fields,
      DeleteMarker marker,
      Window window) {
    this.window = window;
    this.marker = marker;
    this.mappings = mappings;
    this.fields = fields;
    IdentityHashMap<Field, Integer> columns = new IdentityHashMap<>();
    List<TypedColumn> promised = new ArrayList<>();
    for (int column = 0; column < mappings.size(); column++) {
      columns.put(mappings.get(column).field, column);
      TypedField field = resolver.source(resolver.header.get(column)).typed();
      if (field != null) {
        promised.add(new TypedColumn(column, field));
      }
    }
    typed = promised.toArray(TypedColumn[]::new);
    ofFields = fields.stream().mapToInt(field -> columns.getOrDefault(field, ABSENT)).toArray();
    required =
        IntStream.range(0, mappings.size())
            .filter(column -> isRequired(mappings.get(column)))
            .toArray();
    key = resolver.roles.key.stream().map(resolver::named).mapToInt(mappings::indexOf).toArray();
    published = mappings.indexOf(resolver.named(resolver.roles.published));
    updated = mappings.indexOf(resolver.named(resolver.roles.updated));
  }

  /**
   * For a header that has been checked. Null where columns compete for a field, a cell may hold a
   * nested value, or an id depends on the rows before it.
   */
  static @Nullable BlockRowMaker of(
      FieldResolver resolver, List<Field> fields, DeleteMarker marker, Window window) {
    List<FieldMapping> mappings =
        new ArrayList<>(
            resolver.header.stream().map(key -> resolver.source(key).mapping()).toList());
    boolean isFlat =
        mappings.stream()
            .map(FieldMapping::promisedType)
            .noneMatch(type -> type != null && type.takesWhole());
    return isFlat && !resolver.roles.key.isEmpty() && Set.copyOf(mappings).size() == mappings.size()
        ? new BlockRowMaker(resolver, mappings, fields, marker, window)
        : null;
  }

  private static boolean isRequired(FieldMapping mapping) {
    return mapping.term != null && mapping.term.required();
  }

  /** The column of each of the header's mappings. */
  int columnOf(@Nullable FieldMapping mapping) {
    return mappings.indexOf(mapping);
  }

  Made make(CellBlock cells) {
    int count = cells.rows();
    Made made =
        new Made(
            cells,
            new Fate[count],
            new long[count],
            new int[count],
            new RowBlock(fields, cells.text(), count));
    int[] values = new int[2 * mappings.size()];
    for (int row = 0; row < count; row++) {
      try {
        made.fates[row] = make(made, row, values);
      } catch (FeedException unsettled) {
        // RowMaker meets it again, in its turn and with its position.
        made.fates[row] = Fate.LEFT;
      }
    }
    return made;
  }

  /** The values are the bounds of the row's cells, in canonical text. */
  private Fate make(Made made, int row, int[] values) {
    CellBlock cells = made.cells;
    System.arraycopy(cells.bounds(), row * values.length, values, 0, values.length);
    if (cells.isFaulty(row)
        || isMarked(cells, row)
        || !hasRequired(values)
        || !type(cells.text(), values)) {
      return Fate.LEFT;
    }
    RowBlock kept = made.kept;
    int at = kept.first(kept.rows);
    if (!identify(cells.text(), values, kept.bounds, at)) {
      return Fate.LEFT;
    }
    long publishedAt = date(cells, row, published);
    long updatedAt = updated == published ? publishedAt : date(cells, row, updated);
    if (isUnread(cells, row, published, publishedAt) || isUnread(cells, row, updated, updatedAt)) {
      return Fate.LEFT;
    }
    made.dates[row] = publishedAt != IsoTimes.NONE ? publishedAt : updatedAt;
    made.idHashes[row] = hashCode(kept, at);
    if (!window.isAll() && !window.keeps(IsoTimes.instant(made.dates[row]))) {
      return Fate.FILTERED;
    }
    int[] bounds = kept.bounds;
    for (int column : ofFields) {
      at += 2;
      bounds[at] = column == ABSENT ? 0 : values[2 * column];
      bounds[at + 1] = column == ABSENT ? 0 : values[2 * column + 1];
    }
    kept.numbers[kept.rows] = cells.number(row);
    kept.published[kept.rows] = publishedAt;
    kept.updated[kept.rows++] = updatedAt;
    return Fate.KEPT;
  }

  private boolean isMarked(CellBlock cells, int row) {
    return marker.isSet()
        && marker.isOn(
            mapping -> {
              int column = mappings.indexOf(mapping);
              return column == ABSENT || cells.isEmpty(row, column)
                  ? null
                  : List.of(cells.cell(row, column));
            });
  }

  private boolean hasRequired(int[] values) {
    for (int column : required) {
      if (values[2 * column] == values[2 * column + 1]) {
        return false;
      }
    }
    return true;
  }

  private boolean type(ByteWriter text, int[] values) {
    for (TypedColumn each : typed) {
      int start = values[2 * each.column];
      int end = values[2 * each.column + 1];
      if (start < end && !each.field.isCanonical(text.array(), start, end)) {
        String canonical =
            each.field.canonical(new String(text.array(), start, end - start, UTF_8), "");
        if (canonical == null) {
          return false;
        }
        append(canonical, text, values, 2 * each.column);
      }
    }
    return true;
  }

  private boolean identify(ByteWriter text, int[] values, int[] bounds, int at) {
    int start = values[2 * key[0]];
    int end = values[2 * key[0] + 1];
    if (key.length == 1 && start < end && text.array()[start] > ' ') {
      bounds[at] = start;
      bounds[at + 1] = end;
      return true;
    }
    List<String> parts = new ArrayList<>(key.length);
    for (int column : key) {
      String part =
          new String(
              text.array(), values[2 * column], values[2 * column + 1] - values[2 * column], UTF_8);
      parts.add(part.isBlank() ? "" : part);
    }
    String id = Identity.ofParts(parts);
    if (id != null) {
      append(id, text, bounds, at);
    }
    return id != null;
  }

  private static void append(String value, ByteWriter text, int[] bounds, int at) {
    byte[] utf8 = value.getBytes(UTF_8);
    bounds[at] = text.size();
    bounds[at + 1] = text.put(utf8, 0, utf8.length).size();
  }

  private long date(CellBlock cells, int row, int column) {
    if (column == ABSENT || cells.isEmpty(row, column)) {
      return IsoTimes.NONE;
    }
    int at = 2 * (row * mappings.size() + column);
    return Objects.requireNonNull(mappings.get(column).reader)
        .publication(cells.text().array(), cells.bounds()[at], cells.bounds()[at + 1]);
  }

  private static boolean isUnread(CellBlock cells, int row, int column, long date) {
    return date == IsoTimes.NONE && column != ABSENT && !cells.isEmpty(row, column);
  }

  private static int hashCode(RowBlock kept, int at) {
    byte[] text = kept.text().array();
    int hash = 0;
    for (int i = kept.bounds[at], end = kept.bounds[at + 1]; i < end; i++) {
      if (text[i] < 0) {
        return kept.text(at).hashCode();
      }
      hash = (hash << 5) - hash + text[i];
    }
    return hash;
  }
}
