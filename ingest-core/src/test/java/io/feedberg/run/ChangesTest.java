package io.feedberg.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.feedberg.admin.Erase;
import io.feedberg.admin.Maintenance;
import io.feedberg.admin.Renames;
import io.feedberg.admin.Undo;
import io.feedberg.changelog.ChangeLog;
import io.feedberg.changelog.ChangeReader;
import io.feedberg.config.Feed;
import io.feedberg.config.Secrets;
import io.feedberg.config.Window;
import io.feedberg.merge.Counts;
import io.feedberg.parse.Document;
import io.feedberg.parse.Documents;
import io.feedberg.source.Download;
import io.feedberg.source.Location;
import io.feedberg.source.file.LocalFiles;
import io.feedberg.storage.LocalFileIO;
import io.feedberg.table.IngestTables;
import io.feedberg.table.RowKey;
import io.feedberg.testing.Rss;
import io.feedberg.testing.Workbench;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.data.IcebergGenerics;
import org.junit.jupiter.api.Test;

/** Snapshots of several files, the change log's edges, undo and erase. */
class ChangesTest extends DropsTest {
  private Undo.Outcome undo(RunRecord run) {
    return new Undo(bench.tables(), Clock.systemUTC(), run, null, name -> stock.build()).commit();
  }

  private RunRecord load(int day, String... rows) {
    drop("2026-03-%02d.csv".formatted(day), "sku,price", String.join("\n", rows));
    return poll();
  }

  @Test
  void emptyOrCutOffSnapshotDeletesNothing() {
    configure("mode: snapshot");
    load(1, "A,1", "B,2", "C,3");
    drop("2026-03-02.csv", "sku,price");
    drop("2026-03-03.csv", "sku,price", "A,9");

    assertThat(refusal()).contains("max_deleted: 50%");
    assertThat(bench.show("price")).containsExactly("1", "2", "3");
  }

  @Test
  void snapshotOfSeveralFilesDeletesOnlyWhenAllOfThemAreRead() throws IOException {
    configure("mode: snapshot");
    drop("2026-03-01/north.csv", "sku,price", "A,1", "B,2");
    drop("2026-03-01/south.csv", "sku,price", "C,3", "D,4");
    poll();
    drop("2026-03-02/north.csv", "sku,price", "A,1");
    drop("2026-03-02/south.csv", "no key");
    assertThat(refusal()).contains("south.csv");
    assertThat(bench.rows()).hasSize(4);

    Path south = drop("2026-03-02/south.csv", "sku,price", "C,3", "D,4");
    assertThat(poll().deleted()).isEqualTo(1);
    Files.delete(south);
    assertThat(poll().counts()).isEqualTo(Counts.NONE);
    assertThat(bench.prepare(stock).reload().run().deleted()).isZero();
    assertThat(bench.show("id")).containsExactly("A", "C", "D");
  }

  @Test
  void undatedPartsAreOneSnapshotAndOtherUndatedFilesAreAmbiguous() {
    configure("mode: snapshot");
    drop("part-0.csv", "sku,price", "A,1", "B,2");
    drop("part-1.csv", "sku,price", "C,3");
    poll();
    drop("part-0.csv", "sku,price", "A,1");
    poll();
    assertThat(bench.show("id")).containsExactly("A", "C");

    drop("north.csv", "sku,price", "A,1");
    drop("south.csv", "sku,price", "C,3");
    assertThat(refusal()).contains("`order`");
  }

  @Test
  void snapshotThatSinceFiltersDeletesNothing() {
    configure("mode: snapshot");
    stock.published("day");
    drop("2026-03-01.csv", "sku,day", "A,2026-01-01", "B,2026-03-01", "C,2026-03-01");
    poll();
    drop("2026-03-02.csv", "sku,day", "A,2026-01-01", "B,2026-03-01");

    assertThat(
            bench
                .prepare(stock)
                .window(new Window(Instant.parse("2026-02-01T00:00:00Z"), null))
                .run()
                .deleted())
        .isZero();
    assertThat(poll().deleted()).isEqualTo(1);
  }

  @Test
  void tooManyRejectsRefuseTheFile() {
    configure("max_rejected: 1");
    drop("1.csv", "sku,price", "A,1", ",2", ",3");
    assertThat(refusal()).contains("2 rejected entries among 3", "max_rejected");
    assertThat(bench.rows()).isEmpty();
  }

  @Test
  void changesOfARunThatDiedAreReadAtOnceAndAppendedOnce() {
    load(1, "A,1");
    bench.dyingAfterItsCommit(() -> load(2, "A,2"));
    assertThat(changes()).containsExactly("A ->1", "A 1>2");
    load(3, "A,3");

    assertThat(changes()).containsExactly("A ->1", "A 1>2", "A 2>3");
    assertThat(Workbench.rows(IcebergGenerics.read(bench.tables().find("_changes").orElseThrow())))
        .hasSize(3);
  }

  @Test
  void retentionDropsOldChangesWithoutAnOverwrite() {
    configure("keep_changes: 7d");
    load(1, "A,1");
    drop("2026-03-02.csv", "sku,price", "A,2");
    bench.prepare(stock).clock(Clock.offset(Clock.systemUTC(), Duration.ofDays(9))).run();

    IngestTables tables = bench.tables();
    assertThat(new ChangeReader(tables.existingEntries(), new ChangeLog(tables)).droppedThrough())
        .isEqualTo(1);
    assertThat(tables.find("_changes").orElseThrow().snapshots())
        .extracting(Snapshot::operation)
        .containsOnly("append", "replace");
    assertThat(changes()).containsExactly("A 1>2");
  }

