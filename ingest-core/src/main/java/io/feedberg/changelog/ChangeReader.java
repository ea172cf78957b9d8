package io.feedberg.changelog;

import io.feedberg.bytes.TextPredicate;
import io.feedberg.storage.Parallel;
import io.feedberg.storage.RowFiles;
import io.feedberg.storage.RowJson;
import io.feedberg.storage.Scans;
import io.feedberg.table.Column;
import io.feedberg.table.Columns;
import io.feedberg.table.RowKey;
import io.feedberg.table.SchemaHistory;
import io.feedberg.table.SideTable;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.InclusiveMetricsEvaluator;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Reads the change log as of one version of the entries table, with what is not yet appended. */
public final class ChangeReader {
  /** A page's rows are in memory, and each page looks for the rows after its changes. */
  private static final long PAGE_BYTES = Runtime.getRuntime().maxMemory() / 4;

  private static final int BYTES_PER_CHANGE = 600;
  private static final int MOST_IN_PAGE = 1 << 17;

  private final Table entries;
  private final SideTable<LoggedChange> rows;
  private final @Nullable Table changes;
  private final long last;

  /**
   * A change with both of its rows, each in the schema that it had.
   *
   * @param after null after a delete, and where another tool has removed the row since
   */
  public record Whole(LoggedChange logged, @Nullable Record before, @Nullable Record after) {}

  /** Takes the entries table as it was before the change log was loaded. */
  public ChangeReader(Table entries, ChangeLog log) {
    this.entries = entries;
    rows = log.rows();
    changes = rows.find().orElse(null);
    last =
        PendingFile.of(entries).stream()
            .mapToLong(PendingFile::last)
            .max()
            .orElse(changes == null ? 0 : ChangeLog.appendedThrough(changes));
  }

  /** The newest cursor, or 0. */
  public long last() {
    return last;
  }

  /** Changes up to this cursor are no longer kept. */
  public long droppedThrough() {
    if (changes == null) {
      return last;
    }
    long appended = ChangeLog.appendedThrough(changes);
    long firstPending =
        ChangeLog.pending(entries, changes).stream().mapToLong(PendingFile::first).min().orElse(0);
    return firstPending > appended + 1 ? firstPending - 1 : ChangeLog.droppedThrough(changes);
  }

  /** Hands over the matching changes in no order. */
  public void scan(Expression filter, Consumer<LoggedChange> action) {
    if (changes != null) {
      Expression committed =
          Expressions.and(filter, Expressions.lessThanOrEqual(LoggedChange.CURSOR, last));
      rows.read(changes, files(changes, committed), committed, action);
    }
  }

  private List<FileScanTask> files(Table table, Expression filter) {
    List<FileScanTask> files =
        new ArrayList<>(
            table.currentSnapshot() == null
                ? List.of()
                : Scans.files(table.newScan().filter(filter).includeColumnStats()));
    InclusiveMetricsEvaluator bounds = new InclusiveMetricsEvaluator(table.schema(), filter);
    ChangeLog.pending(entries, table).stream()
        .map(file -> file.toDataFile(table))
        .filter(bounds::eval)
        .forEach(file -> files.add(Scans.task(table, file)));
    return files;
  }

  /** The cursor after which so many matching changes are left. */
  public long beforeLast(Expression filter, long count) {
    if (filter.op() == Expression.Operation.TRUE) {
      return Math.max(0, last - count);
    }
    TreeSet<Long> cursors = new TreeSet<>();
    scan(
        filter,
        logged -> {
          cursors.add(logged.cursor());
          if (cursors.size() > count) {
            cursors.pollFirst();
          }
        });
    return cursors.isEmpty() ? last : cursors.first() - 1;
  }

  /** Hands over at most so many of the matching changes after a cursor, oldest first. */
  public void forEach(Expression filter, long after, long limit, Consumer<Whole> action) {
    long cursor = after;
    for (long left = limit; left > 0; ) {
      List<LoggedChange> page =
          page(Expressions.and(filter, Expressions.greaterThan(LoggedChange.CURSOR, cursor)), left);
      if (page.isEmpty()) {
        return;
      }
      complete(page, action);
      left -= page.size();
      cursor = page.get(page.size() - 1).cursor();
    }
  }

  /**
   * The oldest matching changes that fit into memory. It opens files until none can have an older
   * one.
   */
  private List<LoggedChange> page(Expression filter, long limit) {
    if (changes == null) {
      return List.of();
    }
    Table table = changes;
    Expression committed =
        Expressions.and(filter, Expressions.lessThanOrEqual(LoggedChange.CURSOR, last));
    List<FileScanTask> files = files(table, committed);
    files.sort(Comparator.comparingLong(file -> firstCursor(table, file)));
    long rowBytes = BYTES_PER_CHANGE + 8 * Scans.bytesPerRow(entries);
    long most = Math.min(Math.min(limit, MOST_IN_PAGE), Math.max(1, PAGE_BYTES / (2 * rowBytes)));
    TreeMap<Long, LoggedChange> page = new TreeMap<>();
    for (FileScanTask file : files) {
      if (page.size() == most && firstCursor(table, file) > page.lastKey()) {
        break;
      }
      rows.read(
          table,
          List.of(file),
          committed,
          logged -> {
            page.put(logged.cursor(), logged);
            if (page.size() > most) {
              page.pollLastEntry();
            }
          });
    }
    return List.copyOf(page.values());
  }

