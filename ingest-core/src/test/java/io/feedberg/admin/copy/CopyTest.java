package io.feedberg.admin.copy;

import static io.feedberg.testing.Rss.item;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.feedberg.admin.Erase;
import io.feedberg.admin.Undo;
import io.feedberg.config.CatalogSettings;
import io.feedberg.config.ConfigException;
import io.feedberg.config.Feed;
import io.feedberg.config.TableSettings;
import io.feedberg.run.LocalEngine;
import io.feedberg.run.RunRecord;
import io.feedberg.runlog.RunLog;
import io.feedberg.storage.LocalFileIO;
import io.feedberg.storage.Snapshots;
import io.feedberg.table.SchemaHistory;
import io.feedberg.testing.OtherWriter;
import io.feedberg.testing.Workbench;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.IcebergGenerics;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CopyTest {
  private static final String TABLE = CatalogSettings.DEFAULT_TABLE;

  @TempDir Path folder;
  @AutoClose private Workbench source;
  @AutoClose private Workbench target;
  private Feed.Builder stock;

  @BeforeEach
  void open() {
    source = bench("old");
    target = bench("new");
    stock = Feed.from(folder.resolve("drops").toString()).name("stock");
  }

  private Workbench bench(String warehouse) {
    return new Workbench(
        folder, CatalogSettings.embedded(folder.resolve(warehouse).toString()), LocalEngine::new);
  }

  private RunRecord load(Workbench bench, int day, String text) {
    bench.write("drops/2026-03-%02d.csv".formatted(day), text);
    return bench.ingest(stock);
  }

  private void undo(Workbench bench, RunRecord run) {
    new Undo(bench.tables(), Clock.systemUTC(), run, null, name -> stock.build()).commit();
  }

  private void copy() {
    copy(copied -> {}, TABLE);
  }

  private void copy(Consumer<Copy.Copied> progress, String... tables) {
    new Copy(source.settings(), target.settings(), List.of(tables)).run(progress);
  }

  private void copyUntil(String table, String... tables) {
    Consumer<Copy.Copied> stop = copied -> assertThat(copied.table()).isNotEqualTo(table);
    assertThatThrownBy(() -> copy(stop, tables)).isInstanceOf(AssertionError.class);
  }

  private void deleteSource() throws IOException {
    source.close();
    PathUtils.deleteDirectory(folder.resolve("old"));
  }

  @Test
  void copyHasTheSchemasAndAllLogsAndNeedsNothingOfTheSource() throws IOException {
    load(source, 1, "id,price\n1,10\n2,20\n,30\n");
    RunRecord edit = load(source, 2, "id,price,site\n1,11,east\n");
    source.table().updateSchema().renameColumn("price", "cost").commit();
    var schemas = SchemaHistory.of(source.table());
    var runs = source.runs();
    var changes = source.changes();
    var rejects = source.rejects();

    copy();
    deleteSource();

    assertThat(SchemaHistory.of(target.table())).hasSize(4).isEqualTo(schemas);
    assertThat(target.runs()).isEqualTo(runs);
    assertThat(target.changes()).hasSize(3).isEqualTo(changes);
    assertThat(target.rejects()).hasSize(1).isEqualTo(rejects);
    assertThat(target.tables().find("_changes").orElseThrow().snapshots())
        .extracting(Snapshot::operation)
        .containsOnly("append");
    undo(target, edit);
    assertThat(target.ingest(stock).counts().changed()).isZero();
    assertThat(target.show("id", "cost")).containsExactly("1|10", "2|20");
  }

  @Test
  void lateFileAndErasedKeyAreJudgedAsInTheSource() throws IOException {
    load(source, 1, "id,price\n1,10\n2,20\n3,30\n");
    load(source, 3, "id,price\n1,13\n");
    Files.delete(folder.resolve("drops/2026-03-03.csv"));
    new Erase(source.tables(), Clock.systemUTC(), "stock", Set.of("3")).commit();

    copy();
    deleteSource();
    load(target, 2, "id,price\n1,12\n2,22\n3,32\n");

    assertThat(target.show("id", "price")).containsExactly("1|13", "2|22");
  }

  @Test
  void editThatWasUndoneIsNotFetchedAgain() {
    source.poll(item("a", "One", 1));
    RunRecord edit = source.poll(item("a", "Wrong", 1));
    undo(source, edit);

    copy();
    target.poll(item("a", "Wrong", 1));

    assertThat(target.show("title")).containsExactly("One");
  }

  @Test
  void runThatDiedAfterItsCommitKeepsItsRecordAndItsChanges() throws IOException {
    load(source, 1, "id,price\n1,10\n");
    source.dyingAfterItsCommit(() -> load(source, 2, "id,price\n1,11\n2,20\n"));

    copy();
    deleteSource();
    load(target, 3, "id,price\n2,21\n");

    assertThat(target.runs())
        .extracting(RunRecord::status)
        .containsExactlyInAnyOrder(
            RunRecord.Status.OK, RunRecord.Status.RECOVERED, RunRecord.Status.OK);
    assertThat(target.changes()).hasSize(4);
    target.checkChangeLog();
  }

  @Test
  void layoutIsKeptAndRowsThatADeleteFileHidesAreLeftOut() {
    List<TableSettings.Term> bySite = List.of(new TableSettings.Term("identity", "site", false));
    stock.table(new TableSettings(null, bySite, bySite));
    load(source, 1, "id,site\n1,east\n2,east\n3,west\n");
    OtherWriter.deleteWithDeleteFile(source.table(), "2");

    copy();

    assertThat(target.show("id")).containsExactly("1", "3");
    assertThat(target.dataFiles()).hasSize(2).allMatch(file -> file.contains("site="));
    assertThat(target.table().sortOrder().fields()).isEqualTo(source.table().sortOrder().fields());
  }

  @Test
  void sourceIsNotAlteredAlsoWhereItNamesItsOwnDataFolder() throws IOException {
    load(source, 1, "id,price\n1,10\n");
    Table table = source.table();
    table
        .updateProperties()
        .set(TableProperties.WRITE_DATA_LOCATION, table.location() + "/rows")
        .commit();
    source.close();
    Map<Path, String> before = sourceFiles();

    copy();
    load(target, 2, "id,price\n1,11\n");

    assertThat(sourceFiles()).isEqualTo(before);
  }

  private Map<Path, String> sourceFiles() throws IOException {
    Map<Path, String> files = new TreeMap<>();
    try (Stream<Path> all = Files.walk(folder.resolve("old"))) {
      for (Path file : all.filter(Files::isRegularFile).toList()) {
        files.put(file, Files.size(file) + " " + Files.getLastModifiedTime(file));
      }
    }
    return files;
  }

  @Test
  void movedWarehouseNamesACopyThatWorks() throws IOException {
    load(source, 1, "id,price\n1,10\n2,20\n");
    OtherWriter.deleteWithDeleteFile(source.table(), "2");
    source.close();
    Path moved = Files.move(folder.resolve("old"), folder.resolve("moved"));
    source = bench("moved");
    assertThat(source.prepare(stock).run().error()).contains("feedberg copy --warehouse " + moved);

    copy();

    assertThat(target.ingest(stock).counts().changed()).isZero();
    assertThat(target.show("id", "price")).containsExactly("1|10");
    assertThat(folder.resolve("old")).doesNotExist();
  }

  @Test
  void unfinishedCopyIsRefusedByRunsAndResumedWithoutWritingAgain() {
    load(source, 1, "id,price\n1,10\n");
    copyUntil(TABLE + "_runs", TABLE);
    long rows = Snapshots.currentId(target.tables().find("").orElseThrow());
    assertThat(target.prepare(stock).run().error()).contains("cannot use the table");

    copy();

    assertThat(target.table().currentSnapshot().parentId()).isEqualTo(rows);
    assertThat(target.show("id", "price")).containsExactly("1|10");
    assertThat(target.runs()).isEqualTo(source.runs());
  }

  @Test
  void largeTableGoesOnAfterItsLastBatch() {
    stock.published("day");
    load(
        source,
        1,
        IntStream.range(0, 501)
            .mapToObj(day -> day + "," + LocalDate.of(2020, 1, 1).plusDays(day) + "\n")
            .collect(Collectors.joining("", "id,day\n", "")));
    copyUntil(TABLE, TABLE);
    Table begun = target.tables().find("").orElseThrow();
    long firstBatch = begun.currentSnapshot().parentId();
    begun.manageSnapshots().rollbackTo(firstBatch).commit();

    copy();

    assertThat(target.table().snapshot(firstBatch)).isNotNull();
    assertThat(target.show("id")).hasSize(501).doesNotHaveDuplicates();
  }

  @Test
  void sourceThatChangesMeanwhileFailsTheCopyAndIsCopiedAnew() {
    load(source, 1, "id,price\n1,10\n");
    Consumer<Copy.Copied> run = copied -> load(source, 2, "id,price\n1,11\n");
    assertThatThrownBy(() -> copy(run, TABLE)).hasMessageContaining("changed while it was copied");

    copy();

    assertThat(target.show("id", "price")).containsExactly("1|11");
    target.checkChangeLog();
  }

  @Test
  void fileThatReadsBackWrongFailsTheCopy() throws IOException {
    source.poll(item("a", "One", 1), item("b", "Two", 2));
    copyUntil(TABLE, TABLE);
    Table begun = target.tables().find("").orElseThrow();
    List<Path> files = new ArrayList<>();
    try (Stream<Path> all = Files.walk(LocalFileIO.path(begun.location()).resolve("data"))) {
      all.filter(Files::isRegularFile).forEach(files::add);
    }
    Files.write(files.get(0), Files.readAllBytes(files.get(1)));

    assertThatThrownBy(this::copy).hasMessageContaining("read back other rows");
    copy();

    assertThat(target.show("title")).containsExactly("One", "Two");
  }

  @Test
  void everyTableIsCopiedAndAFinishedOneIsPassedOverWhenResuming() {
    source.poll(item("a", "One", 1));
    stock.table(new TableSettings("shop.stock", null, null));
    try (Workbench shop =
        new Workbench(folder, source.settings().withTable("shop.stock"), LocalEngine::new)) {
      load(shop, 1, "id,price\n1,10\n");
    }
    copyUntil("shop.stock", TABLE, "shop.absent", "shop.stock");
    List<String> resumed = new ArrayList<>();

    copy(copied -> resumed.add(copied.table()), TABLE, "shop.absent", "shop.stock");

    assertThat(resumed).contains("shop.stock").doesNotContain(TABLE);
    assertThat(
            Workbench.rows(
                IcebergGenerics.read(target.tables().forTable("shop.stock").existingEntries())))
        .hasSize(1);
  }

  @Test
  void targetThatHoldsATableIsRefusedBeforeAnythingIsCreated() {
    source.poll(item("a", "One", 1));
    new RunLog(target.tables()).rows().table();

    assertThatThrownBy(this::copy)
        .isInstanceOf(ConfigException.class)
        .hasMessageContaining("already holds the table " + TABLE + "_runs");
    assertThat(target.tables().find("")).isEmpty();
  }

  @Test
  void alertsTableGoesAlong() {
    source.poll(item("a", "One", 1));
    var schema = source.table().schema();
    source.tables().create("_alerts", schema, table -> table);

    copy();

    assertThat(target.tables().find("_alerts")).isPresent();
  }

  @Test
  void oneCatalogsLoginIsNotGivenToAnother() {
    Map<String, String> given = Map.of("token", "the-token", "tls.ca-file", "ca.pem");
    var rest = new CatalogSettings("https://a.test", null, given, TABLE);
    var embedded = new CatalogSettings(null, "old", given, TABLE);

    assertThat(Copy.sharedProperties(rest, "https://b.test")).containsOnlyKeys("tls.ca-file");
    assertThat(Copy.sharedProperties(rest, "https://a.test")).isEqualTo(given);
    assertThat(Copy.sharedProperties(embedded, "https://b.test")).isEqualTo(given);
  }

  @Test
  void finishedCopyAndTheSourceItselfAreRefusedAsTargets() {
    source.poll(item("a", "One", 1));
    copy();

    assertThatThrownBy(this::copy).hasMessageContaining("already holds");
    Copy ontoItself = new Copy(target.settings(), target.settings(), List.of(TABLE));
    assertThatThrownBy(() -> ontoItself.run(copied -> {})).hasMessageContaining("already holds");
  }
}
