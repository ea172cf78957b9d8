package io.feedberg.spark;

import static org.assertj.core.api.Assertions.assertThat;

import io.feedberg.config.Feed;
import io.feedberg.config.FeedsFile;
import io.feedberg.drift.Drift;
import io.feedberg.poll.PollResult;
import io.feedberg.run.LocalEngine;
import io.feedberg.run.RunRecord;
import io.feedberg.runlog.RejectTable;
import io.feedberg.state.Arrival;
import io.feedberg.state.Delivery;
import io.feedberg.state.DeliveryLog;
import io.feedberg.testing.Workbench;
import io.feedberg.testing.Zips;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.iceberg.types.Types;
import org.apache.spark.TaskContext;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each engine loads the same folders into a table of its own, and after each run they agree. */
class FolderDifferentialTest {
  private static final Clock CLOCK =
      Clock.fixed(Instant.parse("2026-06-01T00:00:00Z"), ZoneOffset.UTC);

  @TempDir Path folder;
  private Workbench local;
  private Workbench spark;

  @BeforeEach
  void open() {
    local = new Workbench(folder.resolve("local"), LocalEngine::new);
    spark = new Workbench(folder.resolve("spark"), () -> new SparkEngine(4));
  }

  @AfterEach
  void close() {
    local.close();
    spark.close();
  }

  @Test
  void deltasGiveTheSameRanksDriftAndFailures() throws IOException {
    Feed.Builder[] feeds = {
      feed("stock", "contract: contract.yaml, max_rejected: 1"), feed("prices", "order: name")
    };
    drop("stock/2026-03-01.csv", "sku,price,colour", "A,1,red", "B,1,red", "C,1,red");
    drop("stock/2026-03-02.csv", "sku,price,colour", "A,2,red", "A,3,red", "B,dear,red");
    drop("stock/2026-03-03.csv", "sku,cost", "A,4");
    drop("stock/2026-03-04.csv", "sku,price,color", "A,5,blue", "B,5,blue", "D,5,blue");
    Files.writeString(folder.resolve("stock/2026-03-05.zip"), "no archive");
    Files.write(
        folder.resolve("stock/2026-03-06.zip"),
        Zips.zip("a-1.csv", "sku,price,size\nA,6,S\n", "a-2.csv", "sku,price\nA,7\n"));
    drop("stock/2026-03-07.csv", "sku,price", "A,dear", "B,dear", "C,8");
    drop("prices/a.csv", "sku,price", "A,1");
    drop("prices/b.csv", "sku,price,size", "A,2,M");
    drop("prices/c.csv", "sku,price,sizes", "B,2,M");

    RunRecord first = loadOnBoth(feeds);

    assertThat(first.drift()).extracting(Drift::file).containsExactly("b.csv", "c.csv");
    assertThat(first.feedsFailed()).isEqualTo(1);
    assertThat(spark.show("feed", "id", "price")).contains("stock|A|7", "prices|A|2");

    drop("stock/2026-03-03.csv", "sku,price", "A,4", "E,4");
    drop("stock/2026-03-07.csv", "sku,price", "C,8");
    Files.delete(folder.resolve("stock/2026-03-05.zip"));
    Files.copy(folder.resolve("stock/2026-03-04.csv"), folder.resolve("stock/2026-02-01.csv"));

    RunRecord mended = loadOnBoth(feeds);

    assertThat(mended.feedsFailed()).isZero();
    assertThat(mended.feeds().toString()).contains("2026-02-01.csv is a copy");
    assertThat(loadOnBoth(feeds).feeds())
        .extracting(RunRecord.FeedOutcome::status)
        .containsOnly(PollResult.Status.NOT_MODIFIED);
  }

