package io.feedberg.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.feedberg.admin.Renames;
import io.feedberg.config.Feed;
import io.feedberg.merge.Counts;
import io.feedberg.state.DeliveryLog;
import io.feedberg.storage.TableFolder;
import io.feedberg.testing.OtherWriter;
import io.feedberg.testing.Rss;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.apache.iceberg.Table;
import org.apache.iceberg.UpdateProperties;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.io.FileInfo;
import org.junit.jupiter.api.Test;

class LocalDeliveriesTest extends DeliveryBehaviour {

  private void age(Path file, Duration age) throws IOException {
    Files.setLastModifiedTime(file, FileTime.from(Instant.now().minus(age)));
  }

  private void assertNothingIsReplayed() {
    assertThat(poll().counts().changed()).isZero();
    assertThat(bench.show("id", "price")).containsExactly("A|11", "B|20");
  }

  @Test
  void lostCacheRenamedFeedAndMovedFolderReplayNothing() throws IOException {
    mainAndArchivedDelta();
    bench.tables().catalog().dropTable(TableIdentifier.of("ingest", "feed_entries_feeds"));
    assertNothingIsReplayed();
    new Renames(bench.tables(), Clock.systemUTC()).feed("stock", "wares");
    stock.name("wares");
    assertNothingIsReplayed();
    stock.source(Files.move(folder.resolve("drops"), folder.resolve("inbox")).toString());
    assertThat(poll().counts()).isEqualTo(Counts.NONE);
  }

  @Test
  void otherPeoplesChangesStayUntilAReload() throws IOException {
    mainAndArchivedDelta();
    OtherWriter.update(bench.table(), row -> row.setField("price", row.getField("price") + "0"));
    assertThat(poll().counts()).isEqualTo(Counts.NONE);

    bench.prepare(stock).reload().run();

    assertThat(bench.show("id", "price")).containsExactly("A|110", "B|20");
  }

  @Test
  void fixByHandOutranksWhatCameBeforeItAndNothingLater() throws IOException {
    mainAndArchivedDelta();
    bench.ingest(
        bench.feed("stock", "2026-03-01-main.csv", "sku,price\nA,12\nB,25\n").key(List.of("sku")));
    drop("2026-03-02-delta.csv", "sku,price", "B,21");
    drop("2026-03-04-delta.csv", "sku,price", "A,13");
    poll();

    assertThat(bench.show("id", "price")).containsExactly("A|13", "B|25");
  }

  @Test
  void valueThatChangesBackIsAppliedAndACopyIsNot() {
    for (String file :
        List.of(
            "export.csv:10",
            "export-2.csv:99",
            "export-3.csv:10",
            "backup/export-2.csv:99",
            "export-2 (copy).csv:99")) {
      drop(
          file.substring(0, file.indexOf(':')),
          "sku,price",
          "A," + file.substring(file.indexOf(':') + 1));
      poll();
    }
    assertThat(bench.show("price", "_revision")).containsExactly("10|3");
  }

  @Test
  void sameNameFromOneFolderAfterAnotherMayChangeBack() {
    for (String file : List.of("mon:10", "tue:99", "wed:10")) {
      bench.ingest(
          bench.feed(
              "stock",
              file.substring(0, 3) + "/stock.csv",
              "id,price\nA," + file.substring(4) + "\n"));
    }
    assertThat(bench.show("price", "_revision")).containsExactly("10|3");
  }

  @Test
  void undatedMainFileGoesFirstHoweverTheFolderWasCopied() throws IOException {
    age(drop("delta-2026-03-02.csv", "sku,price", "A,11"), Duration.ofDays(1));
    drop("main.csv", "sku,price", "A,10", "B,20");
    poll();
    assertThat(bench.show("id", "price")).containsExactly("A|11", "B|20");
  }

  @Test
  void undatedFilesGoByTheirTimesUnlessTheirNamesDisagree() throws IOException {
    age(drop("tuesday.csv", "sku,price", "A,10"), Duration.ofDays(2));
    age(drop("friday.csv", "sku,price", "A,11"), Duration.ofDays(1));
    poll();
    assertThat(bench.show("price")).containsExactly("11");

    age(drop("delta.csv", "sku,price", "A,12"), Duration.ofHours(1));
    drop("full.csv", "sku,price", "A,13");
    assertThat(refusal()).contains("`order`");
    stock.order(Feed.Order.MODIFIED);
    poll();
    assertThat(bench.show("price")).containsExactly("13");
  }

  @Test
  void failedFileKeepsItsPlaceUntilTheContractIsMended() {
    stock.contract(bench.contract("fields: {note: int}"));
    drop("1.csv", "sku,price,note", "A,10,none");
    drop("2.csv", "sku,price", "A,11");
    assertThat(refusal()).contains("1.csv");
    stock.contract(null);
    poll();
    assertThat(bench.show("price", "note")).containsExactly("11|none");
  }

