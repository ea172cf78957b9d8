package io.feedberg.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.feedberg.changelog.ChangeLog;
import io.feedberg.changelog.ChangeReader;
import io.feedberg.config.CatalogSettings;
import io.feedberg.config.Contract;
import io.feedberg.config.ContractFile;
import io.feedberg.config.Feed;
import io.feedberg.run.Engine;
import io.feedberg.run.Ingest;
import io.feedberg.run.RunRecord;
import io.feedberg.runlog.RejectTable;
import io.feedberg.runlog.RunLog;
import io.feedberg.storage.RowJson;
import io.feedberg.storage.Scans;
import io.feedberg.storage.Snapshots;
import io.feedberg.table.IngestTables;
import io.feedberg.table.RowKey;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.Table;
import org.apache.iceberg.UpdateProperties;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Types;

/** Runs feedberg on real tables, and reads them back with Iceberg's own reader. */
public final class Workbench implements AutoCloseable {
  private final Path folder;
  private final CatalogSettings settings;
  private final Supplier<Engine> engine;
  private IngestTables tables;

  public Workbench(Path folder, Supplier<Engine> engine) {
    this(folder, CatalogSettings.embedded(folder.resolve("warehouse").toString()), engine);
  }

  public Workbench(Path folder, CatalogSettings settings, Supplier<Engine> engine) {
    this.folder = folder;
    this.settings = settings;
    this.engine = engine;
  }

  public CatalogSettings settings() {
    return settings;
  }

  public Path write(String file, String text) {
    try {
      Files.createDirectories(folder.resolve(file).getParent());
      return Files.writeString(folder.resolve(file), text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A feed of this name, in a file with this text. */
  public Feed.Builder feed(String name, String file, String text) {
    return Feed.from(write(file, text).toString()).name(name);
  }

  public Contract contract(String yaml) {
    return ContractFile.read(write("contract.yaml", yaml));
  }

  public Ingest prepare(Feed.Builder... feeds) {
    return Ingest.into(settings)
        .engine(engine.get())
        .environment(Map.of())
        .feeds(Stream.of(feeds).map(Feed.Builder::build).toList());
  }

  /** A run in which feeds may fail, but not the run itself. */
  public RunRecord ingest(Feed.Builder... feeds) {
    RunRecord run = prepare(feeds).run();
    assertThat(run.error()).isNull();
    return run;
  }

  /** Polls the feed {@code harbour}, which shows these items. */
  public RunRecord poll(String... items) {
    RunRecord run = ingest(feed("harbour", "harbour.xml", Rss.feed(items)));
    assertThat(run.feeds().get(0).error()).isNull();
    return run;
  }

  /** The catalog as it is now. It stays open until the next call. */
  public IngestTables tables() {
    close();
    tables = IngestTables.open(settings);
    return tables;
  }

  public Table table() {
    return tables().existingEntries();
  }

  public List<Record> rows() {
    return rows(IcebergGenerics.read(table()));
  }

  public static List<Record> rows(IcebergGenerics.ScanBuilder scan) {
    try (CloseableIterable<Record> rows = scan.build()) {
      List<Record> all = new ArrayList<>();
      rows.forEach(row -> all.add(withoutPosition(row)));
      return all;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Iceberg's reader leaves it in the rows of a file with deletes. */
  private static Record withoutPosition(Record row) {
    Record copy =
        GenericRecord.create(
            Types.StructType.of(
                row.struct().fields().stream()
                    .filter(field -> !field.name().equals("_pos"))
                    .toList()));
    copy.struct()
        .fields()
        .forEach(field -> copy.setField(field.name(), row.getField(field.name())));
    return copy;
  }

  /** Each row as these columns' values, joined by {@code |}, in sorted order. */
  public List<String> show(String... columns) {
    return rows().stream()
        .map(
            row ->
                Stream.of(columns)
                    .map(column -> String.valueOf(row.getField(column)))
                    .collect(Collectors.joining("|")))
        .sorted()
        .toList();
  }

  public List<String> dataFiles() {
    return Scans.files(table(), Expressions.alwaysTrue()).stream()
        .map(file -> file.file().location())
        .toList();
  }

  public List<RejectTable.Rejected> rejects() {
    List<RejectTable.Rejected> rejects = new ArrayList<>();
    new RejectTable(tables()).rows().scan(Expressions.alwaysTrue(), rejects::add);
    return rejects;
  }

  /** The change log, oldest first. */
  public List<ChangeReader.Whole> changes() {
    IngestTables now = tables();
    List<ChangeReader.Whole> changes = new ArrayList<>();
    new ChangeReader(now.existingEntries(), new ChangeLog(now))
        .forEach(Expressions.alwaysTrue(), 0, Long.MAX_VALUE, changes::add);
    return changes;
  }

  /** Replays the change log: no change may be missing, doubled or out of order. */
  public void checkChangeLog() {
    Map<RowKey, Map<String, String>> replayed = new HashMap<>();
    long cursor = 0;
    for (ChangeReader.Whole change : changes()) {
      RowKey key = change.logged().change().key();
      Map<String, String> after = change.after() == null ? null : RowJson.cells(change.after());
      Map<String, String> before = after == null ? replayed.remove(key) : replayed.put(key, after);
      assertThat(change.logged().cursor()).isEqualTo(++cursor);
      assertThat(change.before() == null ? null : RowJson.cells(change.before())).isEqualTo(before);
      if (after != null) {
        assertThat(after).containsEntry("_run_id", change.logged().runId());
        assertThat(
                before == null
                    || Integer.parseInt(after.get("_revision"))
                        == Integer.parseInt(before.get("_revision")) + 1)
            .isTrue();
      }
    }
    List<Map<String, String>> stored = rows().stream().map(RowJson::cells).toList();

    assertThat(stored).hasSameSizeAs(replayed.values());
    assertThat(Set.copyOf(stored).equals(Set.copyOf(replayed.values())))
        .as("the replayed change log is the table")
        .isTrue();
  }

  /** Does a run, and takes back all that it wrote after its entries. */
  public void dyingAfterItsCommit(Runnable run) {
    try (IngestTables own = IngestTables.open(settings)) {
      List<Runnable> undo = new ArrayList<>();
      for (Table table :
          Stream.of("_runs", "_feeds", "_changes")
              .flatMap(suffix -> own.find(suffix).stream())
              .toList()) {
        long snapshot = Snapshots.currentId(table);
        Map<String, String> properties = Map.copyOf(table.properties());
        undo.add(
            () -> {
              table.refresh();
              table.manageSnapshots().rollbackTo(snapshot).commit();
              UpdateProperties update = table.updateProperties();
              properties.forEach(update::set);
              update.commit();
            });
      }
      run.run();
      undo.forEach(Runnable::run);
    }
  }

  /** The run log, oldest first. */
  public List<RunRecord> runs() {
    List<RunRecord> runs = new ArrayList<>(new RunLog(tables()).latest(Integer.MAX_VALUE));
    Collections.reverse(runs);
    return runs;
  }

  @Override
  public void close() {
    if (tables != null) {
      tables.close();
    }
  }
}
