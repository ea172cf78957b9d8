package io.feedberg.catalog;

import static io.feedberg.testing.Rss.item;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.feedberg.admin.Check;
import io.feedberg.admin.Erase;
import io.feedberg.admin.Finding;
import io.feedberg.admin.Maintenance;
import io.feedberg.admin.copy.Copy;
import io.feedberg.config.CatalogSettings;
import io.feedberg.config.Feed;
import io.feedberg.maintenance.TableMaintenance;
import io.feedberg.run.LocalEngine;
import io.feedberg.run.RunRecord;
import io.feedberg.storage.FileDeletion;
import io.feedberg.storage.StrictTransaction;
import io.feedberg.storage.TableFolder;
import io.feedberg.table.SchemaHistory;
import io.feedberg.testing.Habit;
import io.feedberg.testing.RestCatalog;
import io.feedberg.testing.S3Server;
import io.feedberg.testing.Workbench;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class HabitsTest {
  private static final String TABLE = CatalogSettings.DEFAULT_TABLE;
  private static final String ENCLOSURE =
      "<enclosure url=\"https://harbour.example/a.mp3\" length=\"7\"/>";
  private static final Set<Habit> KEEP_FILES =
      Set.of(Habit.MANAGED_STORE, Habit.SOFT_DELETION, Habit.DELETES_DENIED);

  @TempDir Path folder;
  @AutoClose private S3Server s3;
  @AutoClose private RestCatalog catalog;
  @AutoClose private Workbench bench;

  /** The client has keys of its own only where the catalog can give it no access. */
  private void start(Habit... habits) {
    s3 = S3Server.startFor(Set.of(habits));
    catalog = RestCatalog.onS3(folder, s3, Set.of(habits));
    boolean needsKeys = Set.of(habits).contains(Habit.NO_DELEGATION);
    bench =
        new Workbench(
            folder,
            needsKeys ? catalog.settings() : catalog.settingsWithoutStorage(),
            LocalEngine::new);
  }

  @ParameterizedTest
  @EnumSource
  void tableIsEditedEvolvedCheckedAndMaintained(Habit habit) {
    start(habit);
    bench.poll(item("a", "One", 1, ENCLOSURE));
    bench.poll(item("b", "Two", 1));
    RunRecord edit =
        bench.poll(item("a", "Edited", 1, ENCLOSURE, "<tide>low</tide>"), item("c", "Three", 1));

    assertThat(List.of(edit.inserted(), edit.updated())).containsExactly(1L, 1L);
    assertThat(Check.of(bench.settings(), List.of(), Map.of()))
        .filteredOn(finding -> finding.status() != Finding.Status.OK)
        .map(finding -> finding.check() + " " + finding.status())
        .isEqualTo(KEEP_FILES.contains(habit) ? List.of("storage WARNING") : List.of());
    assertThat(bench.tables().catalog().listTables(Namespace.of("ingest")))
        .noneMatch(table -> table.name().contains("check"));
    if (!KEEP_FILES.contains(habit)) {
      assertThat(s3.objects()).noneMatch(key -> key.contains("_check_"));
    }

    assertThat(maintain().filesCompacted()).isPositive();
    bench.poll(item("b", "Edited too", 1));

    assertThat(bench.show("title", "tide", "_revision"))
        .containsExactly("Edited too|null|2", "Edited|low|2", "Three|null|1");
    assertThat(bench.show("enclosures")).filteredOn(text -> text.contains("a.mp3")).hasSize(1);
    assertThat(bench.runs()).hasSize(4).allMatch(run -> run.status() == RunRecord.Status.OK);
  }

  /** The entries table's report, of a maintenance of all tables a month from now. */
  private TableMaintenance.Report maintain() {
    return new Maintenance(bench.tables(), Clock.offset(Clock.systemUTC(), Duration.ofDays(30)))
        .run()
        .get(0);
  }

  @ParameterizedTest
  @EnumSource
  void deliveryIsNotReplayedAfterAnotherWriterAndMaintenance(Habit habit) throws IOException {
    start(habit);
    Feed.Builder stock = Feed.from(folder.resolve("drops").toString()).name("stock");
    bench.write("drops/2026-03-01.csv", "id,price\n1,10\n");
    Path delta = bench.write("drops/2026-03-03.csv", "id,price\n1,12\n");
    bench.ingest(stock);
    Files.delete(delta);
    bench.table().newAppend().commit();
    maintain();
    bench.write("drops/2026-03-02.csv", "id,price\n1,11\n2,20\n");
    bench.ingest(stock);

    assertThat(bench.show("id", "price")).containsExactly("1|12", "2|20");
  }

  @ParameterizedTest
  @CsvSource({"ONE_DELEGATION, 1, 0", "SOFT_DELETION, 0, 1", "DELETES_DENIED, 0, 1"})
  void maintenanceCountsOnlyTheOrphansThatAreGone(Habit habit, int removed, int kept) {
    start(habit);
    bench.poll(item("a", "One", 1));
    String data = bench.table().location().replace(s3.location(""), "") + "/data/";
    s3.put(data + "left.parquet", new byte[1]);

    TableMaintenance.Report report = maintain();

    assertThat(List.of(report.orphansRemoved(), report.orphansKept()))
        .containsExactly(removed, kept);
    assertThat(s3.objects()).filteredOn(key -> key.endsWith("left.parquet")).hasSize(kept);
  }

  @ParameterizedTest
  @EnumSource
  void copyGoesOnInTheCatalogAndBackInAFolder(Habit habit) {
    start(habit);
    try (var laptop = new Workbench(folder.resolve("laptop"), LocalEngine::new);
        var back = new Workbench(folder.resolve("back"), LocalEngine::new)) {
      laptop.poll(item("a", "One", 1, ENCLOSURE, "<tide>low</tide>"), item("b", "Two", 2));
      laptop.table().updateSchema().renameColumn("title", "headline").commit();

      new Copy(laptop.settings(), bench.settings(), List.of(TABLE)).run(copied -> {});

      assertThat(SchemaHistory.of(bench.table())).isEqualTo(SchemaHistory.of(laptop.table()));
      RunRecord run =
          bench.poll(item("a", "One", 1, ENCLOSURE, "<tide>low</tide>"), item("b", "Edited", 2));
      assertThat(List.of(run.inserted(), run.updated())).containsExactly(0L, 1L);

      new Copy(bench.settings(), back.settings(), List.of(TABLE)).run(copied -> {});

      assertThat(back.poll(item("b", "Edited", 2)).counts().changed()).isZero();
      assertThat(back.show("headline", "tide", "_revision"))
          .containsExactly("Edited|null|2", "One|low|1");
      assertThat(back.changes()).hasSize(3);
    }
  }

  private void erase(String id) {
    new Erase(bench.tables(), Clock.systemUTC(), "harbour", Set.of(id)).commit();
  }

  @ParameterizedTest
  @EnumSource(names = {"SOFT_DELETION", "DELETES_DENIED", "MANAGED_STORE", "ONE_SNAPSHOT"})
  void eraseChangesNothingWhereFilesCannotBeDeleted(Habit habit) {
    start(habit);
    bench.poll(item("a", "One", 1));
    long snapshot = bench.table().currentSnapshot().snapshotId();

    assertThatThrownBy(() -> erase("a")).hasMessageContaining("cannot erase");
    assertThat(bench.table().currentSnapshot().snapshotId()).isEqualTo(snapshot);
  }

  @Test
  void eraseFailsUntilTheStoreHasDeletedEveryFile() {
    start();
    bench.poll(item("a", "One", 1), item("b", "Two", 1));
    String file = TableFolder.fileName(bench.dataFiles().get(0));
    s3.fail(403, request -> request.startsWith("DELETE") && request.contains(file));

    assertThatThrownBy(() -> erase("a")).hasMessageContaining("did not delete 1 files");
    assertThat(s3.objects()).anyMatch(object -> object.endsWith(file));

    s3.recover();
    erase("a");

    assertThat(s3.objects()).noneMatch(object -> object.endsWith(file));
    assertThat(bench.show("title")).containsExactly("Two");
  }

  @Test
  void repeatedCommitOfTwoSnapshotsIsKnownToHaveLanded() {
    start(Habit.ONE_SNAPSHOT);
    bench.poll(item("a", "One", 1));
    catalog.repeatNextCommit(TABLE, () -> {});

    assertThat(commitTwoSnapshots()).isEqualTo(1);
    assertThat(catalog.faultPending()).isFalse();
    assertThat(bench.show("title")).containsExactly("One");
  }

  @Test
  void repeatedCommitThatALaterOneHidesKeepsItsFiles() {
    start(Habit.ONE_SNAPSHOT);
    bench.poll(item("a", "One", 1));
    Table otherWriter = bench.table();
    catalog.repeatNextCommit(TABLE, () -> otherWriter.newAppend().commit());

    try (var second = new Workbench(folder, bench.settings(), LocalEngine::new)) {
      second.poll(item("a", "Edited", 1), item("b", "Two", 2));
    }

    assertThat(catalog.faultPending()).isFalse();
    assertThat(bench.show("title", "_revision")).containsExactly("Edited|2", "Two|1");
  }

  /** Rewrites the manifests twice in one commit, and says how many plans that took. */
  private int commitTwoSnapshots() {
    AtomicInteger plans = new AtomicInteger();
    return StrictTransaction.commit(
        bench.table(),
        transaction -> {
          transaction.table().rewriteManifests().clusterBy(file -> 0).commit();
          transaction.table().rewriteManifests().clusterBy(file -> 1).commit();
          return plans.incrementAndGet();
        });
  }

  @Test
  void managedStoreIsLeftToExpireSnapshotsAndMayRemoveTheIndex() {
    start(Habit.MANAGED_STORE);
    bench.poll(item("a", "One", 1));
    s3.objects().stream().filter(key -> key.contains("/index/")).forEach(s3::remove);
    bench.poll(item("a", "Edited", 1));

    Catalog tables = bench.tables().catalog();
    assertThat(tables.listTables(Namespace.of("ingest")))
        .isNotEmpty()
        .noneMatch(
            name ->
                tables
                    .loadTable(name)
                    .properties()
                    .containsKey(TableProperties.MAX_SNAPSHOT_AGE_MS));
    assertThat(bench.show("title")).containsExactly("Edited");
  }

  @ParameterizedTest
  @EnumSource(names = {"SOFT_DELETION", "DELETES_DENIED", "MANAGED_STORE"})
  void fileThatTheStoreKeepsIsNotCountedAsGone(Habit habit) {
    start(habit);
    bench.poll(item("a", "One", 1));
    s3.put("left.parquet", new byte[1]);
    String left = s3.location("left.parquet");
    String absent = s3.location("absent.parquet");

    assertThat(FileDeletion.delete(bench.table().io(), List.of(left, absent)))
        .isEqualTo(new FileDeletion(List.of(absent), List.of(left)));
  }
}
