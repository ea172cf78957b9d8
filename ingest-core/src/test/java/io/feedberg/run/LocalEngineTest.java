package io.feedberg.run;

import static io.feedberg.testing.Rss.item;
import static org.assertj.core.api.Assertions.assertThat;

import io.feedberg.admin.Renames;
import io.feedberg.config.Feed;
import io.feedberg.storage.LocalFileIO;
import io.feedberg.testing.Races;
import io.feedberg.testing.Rss;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;

class LocalEngineTest extends EngineBehaviour {
  @Override
  protected Engine engine() {
    return new LocalEngine();
  }

  @Test
  void fileThatOutgrowsMemoryIsMergedInSlicesAndItsLastRowStillWins() {
    String rows =
        IntStream.range(0, 200)
            .mapToObj(i -> i % 100 + "," + i + "\n")
            .collect(Collectors.joining());

    RunRecord run =
        bench
            .prepare(bench.feed("stock", "stock.csv", "id,n\n" + rows))
            .engine(new LocalEngine(60))
            .run();

    assertThat(run.inserted()).isEqualTo(100);
    assertThat(bench.table().snapshots()).hasSizeGreaterThan(1);
    assertThat(bench.show("id", "n", "_revision"))
        .containsExactlyInAnyOrderElementsOf(
            IntStream.range(0, 100).mapToObj(i -> i + "|" + (100 + i) + "|1").toList());
  }

  @Test
  void eightWritersThatStartTogetherOnNoTableLoseNothing() {
    Races.check(bench, 8);
  }

  @Test
  void dayWithAnEditAndNewEntriesStaysOneFile() {
    bench.poll(item("a", "One", 1), item("b", "Marée 潮", 1));

    bench.poll(item("a", "Edited", 1), item("b", "Marée 潮", 1), item("c", "Three", 1));

    assertThat(bench.dataFiles()).hasSize(1);
    assertThat(bench.show("id", "title")).containsExactly("a|Edited", "b|Marée 潮", "c|Three");
  }

  @Test
  void pollOpensOnlyTheDaysOfEditedEntries() throws IOException {
    bench.poll(item("a", "One", 1), item("b", "Two", 2));
    for (String file : bench.dataFiles()) {
      if (file.contains("2026-03-02")) {
        Files.delete(LocalFileIO.path(file));
      }
    }

    RunRecord run = bench.poll(item("a", "Edited", 1), item("b", "Two", 2), item("c", "Three", 2));

    assertThat(List.of(run.inserted(), run.updated(), run.unchanged())).containsExactly(1L, 1L, 1L);
  }

  @Test
  void feedThatIsSilentTooLongFailsUntilItHasNews() {
    Feed.Builder feed =
        bench
            .feed("harbour", "harbour.xml", Rss.feed(item("a", "One", 1)))
            .expectEvery(Duration.ofDays(1));
    Clock later = Clock.offset(Clock.systemUTC(), Duration.ofDays(2));
    bench.ingest(feed);

    assertThat(bench.prepare(feed).clock(later).run().feeds().get(0).error())
        .contains("expect_every");
    bench.write("harbour.xml", Rss.feed(item("a", "One", 1), item("b", "Two", 2)));
    assertThat(bench.prepare(feed).clock(later).run().status()).isEqualTo(RunRecord.Status.OK);
  }

  @Test
  void renamedFeedAndColumnGoOnBeingFilled() {
    bench.poll(item("a", "One", 1, "<tide>low</tide>"));
    new Renames(bench.tables(), Clock.systemUTC()).feed("harbour", "port");
    new Renames(bench.tables(), Clock.systemUTC()).column("tide", "water");

    RunRecord run =
        bench.ingest(
            bench.feed(
                "port",
                "harbour.xml",
                Rss.feed(
                    item("a", "One", 1, "<tide>low</tide>"),
                    item("b", "Two", 2, "<tide>high</tide>"))));

    assertThat(run.updated()).isZero();
    assertThat(bench.show("feed", "id", "water")).containsExactly("port|a|low", "port|b|high");
    assertThat(bench.runs())
        .extracting(RunRecord::engine)
        .containsExactly("local", "rename", "rename", "local");
  }

  @Test
  void storedFormatIsStable() {
    bench.poll(item("a", "One", 1, "<category>tides</category><tide>low</tide>"));
    bench.ingest(bench.feed("stock", "stock.csv", "id,item,updated\n1,rope,2026-03-02\n"));

    // A different hash would make every stored entry count as edited once.
    assertThat(bench.show("_hash"))
        .containsExactly("3e837a1e9d9d6526c58d540c69b37487", "51253f9c234780bac48f1d1b32daa48e");
    assertThat(bench.tables().find("_runs").orElseThrow().schema().columns())
        .extracting(Types.NestedField::name)
        .containsExactly(
            "run_id",
            "status",
            "error",
            "started_at",
            "finished_at",
            "engine",
            "arguments",
            "inserted",
            "updated",
            "deleted",
            "unchanged",
            "stale",
            "duplicates",
            "rejected",
            "filtered",
            "feeds_polled",
            "feeds_failed",
            "schema_id_before",
            "schema_id_after",
            "schema_changes",
            "drift",
            "snapshot_id_before",
            "snapshot_id_after",
            "feeds");
  }
}