  @Test
  void runWithoutAChangeLogCannotBeUndone() {
    configure("changes: false");
    RunRecord run = load(1, "A,1");

    assertThat(bench.tables().find("_changes")).isEmpty();
    assertThatThrownBy(() -> undo(run)).hasMessageContaining("changes: false");
  }

  @Test
  void undoPutsBackARunAfterItsSnapshotHasExpiredAndItsColumnWasRenamed() {
    configure("delete_when: {price: gone}");
    load(1, "A,1", "B,2", "C,3");
    RunRecord bad = load(2, "A,0", "B,0", "C,gone", "X,0");
    load(3, "B,7");
    new Renames(bench.tables(), Clock.systemUTC()).column("price", "cost");
    new Maintenance(bench.tables(), Clock.offset(Clock.systemUTC(), Duration.ofDays(30))).run();

    Undo.Outcome undone = undo(bad);

    assertThat(undone.counts()).isEqualTo(new Counts(1, 1, 1, 0, 0, 0));
    assertThat(undone.firstKept()).containsExactly(new RowKey("stock", "B"));
    assertThat(bench.prepare(stock).reload().run().counts().changed()).isZero();
    assertThat(bench.show("id", "cost")).containsExactly("A|1", "B|7", "C|3");
    load(2, "A,4", "B,4");
    assertThat(bench.show("id", "cost")).containsExactly("A|4", "B|7", "C|3");
  }

  @Test
  void runsAreUndoneOneAfterTheOther() {
    load(1, "A,1");
    RunRecord second = load(2, "A,2");
    RunRecord third = load(3, "A,3");
    undo(third);
    undo(second);

    assertThat(bench.show("price")).containsExactly("1");
    bench.checkChangeLog();
  }

  @Test
  void undoneTimeBlocksNoLaterRecord() {
    stock.updated("at");
    drop("2026-03-02.csv", "sku,price,at", "A,1,2026-03-02");
    poll();
    drop("2026-03-03.csv", "sku,price,at", "A,0,2026-09-09");
    undo(poll());
    drop("2026-03-01.csv", "sku,price,at", "A,9,2026-03-01");
    assertThat(poll().stale()).isEqualTo(1);
    drop("2026-03-04.csv", "sku,price,at", "A,2,2026-03-04");
    poll();

    assertThat(bench.show("price")).containsExactly("2");
  }

  @Test
  void undoneEditOfAPostStaysUndoneUntilItsFeedChanges() {
    bench.poll(Rss.item("a", "Right", 1));
    undo(bench.poll(Rss.item("a", "Wrong", 1)));
    bench.poll(Rss.item("a", "Wrong", 1));

    assertThat(bench.show("title")).containsExactly("Right");
  }

  @Test
  void erasedRowIsInNoFileAndStaysAwayThroughARename() throws IOException {
    stock.contract(bench.contract("{bad_entries: reject, fields: {size: int}}"));
    drop("2026-03-01.csv", "sku,price,size", "A,zz-secret,1", "B,2,1");
    poll();
    drop("2026-03-02.csv", "sku,price,size", "A,1,zz-secret", "B,2,1");
    poll();
    load(3, "A,zz-secret too");
    Files.copy(
        LocalFileIO.path(bench.dataFiles().get(0)),
        LocalFileIO.path(bench.table().location()).resolve("data/orphan.parquet"));

    new Renames(bench.tables(), Clock.systemUTC()).feed("stock", "goods");
    Path failing = drop("2026-03-03-more.csv", "sku,size", "A,zz-secret", "C,x");
    stock.name("goods");
    assertThat(refusal()).contains("zz-secret");
    Files.delete(failing);

    new Erase(bench.tables(), Clock.systemUTC(), "goods", Set.of("A")).commit();
    new Renames(bench.tables(), Clock.systemUTC()).feed("goods", "wares");
    stock.name("wares");
    drop(
        "2026-03-04.csv",
        "sku,price,size",
        "A,zz-secret,1",
        "A,1,zz-secret",
        "A,zz-secret,1,stray",
        "B,3,1");
    poll();

    assertThat(bench.show("id", "price")).containsExactly("B|3");
    try (Stream<Path> files = Files.walk(folder.resolve("warehouse"))) {
      assertThat(files.filter(Files::isRegularFile))
          .allSatisfy(
              file -> assertThat(contents(file)).as("%s", file).doesNotContain("zz-secret"));
    }
  }

  private static String contents(Path file) throws IOException {
    StringBuilder text = new StringBuilder();
    if (file.toString().endsWith(".parquet")) {
      try (Download download =
          ((Location.OneFile) LocalFiles.locate(file.toString())).file().read()) {
        ((Document.Entries) Documents.parse(download.payload(Secrets.NONE), Feed.from("-").build()))
            .scan(entry -> text.append(entry) != null);
      }
    } else if (file.toString().endsWith(".avro")) {
      try (var records =
          new org.apache.avro.file.DataFileReader<Object>(
              file.toFile(), new org.apache.avro.generic.GenericDatumReader<>())) {
        records.forEach(text::append);
      }
    }
    return text.toString();
  }

  @Test
  void eraseOfAnUnknownIdIsRefused() {
    load(1, "A,1");

    assertThatThrownBy(new Erase(bench.tables(), Clock.systemUTC(), "stock", Set.of("a"))::dryRun)
        .hasMessageContaining("nothing was erased");
  }

  @Test
  void eraseFailsWhileATagHoldsTheRow() {
    long snapshot = load(1, "A,1").snapshotIdAfter();
    bench.table().manageSnapshots().createTag("audit", snapshot).commit();

    assertThatThrownBy(new Erase(bench.tables(), Clock.systemUTC(), "stock", Set.of("A"))::dryRun)
        .hasMessageContaining("tag audit");
  }
}
