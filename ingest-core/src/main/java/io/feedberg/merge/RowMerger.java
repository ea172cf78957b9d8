package io.feedberg.merge;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.feedberg.conform.DocumentSchema;
import io.feedberg.conform.Field;
import io.feedberg.conform.Row;
import io.feedberg.conform.Values;
import io.feedberg.parse.Enclosure;
import io.feedberg.table.Column;
import io.feedberg.table.Columns;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;

/** Makes the row that a change writes, from the incoming version and the stored row. */
public final class RowMerger {
  private final Columns columns;
  private final String runId;
  private final Function<byte[], CharSequence> prose;
  private final Record blank;
  private final Record blankEnclosure;
  private final int[] replaced;
  private final Map<Origin, Set<String>> sharedNames =
      Collections.synchronizedMap(new IdentityHashMap<>());

  public RowMerger(Columns columns, String runId) {
    this(columns, runId, utf8 -> new String(utf8, UTF_8));
  }

  /**
   * With a way to hand the summary and the content, which are most of a row, to a writer undecoded.
   */
  RowMerger(Columns columns, String runId, Function<byte[], CharSequence> prose) {
    this.prose = prose;
    this.columns = columns;
    this.runId = runId;
    blank = GenericRecord.create(columns.schema());
    blankEnclosure =
        GenericRecord.create(
            columns
                .at(columns.position(Column.ENCLOSURES))
                .type()
                .asListType()
                .elementType()
                .asStructType());
    replaced =
        IntStream.range(0, blank.size()).filter(position -> !columns.isForeign(position)).toArray();
  }

  /**
   * The row to write.
   *
   * @param stored the whole stored row, or null for an insert
   */
  public Record revise(Change change, @Nullable Record stored) {
    Version version = change.version();
    Record row = copy(stored);
    apply(version, row, stored == null ? Scope.NEW_ROW : Scope.EVERYTHING);
    OffsetDateTime fetched = version.identity().fetched().atOffset(ZoneOffset.UTC);
    set(row, Column.FEED, version.origin().feed());
    set(row, Column.ID, change.id());
    set(row, Column._HASH, version.identity().hash().hex());
    set(
        row,
        Column._REVISION,
        stored == null
            ? 1
            : 1 + (Integer) Objects.requireNonNullElse(get(stored, Column._REVISION), 1));
    set(row, Column._FIRST_SEEN, stored == null ? fetched : get(stored, Column._FIRST_SEEN));
    set(row, Column._LAST_CHANGED, fetched);
    set(row, Column._RUN_ID, runId);
    return row;
  }

  /**
   * Whether the change is an edit of the stored row. A patch's hash covers only its own columns, so
   * one that repeats what the row already says has another hash and is no edit.
   */
  public boolean edits(Change change, Record stored) {
    if (!change.version().isPatch()) {
      return true;
    }
    Record patched = copy(stored);
    apply(change.version(), patched, Scope.HASHED);
    for (int position : replaced) {
      if (!Objects.equals(patched.get(position), stored.get(position))
          && !isBookkeeping(position)) {
        return true;
      }
    }
    return false;
  }

  private boolean isBookkeeping(int position) {
    return Stream.of(
            Column.FEED,
            Column.ID,
            Column._HASH,
            Column._REVISION,
            Column._FIRST_SEEN,
            Column._LAST_CHANGED,
            Column._RUN_ID)
        .anyMatch(column -> columns.position(column) == position);
  }

  private enum Scope {
    NEW_ROW,
    EVERYTHING,
    HASHED;

    boolean takes(DocumentSchema.DateRole date) {
      return this == HASHED
          ? date == DocumentSchema.DateRole.HASHED
          : date != DocumentSchema.DateRole.ABSENT;
    }
  }

  private void apply(Version version, Record row, Scope scope) {
    if (version.earlier() != null) {
      apply(version.earlier(), row, scope);
    }
    boolean isFirst = scope == Scope.NEW_ROW && version.earlier() == null;
    Row values = RowCodec.decode(version);
    if (!version.isPatch()) {
      for (int position : replaced) {
        row.set(position, null);
      }
      set(row, Column.CATEGORIES, values.categories().isEmpty() ? null : values.categories());
      set(
          row,
          Column.ENCLOSURES,
          values.enclosures().isEmpty()
              ? null
              : values.enclosures().stream().map(this::enclosure).toList());
    }
    if (isFirst || !version.isPatch() || scope.takes(version.origin().schema().updated())) {
      set(row, Column.UPDATED, utc(values.updated()));
    }
    if (isFirst || !version.isPatch() || scope.takes(version.origin().schema().published())) {
      set(
          row,
          Column.PUBLISHED,
          values.published() != null ? utc(values.published()) : get(row, Column.UPDATED));
    }
    Map<Object, Object> extra = new LinkedHashMap<>();
    if (get(row, Column._EXTRA) instanceof Map<?, ?> kept) {
      extra.putAll(kept);
    }
    for (Row.Cell cell : values.cells()) {
      if (scope != Scope.HASHED || cell.field().hashed()) {
        place(cell, version.origin(), row, extra, scope);
      }
    }
    set(row, Column._EXTRA, extra.isEmpty() ? null : extra);
  }

  /** The column takes the first value if it fits, and {@code _extra} all of them if any is left. */
  private void place(
      Row.Cell cell, Origin origin, Record row, Map<Object, Object> extra, Scope scope) {
    List<String> values = cell.values();
    int position = columns.position(cell.field());
    Object first = null;
    if (scope != Scope.HASHED
        && isProse(position)
        && values instanceof Bytes.Texts texts
        && !texts.isEmpty()) {
      first = prose.apply(texts.utf8(0));
      row.set(position, first);
    } else if (position != Columns.NONE) {
      Type type = columns.at(position).type();
      first =
          values.isEmpty() || !type.isPrimitiveType()
              ? null
              : Values.read(type.asPrimitiveType(), values.get(0));
      row.set(position, first);
    }
    if (values.size() > (first == null ? 0 : 1)) {
      extra.put(extraKey(cell.field(), origin), values);
    } else if (origin.hasPatches() && !extra.isEmpty()) {
      extra.remove(extraKey(cell.field(), origin));
    }
  }

  private boolean isProse(int position) {
    return position == columns.position(Column.CONTENT)
        || position == columns.position(Column.SUMMARY);
  }

  /** The field's name, unless another field of the document has the same one. */
  private String extraKey(Field field, Origin origin) {
    return sharedNames.computeIfAbsent(origin, RowMerger::sharedNames).contains(field.name())
        ? field.key()
        : field.name();
  }

  private static Set<String> sharedNames(Origin origin) {
    Set<String> names = new HashSet<>();
    return origin.fields().stream()
        .distinct()
        .map(Field::name)
        .filter(name -> !names.add(name))
        .collect(Collectors.toSet());
  }

  private Record copy(@Nullable Record stored) {
    Record row = blank.copy();
    for (int position = 0; stored != null && position < row.size(); position++) {
      row.set(position, stored.get(position));
    }
    return row;
  }

  private Record enclosure(Enclosure enclosure) {
    Record row = blankEnclosure.copy();
    row.set(0, enclosure.url());
    row.set(1, enclosure.type());
    row.set(2, enclosure.length());
    return row;
  }

  private static @Nullable OffsetDateTime utc(@Nullable Instant time) {
    return time == null ? null : time.atOffset(ZoneOffset.UTC);
  }

  private @Nullable Object get(Record row, Column column) {
    return row.get(columns.position(column));
  }

  private void set(Record row, Column column, @Nullable Object value) {
    row.set(columns.position(column), value);
  }
}
