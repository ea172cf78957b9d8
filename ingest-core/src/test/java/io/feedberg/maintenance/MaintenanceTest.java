package io.feedberg.maintenance;

import static io.feedberg.testing.Rss.item;
import static org.assertj.core.api.Assertions.assertThat;

import io.feedberg.admin.Maintenance;
import io.feedberg.config.Feed;
import io.feedberg.merge.index.KeyIndex;
import io.feedberg.poll.PollResult;
import io.feedberg.run.LocalEngine;
import io.feedberg.run.RunRecord;
import io.feedberg.storage.LocalFileIO;
import io.feedberg.storage.Scans;
import io.feedberg.storage.Snapshots;
import io.feedberg.table.IngestTables;
import io.feedberg.testing.RestCatalog;
import io.feedberg.testing.Rss;
import io.feedberg.testing.Workbench;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MaintenanceTest {
  private static final Clock NEXT_MONTH = Clock.offset(Clock.systemUTC(), Duration.ofDays(30));

  private static final TableIdentifier KEPT = TableIdentifier.of("ingest", "kept");

  @TempDir Path folder;
  private Workbench bench;

  @BeforeEach
  void open() {
    bench = new Workbench(folder, LocalEngine::new);
  }

  @AfterEach
  void close() {
    bench.close();
  }

  private void poll(int times) {
    for (int i = 0; i < times; i++) {
      bench.poll(
          item("pinned", "Pinned", 1),
          item("post" + i, "Post", 1, i == 1 ? "<tide>low</tide>" : ""));
    }
  }

  @Test
  void pollsCompactAndExpireByThemselves() {
    for (int i = 0; i < 35; i++) {
      bench
          .prepare(
              bench.feed(
                  "harbour",
                  "harbour.xml",
                  Rss.feed(item("pinned", "Pinned", 1), item("post" + i, "Post", 1))))
          .clock(NEXT_MONTH)
          .run();
    }

    assertThat(bench.show("id")).hasSize(36).doesNotHaveDuplicates();
    assertThat(bench.runs()).hasSize(35);
    for (String suffix : List.of("", "_runs", "_feeds")) {
      Table table = bench.tables().find(suffix).orElseThrow();
      assertThat(Scans.files(table, Expressions.alwaysTrue())).hasSizeLessThan(8);
      assertThat(table.currentSnapshot().allManifests(table.io())).hasSizeLessThan(8);
      assertThat(table.snapshots()).hasSizeLessThan(8);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "history.expire.max-snapshot-age-ms, 604800000, 7",
    "history.expire.max-snapshot-age-ms, 2592000000, 21",
    "history.expire.min-snapshots-to-keep, 12, 12",
    "gc.enabled, false, 21"
  })
  void snapshotsPastACountExpireUnlessTheTableAsksForMore(String key, String value, int left) {
    poll(1);
    Table table = bench.table();
    table.updateProperties().set(key, value).commit();
    for (int i = 0; i < 20; i++) {
      Snapshots.appendEmpty(table, Map.of());
    }

    new TableMaintenance(table, "run", Instant.now()).doWhatIsDue(7);

    table.refresh();
    // Snapshots of one millisecond go or stay together.
    assertThat(table.snapshots()).hasSizeBetween(left, left + 1);
    assertThat(bench.show("id")).hasSize(2);
  }

  @Test
  void maintainKeepsRowsTagsSchemasAndFeedState() {
    poll(4);
    Table table = bench.table();
    long tagged = table.snapshots().iterator().next().snapshotId();
    table.manageSnapshots().createTag("audit", tagged).commit();
    List<Record> rows = bench.rows();

    TableMaintenance.Report planned = new Maintenance(bench.tables(), NEXT_MONTH).dryRun().get(0);
    assertThat(planned.filesCompacted()).isEqualTo(4);
    assertThat(bench.dataFiles()).hasSize(4);
    new Maintenance(bench.tables(), NEXT_MONTH).run();

    assertThat(bench.rows()).containsExactlyInAnyOrderElementsOf(rows);
    assertThat(bench.dataFiles()).hasSize(1);
    assertThat(bench.table().snapshots()).hasSize(2);
    assertThat(bench.table().schemas()).hasSize(2);
    assertThat(Workbench.rows(IcebergGenerics.read(bench.table()).useSnapshot(tagged))).hasSize(2);
    assertThat(KeyIndex.locations(bench.table()))
        .allMatch(file -> Files.exists(LocalFileIO.path(file)));
    RunRecord next =
        bench.ingest(Feed.from(folder.resolve("harbour.xml").toString()).name("harbour"));
    assertThat(next.feeds().get(0).status()).isEqualTo(PollResult.Status.NOT_MODIFIED);
  }

  @Test
  void aWeekOfTimeTravelStaysOrWhatTheTableAsksFor() {
    poll(3);
    new Maintenance(bench.tables(), Clock.offset(Clock.systemUTC(), Duration.ofDays(6))).run();
    assertThat(bench.table().snapshots()).hasSize(4);

    bench
        .table()
        .updateProperties()
        .set(TableProperties.MAX_SNAPSHOT_AGE_MS, String.valueOf(Duration.ofDays(90).toMillis()))
        .commit();
    new Maintenance(bench.tables(), NEXT_MONTH).run();
    assertThat(bench.table().snapshots()).hasSize(4);
  }

  @Test
  void onlyOldOrphansAreRemoved() throws IOException {
    poll(1);
    Path data = LocalFileIO.path(bench.table().location()).resolve("data");
    Path old = Files.createFile(data.resolve("old.parquet"));
    ageAllFiles();
    Path young = Files.createFile(data.resolve("young.parquet"));

    assertThat(new Maintenance(bench.tables(), Clock.systemUTC()).run())
        .extracting(TableMaintenance.Report::orphansRemoved)
        .containsExactly(1, 0, 0, 0, 0);
    assertThat(young).exists();
    assertThat(old).doesNotExist();
    assertThat(bench.rows()).hasSize(2);
  }

  @Test
  void aNewTableGetsAFolderOfItsOwnOnEitherCatalog() {
    try (RestCatalog rest = RestCatalog.onDisk(folder.resolve("rest"));
        Workbench remote = new Workbench(folder, rest.settings(), LocalEngine::new)) {
      for (Workbench each : List.of(bench, remote)) {
        each.poll(item("a", "Kept", 1));
        String first = each.table().location();
        renameToKept(each.tables());
        each.poll(item("b", "New", 1));

        assertThat(each.table().location()).isNotEqualTo(first);
        assertThat(each.dataFiles()).noneMatch(file -> file.startsWith(first + "/"));
      }
    }
  }

  @Test
  void nothingIsRemovedFromAFolderThatAnotherTableShares() throws IOException {
    poll(1);
    String shared = bench.table().location();
    renameToKept(bench.tables());
    bench.tables().entries().updateLocation().setLocation(shared).commit();
    poll(1);
    ageAllFiles();

    assertThat(new Maintenance(bench.tables(), Clock.systemUTC()).run().get(0).orphansRemoved())
        .isZero();
    assertThat(Workbench.rows(IcebergGenerics.read(bench.tables().catalog().loadTable(KEPT))))
        .hasSize(2);
  }

  private static void renameToKept(IngestTables tables) {
    tables.catalog().renameTable(tables.name(), KEPT);
  }

  private void ageAllFiles() throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.toList()) {
        Files.setLastModifiedTime(file, FileTime.from(Instant.now().minus(Duration.ofDays(4))));
      }
    }
  }
}