  @Test
  void snapshotDeletesOnlyOnceAllOfItsFilesAreRead() throws IOException {
    Feed.Builder stock = feed("stock", "mode: snapshot, contract: contract.yaml");
    drop("stock/2026-03-01/part-1.csv", "sku,price", "A,1", "B,1");
    drop("stock/2026-03-01/part-2.csv", "sku,price", "C,1", "D,1");
    drop("stock/2026-03-02/part-1.csv", "sku,cost", "A,2");
    drop("stock/2026-03-02/part-2.csv", "sku,price", "C,2", "D,2");

    assertThat(loadOnBoth(stock).feedsFailed()).isEqualTo(1);
    assertThat(spark.show("id", "price")).containsExactly("A|1", "B|1", "C|2", "D|2");

    drop("stock/2026-03-02/part-1.csv", "sku,price", "A,2");

    assertThat(loadOnBoth(stock).feedsFailed()).isZero();
    assertThat(spark.show("id", "price")).containsExactly("A|2", "C|2", "D|2");
  }

  @Test
  void deadlineKeepsNoFileThatComesAfterAnUnreadOne() throws IOException {
    Feed.Builder stock = feed("stock", "order: name, contract: contract.yaml");
    drop("stock/a.csv", "sku,price", "A,1");
    drop("stock/b.csv", "sku,price", "A,2", "B,dear");

    RunRecord cut =
        spark.prepare(stock).clock(new FirstFilesAreLate()).deadline(Duration.ofHours(1)).run();

    assertThat(cut.feeds().get(0).status()).isEqualTo(PollResult.Status.DEFERRED);
    assertThat(List.of(cut.inserted(), cut.rejected())).containsExactly(0L, 0L);
    assertThat(loadOnBoth(stock).inserted()).isEqualTo(1);
  }

  private Feed.Builder feed(String name, String settings) throws IOException {
    drop("contract.yaml", "{bad_entries: reject, fields: {price: {type: int, required: true}}}");
    Path file =
        drop(
            "feeds.yaml",
            "feeds: [{name: %s, source: '%s', key: sku, %s}]"
                .formatted(name, folder.resolve(name), settings));
    return FeedsFile.read(file).feeds().get(0).toBuilder();
  }

  private Path drop(String name, String... lines) throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.write(file, List.of(lines));
  }

  private RunRecord loadOnBoth(Feed.Builder... feeds) {
    RunRecord expected = local.prepare(feeds).clock(CLOCK).run();
    RunRecord run = spark.prepare(feeds).clock(CLOCK).run();

    assertThat(run.error()).isEqualTo(expected.error());
    assertThat(run.feeds()).containsExactlyInAnyOrderElementsOf(expected.feeds());
    assertThat(run.drift()).containsExactlyInAnyOrderElementsOf(expected.drift());
    assertThat(rows(spark)).containsExactlyInAnyOrderElementsOf(rows(local));
    assertThat(rejects(spark)).containsExactlyInAnyOrderElementsOf(rejects(local));
    for (RunRecord.FeedOutcome feed : run.feeds()) {
      assertThat(deliveries(spark, feed.name()))
          .isNotEmpty()
          .isEqualTo(deliveries(local, feed.name()));
    }
    return run;
  }

  private static List<String> rows(Workbench bench) {
    return bench.show(
        bench.table().schema().columns().stream()
            .map(Types.NestedField::name)
            .filter(name -> !name.equals("_run_id"))
            .sorted()
            .toArray(String[]::new));
  }

  private static List<String> rejects(Workbench bench) {
    return bench.rejects().stream().map(RejectTable.Rejected::rejectId).toList();
  }

  private static List<Arrival> deliveries(Workbench bench, String feed) {
    return DeliveryLog.read(bench.table()).feeds().get(feed).deliveries().stream()
        .map(Delivery::arrival)
        .toList();
  }

  /** A day later for the first task that reads files, which follows the one that lists them. */
  private static final class FirstFilesAreLate extends Clock implements Serializable {
    private static final AtomicInteger FIRST_TASKS = new AtomicInteger();

    private Object readResolve() {
      boolean isLate =
          TaskContext.get() != null
              && TaskContext.getPartitionId() == 0
              && FIRST_TASKS.getAndIncrement() > 0;
      return Clock.offset(CLOCK, Duration.ofDays(isLate ? 1 : 0));
    }

    @Override
    public Instant instant() {
      return CLOCK.instant();
    }

    @Override
    public ZoneId getZone() {
      return CLOCK.getZone();
    }

    @Override
    public Clock withZone(ZoneId zone) {
      return CLOCK.withZone(zone);
    }
  }
}
