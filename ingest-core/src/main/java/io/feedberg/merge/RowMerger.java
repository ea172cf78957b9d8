package io.feedberg.merge;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.feedberg.table.Column;
import io.feedberg.table.Columns;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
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
  private final Map<SourceDocument, Set<String>> ignored =
      Collections.synchronizedMap(new IdentityHashMap<>());

  /**
   * What a change comes to.
   *
   * @param row the row to write, or null where the stored one stays
   */
  public record Outcome(@Nullable Record row, Counts counts) {}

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
  }

  /** The counts of a change that has no stored row. */
  public Counts countNew(Change change) {
    Counts plain = change.plainCounts();
    return plain != null ? plain : merge(change, null).counts();
  }

  /** Takes the whole stored row, or null for a new one. */
  public Outcome merge(Change change, @Nullable Record stored) {
    Record row = stored;
    Counts counts = Counts.NONE;
    for (Change.Step step : change.steps()) {
      Version version = step.version();
      Record next = filler.fill(version, row);
      if (row != null && !version.document().hasPosts() && !isEdit(row, next, version)) {
        counts = counts.plus(Counts.unchanged(1));
        continue;
      }
      Digest hash = version.identity().hash();
      if (row != null && !step.kept().isEmpty()) {
        restore(step.kept(), row, next);
        hash = hash.plus(IN_PART);
        if (!isEdit(row, next, version)) {
          counts = counts.plus(Counts.STALE);
          continue;
        }
      }
      counts = counts.plus(row == null ? Counts.INSERTED : Counts.UPDATED);
      keepBooks(next, row, change.id(), version, hash);
      row = next;
    }
    return new Outcome(counts.changed() == 0 ? null : row, counts);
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

  private void restore(Set<String> kept, Record before, Record after) {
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
  }

  private void keepBooks(
      Record row, @Nullable Record before, String id, Version version, Digest hash) {
    OffsetDateTime fetched = version.identity().fetched().atOffset(ZoneOffset.UTC);
    columns.set(row, Column.FEED, version.document().feed());
    columns.set(row, Column.ID, id);
    columns.set(row, Column._HASH, hash.hex());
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
    columns.set(row, Column._SOURCE, version.document().delivery());
  }
}
