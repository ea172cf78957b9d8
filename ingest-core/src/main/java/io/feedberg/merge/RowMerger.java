package io.feedberg.merge;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.feedberg.config.Names;
import io.feedberg.table.Column;
import io.feedberg.table.ColumnMapping;
import io.feedberg.table.Columns;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.jspecify.annotations.Nullable;

/** Makes the row that a change writes, from its versions and the stored row. */
public final class RowMerger {
  /**
   * Makes the hash of a row that has only some of a version's values differ from that version's.
   */
  private static final Digest IN_PART = Digest.of("in part");

  private final Columns columns;
  private final String runId;
  private final RowFiller filler;
  private final int[] retyped;
  private final Map<SourceDocument, Set<String>> ignored =
      Collections.synchronizedMap(new IdentityHashMap<>());

  /**
   * What a change comes to.
   *
   * @param row as it ends up; null where there is none
   * @param effects each insert, update and delete, in order. Without any, the stored row stays.
   * @param others the counts of the versions that had no effect
   * @param unconverted the retyped columns that a new value did not fit, once for each value
   */
  public record Outcome(
      @Nullable Record row, List<Effect> effects, Counts others, List<String> unconverted) {}

  public RowMerger(Columns columns, String runId) {
    this(columns, runId, utf8 -> new String(utf8, UTF_8));
  }

  /**
   * With a way to hand a post's summary and content, which are most of it, to a writer undecoded.
   */
  public RowMerger(Columns columns, String runId, Function<byte[], CharSequence> prose) {
    this.columns = columns;
    this.runId = runId;
    this.filler = new RowFiller(columns, prose);
    retyped =
        IntStream.of(filler.valuePositions())
            .filter(position -> columns.retyped(position) != null)
            .toArray();
  }

  /** Counts a change that has no stored row, and says whether it has any effect. */
  public boolean countNew(Change change, Tally tally) {
    if (change.plainCounts() != null && retyped.length == 0) {
      tally.addChange(change.last().document(), Counts.INSERTED);
      return true;
    }
    Outcome outcome = merge(change, null);
    tally.add(change.feed(), outcome);
    return !outcome.effects.isEmpty();
  }

  /** Takes the whole stored row, or null for a new one. */
  public Outcome merge(Change change, @Nullable Record stored) {
    Record row = stored;
    List<Effect> effects = new ArrayList<>(change.steps().size());
    Counts others = Counts.NONE;
    for (Change.Step step : change.steps()) {
      Version version = step.version();
      Record wanted = version.isDeletion() ? null : filler.fill(version, row);
      boolean isAsWanted =
          (row == null || wanted == null)
              ? (row == null && wanted == null)
              : !version.document().hasPosts() && !isEdit(row, wanted, version);
      boolean isOutranked = !step.kept().isEmpty();
      // A row that a higher rank stated, and that is gone, was deleted after this version.
      Record next = !isOutranked ? wanted : row == null ? null : keeping(step.kept(), row, wanted);
      if (isAsWanted
          || (isOutranked && (row == null || next == null || !isEdit(row, next, version)))) {
        others =
            version.isImplied()
                ? others
                : others.plus(isAsWanted ? Counts.unchanged(1) : Counts.STALE);
        continue;
      }
      if (next != null) {
        Digest hash = version.identity().hash();
        columns.set(next, Column.ID, change.id());
        columns.set(next, Column._HASH, (isOutranked ? hash.plus(IN_PART) : hash).hex());
        keepBooks(next, row, version.document());
      }
      effects.add(new Effect(version.document(), row, next));
      row = next;
    }
    return new Outcome(
        row, effects, others, retyped.length == 0 ? List.of() : unconverted(effects));
  }