  private static long firstCursor(Table table, FileScanTask file) {
    Map<Integer, ByteBuffer> bounds = file.file().lowerBounds();
    ByteBuffer bound =
        bounds == null ? null : bounds.get(table.schema().findField(LoggedChange.CURSOR).fieldId());
    return bound == null ? 0 : Conversions.<Long>fromByteBuffer(Types.LongType.get(), bound);
  }

  /** The row after a change is the one before that row's next change, or else the stored one. */
  private void complete(List<LoggedChange> page, Consumer<Whole> action) {
    Map<RowKey, TreeMap<Long, @Nullable LoggedChange>> successors = new HashMap<>();
    page.stream()
        .filter(logged -> logged.change().op() != RowChange.Op.DELETE)
        .forEach(
            logged ->
                successors
                    .computeIfAbsent(logged.change().key(), key -> new TreeMap<>())
                    .put(logged.cursor(), null));
    scanAfter(
        page.get(0).cursor(),
        successors.keySet(),
        later -> {
          TreeMap<Long, @Nullable LoggedChange> ofRow = successors.get(later.change().key());
          Map.Entry<Long, @Nullable LoggedChange> previous =
              ofRow == null ? null : ofRow.lowerEntry(later.cursor());
          if (ofRow != null
              && previous != null
              && (previous.getValue() == null || previous.getValue().cursor() > later.cursor())) {
            ofRow.put(previous.getKey(), later);
          }
        });
    Function<LoggedChange, @Nullable LoggedChange> successor =
        logged ->
            successors.getOrDefault(logged.change().key(), new TreeMap<>()).get(logged.cursor());
    Map<RowKey, Record> stored =
        stored(
            page.stream()
                .filter(
                    logged ->
                        logged.change().op() != RowChange.Op.DELETE
                            && successor.apply(logged) == null)
                .map(LoggedChange::change)
                .toList());
    for (LoggedChange logged : page) {
      LoggedChange next = successor.apply(logged);
      Record after =
          logged.change().op() == RowChange.Op.DELETE
              ? null
              : next != null ? before(next) : stored.get(logged.change().key());
      action.accept(new Whole(logged, before(logged), after));
    }
  }

  /** Hands over the later changes of these rows, and perhaps some others. */
  private void scanAfter(long cursor, Set<RowKey> keys, Consumer<LoggedChange> action) {
    Table table = Objects.requireNonNull(changes);
    TextPredicate ids = TextPredicate.mayBeAmong(keys.stream().map(RowKey::id));
    RowFiles reader = RowFiles.of(table);
    for (FileScanTask file : files(table, Expressions.greaterThan(LoggedChange.CURSOR, cursor))) {
      reader.forEachWhere(
          file,
          table.schema().select(LoggedChange.ID),
          ids,
          table.schema(),
          row -> {
            LoggedChange logged = LoggedChange.ROW.fromRow(row);
            if (logged.cursor() <= last) {
              action.accept(logged);
            }
          });
    }
  }

  private Map<RowKey, Record> stored(List<RowChange> newest) {
    Map<RowKey, Record> found = new ConcurrentHashMap<>();
    Set<RowKey> keys = newest.stream().map(RowChange::key).collect(Collectors.toSet());
    Columns columns = new Columns(entries);
    SortedSet<Integer> days =
        newest.stream()
            .map(change -> Scans.day(change.published()))
            .collect(Collectors.toCollection(TreeSet::new));
    Expression ofFeeds =
        Scans.among(
            columns.name(Column.FEED), keys.stream().map(RowKey::feed).collect(Collectors.toSet()));
    RowFiles files = RowFiles.of(entries);
    TextPredicate ids = TextPredicate.mayBeAmong(keys.stream().map(RowKey::id));
    Parallel.forEach(
        Scans.files(
            entries, Expressions.and(ofFeeds, Scans.during(columns.name(Column.PUBLISHED), days))),
        file ->
            files.forEachWhere(
                file,
                columns.select(Column.ID),
                ids,
                entries.schema(),
                row -> {
                  RowKey key = RowKey.of(row, columns);
                  if (keys.contains(key)) {
                    found.put(key, row);
                  }
                }));
    return found;
  }

  /** The row as it was, in the schema that the table had then. */
  public @Nullable Record before(LoggedChange logged) {
    String json = logged.change().before();
    return json == null
        ? null
        : RowJson.parse(SchemaHistory.schema(entries, logged.schemaId()).asStruct(), json);
  }
}
