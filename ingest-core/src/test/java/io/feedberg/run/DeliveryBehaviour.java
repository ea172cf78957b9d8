package io.feedberg.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.feedberg.admin.Maintenance;
import io.feedberg.config.Feed;
import io.feedberg.merge.Counts;
import io.feedberg.runlog.RejectTable;
import io.feedberg.storage.RowFiles;
import io.feedberg.storage.Scans;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expressions;
import org.junit.jupiter.api.Test;

/** Vendors' files apply once and in order, on any engine. */
public abstract class DeliveryBehaviour extends DropsTest {
  protected void mainAndArchivedDelta() throws IOException {
    drop("2026-03-01-main.csv", "sku,price", "A,10", "B,20");
    Path delta = drop("2026-03-03-delta.csv", "sku,price", "A,11");
    poll();
    Files.delete(delta);
  }

  @Test
  void everyEntryIsInOneCountAndARowNamesItsFile() {
    drop("2026-03-01.csv", "sku,price", "A,1", "A,10", "B,20", ",5");
    drop("2026-03-02.csv", "sku,price", "A,11", "B,20");

    RunRecord run = poll();

    assertThat(run.counts()).isEqualTo(new Counts(2, 1, 0, 1, 0, 1));
    assertThat(run.rejected()).isEqualTo(1);
    assertThat(bench.show("id", "price", "_source", "_revision"))
        .containsExactly("A|11|2026-03-02.csv|2", "B|20|2026-03-01.csv|1");
    assertThat(bench.rejects())
        .extracting(RejectTable.Rejected::position)
        .containsExactlyInAnyOrder("row 2", "row 5");
  }

  @Test
  void lateFileFillsOnlyWhatNoLaterOneStatedEvenUnchanged() throws IOException {
    drop("2026-03-01.csv", "sku,price,colour", "A,10,red", "B,20,red");
    poll();
    Path restated = drop("2026-03-05.csv", "sku,price", "A,10");
    assertThat(poll().unchanged()).isEqualTo(1);
    Files.delete(restated);
    drop("2026-03-03.csv", "sku,price,colour", "A,99,blue", "C,30,green");
    drop("2026-02-27.csv", "sku,price", "B,9");

    assertThat(poll().counts()).isEqualTo(new Counts(1, 1, 0, 0, 1, 0));
    assertThat(bench.show("id", "price", "colour"))
        .containsExactly("A|10|blue", "B|20|red", "C|30|green");
  }

  @Test
  void changedSettingsReloadEachFileAtItsOldRank() throws IOException {
    stock.updated("modified");
    drop("2026-03-01.csv", "sku,price,modified", "A,10,2026-03-01 12:00", "B,20,2026-03-01 12:00");
    Path delta = drop("2026-03-02.csv", "sku,price,modified", "A,11,2026-03-02 12:00");
    poll();
    Files.delete(delta);
    stock.timezone(ZoneId.of("Europe/Berlin"));

    assertThat(poll().counts()).isEqualTo(new Counts(0, 1, 0, 0, 1, 0));
    assertThat(bench.show("id", "price", "updated"))
        .containsExactly("A|11|2026-03-02T12:00Z", "B|20|2026-03-01T11:00Z");
  }

  @Test
  void updatedRanksEachColumnWithinAndAcrossFiles() {
    stock.updated("modified");
    drop("2026-03-05.csv", "sku,price,modified", "A,12,2026-03-04", "A,11,2026-03-02");
    assertThat(poll().duplicates()).isEqualTo(1);
    drop("2026-03-06.csv", "sku,price,colour,modified", "A,10,red,2026-03-01");
    drop("2026-03-07.csv", "sku,colour,modified", "A,blue,2026-02-01");

    assertThat(poll().stale()).isEqualTo(1);
    assertThat(bench.show("price", "colour")).containsExactly("12|red");
    assertThat(bench.rejects()).isEmpty();
  }

  @Test
  void filesOfUnknownOrderFailOnlyWhereThatMatters() {
    drop("north.csv", "sku,price", "A,10", "B,20");
    drop("south.csv", "sku,price,colour", "B,20,red");
    poll();
    drop("east.csv", "sku,price", "A,12");
    drop("west.csv", "sku,price", "A,13");

    assertThat(refusal()).contains("east.csv", "west.csv", "`order`");
    assertThat(bench.show("price")).containsExactly("10", "20");
    stock.order(Feed.Order.NAME);
    poll();
    assertThat(bench.show("price")).containsExactly("13", "20");
  }