  /** Such a value has left its column empty, and is new in {@code _extra}. */
  private List<String> unconverted(List<Effect> effects) {
    List<String> names = new ArrayList<>();
    for (Effect effect : effects) {
      Record after = effect.after();
      for (int position : retyped) {
        if (after != null && after.get(position) == null) {
          Object texts = inExtra(after, position);
          if (texts != null
              && (effect.before() == null || !texts.equals(inExtra(effect.before(), position)))) {
            names.add(columns.at(position).name());
          }
        }
      }
    }
    return names;
  }

  private @Nullable Object inExtra(Record row, int position) {
    ColumnMapping mapping = Objects.requireNonNull(columns.mapping(position));
    Map<Object, Object> extra = filler.extra(row);
    return Stream.of(mapping.field(), mapping.name(), Names.of(mapping.field()))
        .map(extra::get)
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(null);
  }

  /** A hash covers only a document's own columns, so another one does not prove an edit. */
  private boolean isEdit(Record before, Record after, Version version) {
    Set<String> passed =
        ignored.computeIfAbsent(
            version.document(), document -> StatedColumns.ignored(document, columns));
    for (int position : filler.valuePositions()) {
      if (!Objects.equals(before.get(position), after.get(position))
          && !isIgnored(position, after, passed)) {
        return true;
      }
    }
    Map<Object, Object> old = filler.extra(before);
    Map<Object, Object> fresh = filler.extra(after);
    return Stream.concat(old.keySet().stream(), fresh.keySet().stream())
        .anyMatch(
            key ->
                !Objects.equals(old.get(key), fresh.get(key))
                    && !passed.contains(StatedColumns.EXTRA + key));
  }

  private boolean isIgnored(int position, Record row, Set<String> passed) {
    boolean standsForUpdated =
        position == columns.position(Column.PUBLISHED)
            && Objects.equals(row.get(position), columns.get(row, Column.UPDATED));
    return passed.contains(columns.originalName(position))
        || (standsForUpdated && passed.contains(Column.UPDATED.originalName()));
  }

  /** The wanted row with the kept columns as they were. A deletion clears all the others. */
  private Record keeping(Set<String> kept, Record before, @Nullable Record wanted) {
    Record after = wanted != null ? wanted : cleared(before);
    Predicate<String> isKept = name -> kept.contains(StatedColumns.ALL) || kept.contains(name);
    for (int position : filler.valuePositions()) {
      if (isKept.test(columns.originalName(position))) {
        after.set(position, before.get(position));
      }
    }
    Map<Object, Object> extra = filler.extra(after);
    extra.keySet().removeIf(key -> isKept.test(StatedColumns.EXTRA + key));
    filler
        .extra(before)
        .forEach(
            (key, values) -> {
              if (isKept.test(StatedColumns.EXTRA + key)) {
                extra.put(key, values);
              }
            });
    columns.set(after, Column._EXTRA, extra.isEmpty() ? null : extra);
    return after;
  }

  private Record cleared(Record row) {
    Record blank = row.copy();
    IntStream.of(filler.valuePositions()).forEach(position -> blank.set(position, null));
    columns.set(blank, Column._EXTRA, null);
    return blank;
  }

  /** A new row of this document, with the bookkeeping that all of them share. */
  Record blankRow(SourceDocument document) {
    Record row = GenericRecord.create(columns.schema());
    keepBooks(row, null, document);
    return row;
  }

  private void keepBooks(Record row, @Nullable Record before, SourceDocument document) {
    OffsetDateTime fetched = document.fetched().atOffset(ZoneOffset.UTC);
    columns.set(row, Column.FEED, document.feed());
    columns.set(
        row,
        Column._REVISION,
        before == null
            ? 1
            : 1 + (Integer) Objects.requireNonNullElse(columns.get(before, Column._REVISION), 1));
    columns.set(
        row,
        Column._FIRST_SEEN,
        before == null ? fetched : columns.get(before, Column._FIRST_SEEN));
    columns.set(row, Column._LAST_CHANGED, fetched);
    columns.set(row, Column._RUN_ID, runId);
    columns.set(row, Column._SOURCE, document.delivery());
  }
}
