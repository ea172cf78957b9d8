package io.feedberg.table;

import io.feedberg.storage.RowFiles;
import io.feedberg.storage.RowType;
import io.feedberg.storage.Scans;
import io.feedberg.storage.SnapshotWriter;
import io.feedberg.storage.StrictTransaction;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.InternalRecordWrapper;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Evaluator;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;

/**
 * A table that stands beside the entries table, with one Java record for each row. One text column
 * is the key.
 */
public final class SideTable<T> {
  private final IngestTables tables;
  private final String suffix;
  private final RowType<T> type;
  private final String key;
  private final Function<T, String> keyOf;
  private Duration snapshotsKept = Duration.ofHours(1);

  public SideTable(
      IngestTables tables, String suffix, RowType<T> type, String key, Function<T, String> keyOf) {
    this.tables = tables;
    this.suffix = suffix;
    this.type = type;
    this.key = key;
    this.keyOf = keyOf;
  }

  public SideTable<T> keepingSnapshots(Duration age) {
    snapshotsKept = age;
    return this;
  }

  /** The table, if it exists. One that feedberg cannot use is refused. */
  public Optional<Table> find() {
    Optional<Table> table = tables.find(suffix);
    table.ifPresent(this::check);
    return table;
  }

  /** The table, which is created on first use. */
  public Table table() {
    return tables
        .find(suffix)
        .orElseGet(
            () ->
                tables.create(suffix, type.schema(), table -> table.withProperties(properties())));
  }

  /** Its rows are kept forever. Old snapshots serve only readers that are still at work. */
  private Map<String, String> properties() {
    Map<String, String> properties = EntriesLayout.sharedProperties(snapshotsKept);
    properties.put(TableProperties.DEFAULT_WRITE_METRICS_MODE, "none");
    for (Types.NestedField column : type.schema().columns()) {
      if (List.of(key, "feed", "run_id", "resolved_by").contains(column.name())) {
        properties.put(
            TableProperties.METRICS_MODE_COLUMN_CONF_PREFIX + column.name(), "truncate(64)");
      }
    }
    return properties;
  }

  private void check(Table table) {
    if (table.schema().asStruct().field(key) == null) {
      throw EntriesLayout.unusable(table, "it has no column " + key);
    }
    Schema wanted = type.schema();
    TypeUtil.indexByName(wanted.asStruct())
        .keySet()
        .forEach(
            name -> {
              Type stored = table.schema().findType(name);
              if (stored != null && stored.typeId() != wanted.findType(name).typeId()) {
                throw EntriesLayout.unusable(table, "its column " + name + " is a " + stored);
              }
            });
  }

  /** A table of an earlier release lacks the columns that have come since. */
  private void addMissingColumns(Table table) {
    Schema wanted = type.schema();
    if (TypeUtil.indexByName(wanted.asStruct()).keySet().stream()
        .anyMatch(name -> table.schema().findField(name) == null)) {
      table.updateSchema().unionByNameWith(wanted).commit();
    }
  }

  /** Hands over the rows that match, in no order. A table that does not exist has none. */
  public void scan(Expression filter, Consumer<T> action) {
    tables.find(suffix).ifPresent(table -> read(table, Scans.files(table, filter), filter, action));
  }

  /** Hands over the matching rows of some of the table's files. */
  public void read(Table table, List<FileScanTask> files, Expression filter, Consumer<T> action) {
    check(table);
    Predicate<Record> matches = matcher(table, filter);
    for (FileScanTask file : files) {
      RowFiles.of(table)
          .forEach(
              file,
              table.schema(),
              row -> {
                if (matches.test(row)) {
                  action.accept(type.fromRow(row));
                }
              });
    }
  }

  /**
   * Inserts the values whose key is new.
   *
   * @param replaces whether a new value takes the place of the stored one with its key
   */
  public void upsert(Collection<T> values, BiPredicate<T, T> replaces) {
    if (!values.isEmpty()) {
      StrictTransaction.commit(table(), transaction -> upsert(transaction, values, replaces));
    }
  }

  /** Returns how many rows it inserted or replaced. */
  public int upsert(
      StrictTransaction transaction, Collection<T> values, BiPredicate<T, T> replaces) {
    Table table = transaction.table();
    check(table);
    addMissingColumns(table);
    Map<String, T> fresh = new LinkedHashMap<>();
    values.forEach(value -> fresh.putIfAbsent(keyOf.apply(value), value));
    SnapshotWriter writer = new SnapshotWriter(transaction);
    List<Record> kept = new ArrayList<>();
    for (FileScanTask file : Scans.files(table, Scans.among(key, fresh.keySet()))) {
      List<Record> others = new ArrayList<>();
      int[] replaced = {0};
      RowFiles.of(table)
          .forEach(
              file,
              table.schema(),
              row -> {
                String id = (String) row.getField(key);
                T value = fresh.get(id);
                if (value != null && replaces.test(value, type.fromRow(row))) {
                  replaced[0]++;
                } else {
                  fresh.remove(id);
                  others.add(row);
                }
              });
      if (replaced[0] > 0) {
        writer.remove(file);
        kept.addAll(others);
      }
    }
    if (!fresh.isEmpty()) {
      writer.write(
          rows -> {
            kept.forEach(rows);
            fresh
                .values()
                .forEach(value -> rows.accept(type.toRow(table.schema().asStruct(), value)));
          });
      writer.overwrite(Map.of());
    }
    return fresh.size();
  }

  public void delete(String id) {
    StrictTransaction.commit(
        table(), transaction -> drop(transaction, Expressions.equal(key, id), value -> true));
  }

  /**
   * Removes the rows that match both tests, and returns how many. The snapshot is a compaction, so
   * that a stream of the table passes over it.
   */
  public long drop(StrictTransaction transaction, Expression filter, Predicate<T> test) {
    Table table = transaction.table();
    SnapshotWriter writer = new SnapshotWriter(transaction);
    AtomicLong dropped = new AtomicLong();
    for (FileScanTask file : Scans.files(table, filter)) {
      long before = dropped.get();
      read(table, List.of(file), filter, value -> dropped.addAndGet(test.test(value) ? 1 : 0));
      if (dropped.get() > before) {
        writer.remove(file);
        Predicate<Record> matches = matcher(table, filter);
        writer.write(
            rows ->
                RowFiles.of(table)
                    .forEach(
                        file,
                        table.schema(),
                        row -> {
                          if (!matches.test(row) || !test.test(type.fromRow(row))) {
                            rows.accept(row);
                          }
                        }));
      }
    }
    if (!writer.isEmpty()) {
      writer.replace(Map.of());
    }
    return dropped.get();
  }

  private static Predicate<Record> matcher(Table table, Expression filter) {
    Evaluator evaluator = new Evaluator(table.schema().asStruct(), filter);
    InternalRecordWrapper wrapper = new InternalRecordWrapper(table.schema().asStruct());
    return row -> evaluator.eval(wrapper.wrap(row));
  }
}
