package io.feedberg.admin;

import io.feedberg.config.ConfigException;
import io.feedberg.config.Feed;
import io.feedberg.config.FieldType;
import io.feedberg.merge.Counts;
import io.feedberg.run.RunRecord;
import io.feedberg.state.CacheEpoch;
import io.feedberg.storage.Parallel;
import io.feedberg.storage.RowFiles;
import io.feedberg.storage.Scans;
import io.feedberg.storage.SnapshotWriter;
import io.feedberg.storage.StrictTransaction;
import io.feedberg.table.Column;
import io.feedberg.table.Columns;
import io.feedberg.table.CommitSummary;
import io.feedberg.table.EntriesLayout;
import io.feedberg.table.IngestTables;
import io.feedberg.table.RetypeRollback;
import io.feedberg.table.RunIds;
import io.feedberg.table.SchemaChange;
import io.feedberg.table.SchemaEvolution;
import io.feedberg.table.SchemaHistory;
import java.time.Clock;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Gives a column another type, and converts its values. That is one commit, and no edit. */
public final class Retype {

  private final IngestTables tables;
  private final Clock clock;
  private final Function<String, Feed> feeds;

  /**
   * What a retype did, or would do.
   *
   * @param values how many rows have a value in the column
   */
  public record Result(List<SchemaChange> changes, long values) {}

  /** Takes each feed's settings by its name, for the way that it writes numbers and dates. */
  public Retype(IngestTables tables, Clock clock, Function<String, Feed> feeds) {
    this.tables = tables;
    this.clock = clock;
    this.feeds = feeds;
  }

  /** Converts every value, and writes nothing. */
  public Result dryRun(String column, FieldType type) {
    StrictTransaction transaction = new StrictTransaction(tables.existingEntries());
    RetypeRollback.restoreColumns(transaction);
    Table table = transaction.table();
    int before = table.schema().schemaId();
    ColumnConversion conversion = conversion(table, column, type);
    long values = conversion.check(rows(table, conversion.position));
    SchemaEvolution.retype(transaction, conversion.position, type, RunIds.at(clock.instant()));
    return new Result(SchemaHistory.diff(table, before, table.schema().schemaId()), values);
  }

  /**
   * Converts, commits and logs the run.
   *
   * @throws ConfigException if the column cannot be retyped, or a value does not convert
   */
  public Result run(String column, FieldType type) {

    if (!EntriesLayout.isCurrent(tables.existingEntries())) {
      // A retype that fails must not leave the table upgraded.
      dryRun(column, type);
    }
    AdminRun run =
        new AdminRun(
            tables,
            clock,
            CommitSummary.RETYPE,
            List.of("schema", "retype", column, type.toString()));
    AtomicLong values = new AtomicLong();
    RunRecord record =
        run.commit(
            transaction -> {
              values.set(rewrite(transaction, conversion(transaction.table(), column, type), run));
              return Counts.NONE;
            });
    return new Result(record.schemaChanges(), values.get());
  }

  private static long rewrite(
      StrictTransaction transaction, ColumnConversion conversion, AdminRun run) {
    Table table = transaction.table();
    Schema old = table.schema();
    List<FileScanTask> files = files(table);
    long values = conversion.check(rows(table, conversion.position));
    RowFiles reader = RowFiles.of(table);
    SchemaEvolution.retype(transaction, conversion.position, conversion.type, run.runId());
    Record blank = GenericRecord.create(table.schema());
    SnapshotWriter writer = new SnapshotWriter(transaction);
    Parallel.forEach(
        files,
        file -> {
          writer.remove(file);
          writer.write(
              rows ->
                  reader.forEach(
                      file, old, row -> rows.accept(conversion.convert(row, blank.copy()))));
        });
    writer.overwrite(run.summary(transaction, Counts.NONE));
    CacheEpoch.extend(transaction);
    return values;
  }

  /**
   * Each row with no more values than it takes to convert the column at this position. It is
   * reused.
   */
  private static Consumer<Consumer<Record>> rows(Table table, int position) {
    Columns columns = new Columns(table);
    int[] read =
        IntStream.of(
                columns.position(Column.FEED),
                columns.position(Column.ID),
                columns.position(Column._EXTRA),
                position)
            .sorted()
            .toArray();
    Schema projection = new Schema(IntStream.of(read).mapToObj(columns::at).toList());
    Record whole = GenericRecord.create(table.schema());
    RowFiles reader = RowFiles.of(table);
    List<FileScanTask> files = files(table);
    return action ->
        files.forEach(
            file ->
                reader.forEach(
                    file,
                    projection,
                    row -> {
                      for (int i = 0; i < read.length; i++) {
                        whole.set(read[i], row.get(i));
                      }
                      action.accept(whole);
                    }));
  }

  private static List<FileScanTask> files(Table table) {
    return Scans.files(table, Expressions.alwaysTrue());
  }

  private ColumnConversion conversion(Table table, String name, FieldType type) {
    Types.NestedField column = table.schema().asStruct().field(name);
    if (column == null) {
      throw new ConfigException(
          "the table has no column "
              + name
              + (table.schema().findField(name) == null
                  ? ""
                  : "; to retype a member, give the whole column's new type"));
    }
    Columns columns = new Columns(table);
    int position = table.schema().columns().indexOf(column);
    String obstacle = obstacle(table, columns, position, type);
    if (obstacle != null) {
      throw new ConfigException("cannot retype " + name + ": " + obstacle);
    }
    return new ColumnConversion(columns, position, type, feeds);
  }

  private static @Nullable String obstacle(
      Table table, Columns columns, int position, FieldType type) {
    int id = columns.at(position).fieldId();
    FieldType present =
        Objects.requireNonNullElse(
            columns.retyped(position), FieldType.of(columns.at(position).type()));
    if (columns.mapping(position) == null) {
      return columns.isFixed(position)
          ? "it is one of feedberg's own columns, whose types are fixed"
          : "no feed fills it";
    } else if (present.equals(type)) {
      return "it is a " + type + " already";
    } else if (present.isNested() && !type.isNested()) {
      return "a nested column can only get another nested type";
    }
    Set<Integer> ids = TypeUtil.indexById(Types.StructType.of(columns.at(position))).keySet();
    boolean isInLayout =
        table.specs().values().stream()
                .flatMap(spec -> spec.fields().stream())
                .anyMatch(field -> ids.contains(field.sourceId()))
            || table.sortOrders().values().stream()
                .flatMap(order -> order.fields().stream())
                .anyMatch(field -> ids.contains(field.sourceId()));
    return isInLayout || table.schema().identifierFieldIds().contains(id)
        ? "the table is or was partitioned, sorted or keyed by it, and Iceberg must keep such a column; give the field a new one with `column:` in a contract"
        : null;
  }
}