  @Test
  void columnThatIsOnlyCalledUpdatedBlocksNoCorrection() {
    drop("2026-03-01.csv", "sku,price,Updated", "A,0,2026-03-01");
    poll();
    drop("2026-03-02.csv", "sku,price,Updated", "A,10,2026-01-15");
    poll();
    assertThat(bench.show("price")).containsExactly("10");
  }

  @Test
  void changedKeyIsRefusedUnlessTheIdsStayTheSame() {
    drop("1.csv", "sku,code,site", "A,A,north");
    poll();
    stock.key(List.of("sku", "site"));
    assertThat(refusal()).contains("`key` was [sku]");
    assertThat(bench.prepare(stock.key(List.of("code"))).force().run().inserted()).isZero();
    assertThat(poll().inserted()).isZero();

    bench.poll(Rss.item("a", "One", 1));
    Feed.Builder byTitle =
        Feed.from(folder.resolve("harbour.xml").toString()).name("harbour").key(List.of("title"));
    assertThat(bench.ingest(byTitle).feeds().get(0).error()).contains("`key` was not set");
    assertThat(bench.rows()).hasSize(2);
  }

  @Test
  void cutOffFileWaitsForALaterRun() throws IOException {
    drop("2026-03-01.csv", "price,sku", "10,A", "20,AB");
    poll();
    Path upload = bench.write("drops/2026-03-02.csv", "price,sku\n21,A");

    assertThat(poll().feeds().get(0).notes()).singleElement().asString().contains("cut off");
    age(Files.writeString(upload, "B", StandardOpenOption.APPEND), Duration.ofHours(1));
    poll();
    assertThat(bench.show("id", "price")).containsExactly("AB|21", "A|10");

    stock.settle(Duration.ofHours(1));
    drop("2026-03-03.csv", "price,sku", "12,A");
    assertThat(poll().feeds().get(0).notes()).singleElement().asString().contains("`settle`");
  }

  @Test
  void thousandsOfPartialDeltasOfOneRowApplyInOneRun() {
    for (int i = 1; i <= 5_000; i++) {
      drop("delta-" + i + ".csv", "sku,c" + i % 2, "A," + i);
    }
    assertThat(poll().updated()).isEqualTo(4_999);
    assertThat(bench.show("c0", "c1")).containsExactly("5000|4999");
  }

  @Test
  void copyByAnotherToolKeepsItsColumnsAndItsNewerValues() throws IOException {
    mainAndArchivedDelta();
    age(folder.resolve("drops/2026-03-01-main.csv"), Duration.ofDays(1));
    Table table = bench.table();
    UpdateProperties bare = table.updateProperties();
    table.properties().keySet().stream()
        .filter(key -> key.startsWith("feedberg."))
        .forEach(bare::remove);
    bare.commit();
    OtherWriter.update(table, row -> {});
    table.expireSnapshots().expireOlderThan(Long.MAX_VALUE).commit();
    bench.tables().catalog().dropTable(TableIdentifier.of("ingest", "feed_entries_feeds"));

    assertNothingIsReplayed();
    age(drop("2026-03-04-delta.csv", "sku,price", "B,21"), Duration.ofSeconds(-1));
    assertThat(poll().schemaChanges()).isEmpty();
    assertThat(bench.show("id", "price")).containsExactly("A|11", "B|21");
  }

  @Test
  void deletedLogFilesReplayNothing() throws IOException {
    mainAndArchivedDelta();
    age(folder.resolve("drops/2026-03-01-main.csv"), Duration.ofDays(1));
    for (String kind : List.of(".puffin", ".gz")) {
      new TableFolder(bench.table())
          .list(DeliveryLog.FOLDER).stream()
              .map(FileInfo::location)
              .filter(file -> file.endsWith(kind))
              .forEach(bench.table().io()::deleteFile);
      assertThat(bench.prepare(stock).reload().run().counts().changed()).isZero();
      assertNothingIsReplayed();
    }
  }

  @Test
  void logGrowsWithTheTableAndNotWithTime() {
    Clock nextMonth = Clock.offset(Clock.systemUTC(), Duration.ofDays(30));
    for (int i = 0; i < 33; i++) {
      drop("stock.csv", "sku,price", "A," + i, "B," + i);
      bench.prepare(stock).clock(nextMonth).run();
    }

    assertThat(DeliveryLog.read(bench.table()).feeds().get("stock").deliveries()).hasSize(20);
    assertThat(new TableFolder(bench.table()).list(DeliveryLog.FOLDER)).hasSizeLessThan(12);
  }

  @Test
  void errorLeavesARecord() {
    Engine overflowing =
        Engines.between(
            () -> {
              throw new StackOverflowError();
            });
    drop("1.csv", "sku", "A");

    assertThat(bench.prepare(stock).engine(overflowing).run().error())
        .isEqualTo("StackOverflowError");
    assertThat(bench.runs()).extracting(RunRecord::status).containsExactly(RunRecord.Status.FAILED);
  }
}
