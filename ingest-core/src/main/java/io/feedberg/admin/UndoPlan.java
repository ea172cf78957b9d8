package io.feedberg.admin;

import io.feedberg.bytes.TextPredicate;
import io.feedberg.catalog.TableException;
import io.feedberg.changelog.ChangeReader;
import io.feedberg.changelog.LoggedChange;
import io.feedberg.changelog.RowChange;
import io.feedberg.merge.Counts;
import io.feedberg.storage.Parallel;
import io.feedberg.storage.RowFiles;
import io.feedberg.storage.Scans;
import io.feedberg.storage.SnapshotWriter;
import io.feedberg.table.Column;
import io.feedberg.table.Columns;
import io.feedberg.table.FeedRows;
import io.feedberg.table.RowKey;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.jspecify.annotations.Nullable;

/** For some of the rows that a run changed: what each was before, and whether it can go back. */
final class UndoPlan {
  private final ChangeReader log;
  private final PastRows past;
  private final Table table;
  private final Columns columns;
  private final String undone;

  /** The run's first change of each row that can go back. */
  private final Map<RowKey, LoggedChange> first = new ConcurrentHashMap<>();

  private final Set<RowKey> kept = ConcurrentHashMap.newKeySet();
  private final Set<RowKey> stored = ConcurrentHashMap.newKeySet();

  UndoPlan(
      ChangeReader log,
      PastRows past,
      Table table,
      String undone,
      Expression ofRun,
      Predicate<RowKey> isInPart) {
    this.log = log;
    this.past = past;
    this.table = table;
    this.columns = new Columns(table);
    this.undone = undone;
    Map<RowKey, Long> lastDelete = new HashMap<>();
    Map<RowKey, Long> last = new HashMap<>();
    log.scan(
        ofRun,
        logged -> {
          RowKey key = logged.change().key();
          if (isInPart.test(key)) {
            first.merge(
                key, logged, BinaryOperator.minBy(Comparator.comparingLong(LoggedChange::cursor)));
            last.merge(key, logged.cursor(), Math::max);
            if (logged.change().op() == RowChange.Op.DELETE) {
              lastDelete.merge(key, logged.cursor(), Math::max);
            }
          }
        });
    Set<String> writers = keepChangedSince();
    keepOtherWriters(writers);
    // A row that the run left in the table, and that another tool has removed, stays away.
    first.keySet().stream()
        .filter(
            key ->
                !kept.contains(key)
                    && stored.contains(key) == Objects.equals(last.get(key), lastDelete.get(key)))
        .forEach(kept::add);
    first.keySet().removeAll(kept);
    first
        .entrySet()
        .removeIf(
            row -> row.getValue().change().before() == null && !stored.contains(row.getKey()));
  }

  /** A later run does not count once it has been undone. Returns the runs that may own a row. */
  private Set<String> keepChangedSince() {
    record Later(String runId, @Nullable String undoes) {}
    Map<RowKey, TreeMap<Long, Later>> since = new HashMap<>();
    long oldest =
        first.values().stream().mapToLong(LoggedChange::cursor).min().orElse(Long.MAX_VALUE);
    log.scan(
        Expressions.and(
            Expressions.greaterThan(LoggedChange.CURSOR, oldest),
            Expressions.notEqual(LoggedChange.RUN_ID, undone)),
        logged -> {
          LoggedChange own = first.get(logged.change().key());
          if (own != null && logged.cursor() > own.cursor()) {
            since
                .computeIfAbsent(own.change().key(), key -> new TreeMap<>())
                .put(logged.cursor(), new Later(logged.runId(), logged.undoes()));
          }
        });
    Set<String> writers = new HashSet<>(Set.of(undone));
    since.forEach(
        (key, changes) -> {
          Set<String> standing = new HashSet<>();
          for (Later later : changes.values()) {
            if (standing.remove(later.undoes)) {
              writers.add(later.runId);
            } else {
              standing.add(later.runId);
            }
          }
          if (!standing.isEmpty()) {
            kept.add(key);
          }
        });
    return writers;
  }

  /** The log misses a rollback, and a run with {@code changes: false}. */
  private void keepOtherWriters(Set<String> writers) {
    Schema projection = columns.select(Column.FEED, Column.ID, Column._RUN_ID);
    TextPredicate ids = TextPredicate.mayBeAmong(first.keySet().stream().map(RowKey::id));
    Parallel.forEach(
        FeedRows.files(table, feeds()),
        file ->
            RowFiles.of(table)
                .forEachWhere(
                    file,
                    columns.select(Column.ID),
                    ids,
                    projection,
                    row -> {
                      RowKey key =
                          new RowKey(String.valueOf(row.get(0)), String.valueOf(row.get(1)));
                      if (first.containsKey(key)) {
                        stored.add(key);
                        if (!writers.contains(String.valueOf(row.get(2)))) {
                          kept.add(key);
                        }
                      }
                    }));
  }

  private Set<String> feeds() {
    return first.keySet().stream().map(RowKey::feed).collect(Collectors.toSet());
  }

  /** The rows that have been changed again since, and stay. */
  Set<RowKey> kept() {
    return kept;
  }

  Counts counts() {
    long deleted =
        first.values().stream().filter(logged -> logged.change().before() == null).count();
    long inserted = first.keySet().stream().filter(key -> !stored.contains(key)).count();
    return new Counts(inserted, first.size() - inserted - deleted, deleted, 0, 0, 0);
  }

  void write(SnapshotWriter writer, String runId, Instant now, Consumer<RowChange> changes) {

    FeedRows.rewrite(
        table,
        writer,
        feeds(),
        first::containsKey,
        row -> putBack(RowKey.of(row, columns), row, runId, now, changes));
    // In order of their days, so that few files are open at once.
    first.keySet().stream()
        .filter(key -> !stored.contains(key))
        .collect(
            Collectors.groupingBy(
                key -> Scans.day(Objects.requireNonNull(first.get(key)).change().published())))
        .values()
        .forEach(
            ofDay ->
                writer.write(
                    rows ->
                        ofDay.forEach(
                            key ->
                                rows.accept(
                                    Objects.requireNonNull(
                                        putBack(key, null, runId, now, changes))))));
  }

  private @Nullable Record putBack(
      RowKey key,
      @Nullable Record current,
      String runId,
      Instant now,
      Consumer<RowChange> changes) {
    Record old = log.before(Objects.requireNonNull(first.get(key)));
    Record row = old == null ? null : inTodaysSchema(old, key);
    if (row != null) {
      for (int position = 0; current != null && position < row.size(); position++) {
        row.set(position, columns.isForeign(position) ? current.get(position) : row.get(position));
      }
      columns.set(
          row,
          Column._REVISION,
          1
              + (Integer)
                  Objects.requireNonNullElse(
                      columns.get(current != null ? current : row, Column._REVISION), 1));
      columns.set(
          row, Column._LAST_CHANGED, now.truncatedTo(ChronoUnit.MICROS).atOffset(ZoneOffset.UTC));
      columns.set(row, Column._RUN_ID, runId);
    }
    changes.accept(RowChange.of(columns, current, row, null));
    return row;
  }

  private Record inTodaysSchema(Record old, RowKey key) {
    return past.upgrade(
        old,
        reason -> {
          throw new TableException(
              "cannot put back the row %s of %s, since a column has been retyped: %s"
                  .formatted(key.id(), key.feed(), reason));
        });
  }
}