  @Test
  void snapshotsDeleteWhatTheyLackAndEachVersionIsLogged() {
    configure("mode: snapshot");
    bench.ingest(bench.feed("other", "other.csv", "id,price\nZ,9\n"));
    drop("2026-03-01.csv", "sku,price", "A,1", "B,2", "C,3");
    poll();
    drop("2026-03-02.csv", "sku,price", "A,4", "C,3", "D,5");
    drop("2026-03-03.csv", "sku,price", "A,6", "C,3");

    assertThat(bench.prepare(stock).dryRun().run().samples()).hasSize(5);
    assertThat(poll().counts()).isEqualTo(new Counts(1, 2, 2, 2, 0, 0));
    assertThat(bench.show("id", "price")).containsExactly("A|6", "C|3", "Z|9");
    assertThat(changes())
        .containsSubsequence("A ->1", "A 1>4", "A 4>6")
        .containsSubsequence("D ->5", "D 5>-")
        .contains("B 2>-");
    assertThat(bench.prepare(stock).reload().run().counts().changed()).isZero();
    bench.checkChangeLog();
  }

  @Test
  void markerDeletesAndAnOlderFileRevivesNothing() throws IOException {
    configure("delete_when: {op: [D]}");
    stock.contract(bench.contract("fields: {price: {type: int, required: true}}"));
    drop("2026-03-01.csv", "sku,price,op", "A,1,I", "B,2,I");
    poll();
    Path markers = drop("2026-03-03.csv", "sku,price,op", "A,,d", "X,,D");
    assertThat(poll().counts()).isEqualTo(new Counts(0, 0, 1, 1, 0, 0));
    Files.delete(markers);
    drop("2026-03-02.csv", "sku,price,op", "A,5,U", "X,7,I");

    assertThat(poll().stale()).isEqualTo(2);
    assertThat(bench.show("id")).containsExactly("B");
  }

  @Test
  void guardRefusesOneFileAndTheOthersLoad() {
    configure("max_changed: 50%");
    drop("2026-03-01.csv", "sku,price", "A,1", "B,2", "C,3");
    drop("2026-03-02.csv", "sku,price", "A,0", "B,0");
    drop("2026-03-03.csv", "sku,price", "C,4");

    assertThat(refusal()).contains("2026-03-02.csv would change 2 of 3 rows", "max_changed: 50%");
    assertThat(bench.show("price")).containsExactly("1", "2", "4");
    bench.prepare(stock).force().run();
    assertThat(bench.show("price")).containsExactly("0", "0", "4");
  }

  @Test
  void rejectedRowIsNotMissingAndIsResolvedOnceItLoads() {
    configure("mode: snapshot");
    stock.contract(bench.contract("{bad_entries: reject, fields: {price: int}}"));
    drop("2026-03-01.csv", "sku,price", "A,1", "B,2", "C,3");
    drop("2026-03-02.csv", "sku,price", "A,1", "B,cheap");
    poll();
    assertThat(bench.show("id", "price")).containsExactly("A|1", "B|2");
    drop("2026-03-03.csv", "sku,price", "B,2", ",1");

    RunRecord run = poll();

    assertThat(run.feeds().get(0).notes()).anyMatch(note -> note.contains("deletes nothing"));
    assertThat(bench.rows()).hasSize(2);
    assertThat(bench.rejects())
        .extracting(RejectTable.Rejected::resolvedBy)
        .containsExactlyInAnyOrder(run.runId(), null);
  }

  @Test
  void layoutFollowsTheSettingsAndMaintainMovesOldFiles() {
    stock.published("day");
    drop("1.csv", "sku,day,site", "C,2026-03-01,north", "A,2026-03-02,north", "B,2026-04-01,south");
    poll();
    configure("partition_by: [month(day), bucket(1, id)], sort_by: [sku desc]");
    drop("2.csv", "sku,day,site", "D,2026-05-01,north", "E,2026-05-02,north");
    poll();
    assertThat(bench.dataFiles()).hasSize(4);

    new Maintenance(bench.tables(), Clock.systemUTC()).run();

    Table table = bench.table();
    List<String> ids = new ArrayList<>();
    List<FileScanTask> march =
        Scans.files(table, Expressions.lessThan("published", "2026-04-01T00:00:00+00:00"));
    RowFiles.of(table)
        .forEach(march.get(0), table.schema(), row -> ids.add((String) row.getField("id")));
    assertThat(bench.dataFiles()).hasSize(3).allMatch(file -> file.contains("published_month="));
    assertThat(ids).containsExactly("C", "A");
    assertThat(Scans.files(table, Expressions.equal("sku", "E"))).hasSize(1);
  }

  @Test
  void rollbackTakesTheLogBack() {
    drop("2026-03-01.csv", "sku,price", "A,10");
    long first = poll().snapshotIdAfter();
    drop("2026-03-02.csv", "sku,price", "A,11");
    poll();
    bench.table().manageSnapshots().rollbackTo(first).commit();

    assertThat(poll().counts()).isEqualTo(new Counts(0, 1, 0, 0, 0, 0));
  }
}
