package io.feedberg.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.feedberg.config.Feed;
import io.feedberg.merge.Counts;
import io.feedberg.runlog.RejectTable;
import io.feedberg.testing.Workbench;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Vendors' files apply once and in order, on any engine. */
public abstract class DeliveryBehaviour {
  @TempDir protected Path folder;
  protected Workbench bench;
  protected Feed.Builder stock;

  protected abstract Engine engine();

  @BeforeEach
  void open() {
    bench = new Workbench(folder, this::engine);
    stock = Feed.from(folder.resolve("drops").toString()).name("stock").key(List.of("sku"));
  }

  @AfterEach
  void close() {
    bench.close();
  }

  protected Path drop(String name, String... lines) {
    return bench.write("drops/" + name, String.join("\n", lines) + "\n");
  }

  protected RunRecord poll() {
    RunRecord run = bench.ingest(stock);
    assertThat(run.feeds().get(0).error()).isNull();
    return run;
  }

  protected String refusal() {
    return bench.ingest(stock).feeds().get(0).error();
  }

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
  void rollbackTakesTheLogBack() {
    drop("2026-03-01.csv", "sku,price", "A,10");
    long first = poll().snapshotIdAfter();
    drop("2026-03-02.csv", "sku,price", "A,11");
    poll();
    bench.table().manageSnapshots().rollbackTo(first).commit();

    assertThat(poll().counts()).isEqualTo(new Counts(0, 1, 0, 0, 0, 0));
  }
}
