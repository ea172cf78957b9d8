package io.feedberg.spark;

import static io.feedberg.testing.Rss.item;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.feedberg.config.Contract;
import io.feedberg.config.Feed;
import io.feedberg.config.FeedNames;
import io.feedberg.poll.PollResult;
import io.feedberg.run.Engine;
import io.feedberg.run.EngineBehaviour;
import io.feedberg.run.Ingest;
import io.feedberg.run.LocalEngine;
import io.feedberg.run.Progress;
import io.feedberg.run.RunRecord;
import io.feedberg.storage.LocalFileIO;
import io.feedberg.testing.OtherWriter;
import io.feedberg.testing.Races;
import io.feedberg.testing.Rss;
import io.feedberg.testing.Site;
import io.feedberg.testing.Workbench;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;

class SparkEngineTest extends EngineBehaviour {
  @Override
  protected Engine engine() {
    return new SparkEngine();
  }

  @Test
  void bothEnginesAtOnceOnNoTableLoseNothing() {
    AtomicInteger writers = new AtomicInteger();
    bench =
        new Workbench(
            folder, () -> writers.getAndIncrement() % 2 == 0 ? engine() : new LocalEngine());

    Races.check(bench, 4);
  }

  @Test
  void insertThatLosesARaceIsPlannedAgainAndLeavesNoFile() throws IOException {
    RunRecord run =
        pollAround(
            () -> pollLocally(item("a", "One", 1), item("c", "Three", 3, "<wind>calm</wind>")),
            item("a", "One", 1),
            item("b", "Two", 2, "<tide>low</tide>"));

    assertThat(List.of(run.inserted(), run.unchanged())).containsExactly(1L, 1L);
    assertThat(bench.show("id", "tide", "wind"))
        .containsExactly("a|null|null", "b|low|null", "c|null|calm");
    try (Stream<Path> files = Files.walk(dataFolder())) {
      assertThat(files.filter(Files::isRegularFile)).hasSameSizeAs(bench.dataFiles());
    }
  }

  @Test
  void editThatArrivesAfterThePlanIsNotOverwritten() {
    bench.poll(item("a", "One", 1));

    RunRecord run = pollAround(() -> pollLocally(item("a", "Newest", 3)), item("a", "Newer", 2));

    assertThat(run.status()).isEqualTo(RunRecord.Status.OK);
    assertThat(bench.show("title", "_revision")).containsExactly("Newest|2");
  }

  @Test
  void failureOfSparkIsOneLineAndLeavesTheTableAsItWas() throws IOException {
    bench.poll(item("a", "One", 1));
    Path obstacle = Files.createFile(dataFolder().resolve("published_day=2026-03-02"));
    Feed.Builder feed = harbour(item("a", "Edited", 1), item("b", "Two", 2, "<tide>low</tide>"));

    RunRecord run = bench.prepare(feed).run();

    assertThat(run.error()).contains("Spark", obstacle.toString()).doesNotContain("\n");
    assertThat(bench.runs().get(1).status()).isEqualTo(RunRecord.Status.FAILED);
    assertThat(bench.show("title")).containsExactly("One");
    assertThat(bench.table().schemas()).hasSize(1);
    Files.delete(obstacle);
    assertThat(bench.ingest(feed).inserted()).isEqualTo(1);
  }

  @Test
  void stopEndsAFetchThatHangsAndDefersItsFeeds() {
    try (Site site = new Site()) {
      Ingest ingest = bench.prepare(Feed.from(site.url("/slow")).name("slow"));
      site.serve(
          "/slow",
          request -> {
            ingest.stop();
            new CountDownLatch(1).await();
            return Site.Reply.status(500);
          });

      RunRecord run = ingest.run();

      assertThat(run.status()).isEqualTo(RunRecord.Status.INTERRUPTED);
      assertThat(run.error()).isNull();
      assertThat(run.feeds())
          .extracting(RunRecord.FeedOutcome::status)
          .containsExactly(PollResult.Status.DEFERRED);
    }
  }

  @Test
  void rollingBackARunMakesTheNextOneReadAgain() {
    long first = bench.poll(item("a", "One", 1)).snapshotIdAfter();
    bench.poll(item("b", "Two", 2));
    bench.table().manageSnapshots().rollbackTo(first).commit();

    assertThat(bench.poll(item("b", "Two", 2)).inserted()).isEqualTo(1);
  }

  @Test
  void largeRecordFileIsMatchedInSlicesAndItsLastRowStillWins() {
    for (int start : List.of(0, 50)) {
      String rows =
          IntStream.range(0, 200)
              .mapToObj(i -> (start + i % 100) + "," + i + "\n")
              .collect(Collectors.joining());
      bench
          .prepare(bench.feed("stock", "stock.csv", "id,n\n" + rows))
          .engine(new SparkEngine(60))
          .run();
    }

    assertThat(bench.show("id", "n", "_revision"))
        .hasSize(150)
        .contains("0|100|1", "50|100|2", "149|199|1");
  }

  @Test
  void feedThatIsConfiguredOrListedTwiceIsFetchedOnce() {
    try (Site site = new Site()) {
      String own = site.serve("/own", Rss.feed(item("a", "One", 1)));
      String shared = site.serve("/shared", Rss.feed(item("b", "Two", 2)));
      String list =
          "<opml version=\"2.0\"><body><outline xmlUrl=\"%s\"/><outline xmlUrl=\"%s\"/></body></opml>"
              .formatted(own, shared);

      bench.ingest(
          Feed.from(own).name("own"),
          bench.feed("first", "1.opml", list),
          bench.feed("second", "2.opml", list));

      assertThat(site.targets()).containsExactlyInAnyOrder("/own", "/shared");
      assertThat(bench.show("feed", "id")).containsExactly(FeedNames.ofUrl(shared) + "|b", "own|a");
    }
  }

  @Test
  void namelessFileYieldsItsNameToAFeedInAnotherTask() {
    Path nameless = bench.write("notes.xml", Rss.feed(item("a", "One", 1)));

    bench.ingest(
        Feed.from(nameless.toString()),
        bench.feed("notes.xml", "other.xml", Rss.feed(item("b", "Two", 2))));

    assertThat(bench.show("feed", "id")).containsExactly(nameless + "|a", "notes.xml|b");
  }

  @Test
  void standardInputIsASource() {
    InputStream real = System.in;
    System.setIn(new ByteArrayInputStream(Rss.feed(item("a", "One", 1)).getBytes(UTF_8)));
    try {
      bench.ingest(Feed.from("-"));
    } finally {
      System.setIn(real);
    }

    assertThat(bench.show("feed", "id")).containsExactly("stdin|a");
  }

  @Test
  void typedValuesSurviveAnInsertAndAPatch() {
    Contract contract =
        bench.contract(
            """
            version: 1
            fields:
              a: {type: boolean}
              b: {type: float}
              c: {type: "decimal(12,2)"}
              d: {type: date}
              e: {type: timestamp}
              f: {type: timestamptz}
              g: {type: uuid}
            """);
    String values =
        "true,1.5,12.30,1500-02-28,2026-03-29T02:30,2026-03-02T09:00Z,0f0e0d0c-0b0a-4908-8706-050403020100";
    bench.ingest(
        bench
            .feed("typed", "1.csv", "id,a,b,c,d,e,f,g\n1," + values + "\n2," + values)
            .contract(contract));

    bench.ingest(bench.feed("typed", "2.csv", "id,note\n1,patched\n").contract(contract));

    assertThat(bench.show("_revision")).containsExactly("1", "2");
    assertThat(bench.show("a", "b", "c", "d", "e", "f", "g"))
        .containsOnly(values.replace(',', '|'));
  }

  @Test
  void oddColumnsOfOthersSurviveAnEdit() {
    bench.poll(item("a", "One", 1), item("b", "Two", 1), item("c", "Three", 1));
    bench
        .table()
        .updateSchema()
        .addColumn("Title", Types.BinaryType.get())
        .addColumn(
            "seen",
            Types.MapType.ofOptional(
                1, 2, Types.IntegerType.get(), Types.TimestampType.withoutZone()))
        .renameColumn("link", "a`b ${x} 'c'")
        .commit();
    ByteBuffer bytes = ByteBuffer.wrap(new byte[] {0, -1});
    Map<Integer, LocalDateTime> seen = Map.of(1, LocalDateTime.parse("2026-03-02T09:00"));
    OtherWriter.update(
        bench.table(),
        row -> {
          row.setField("Title", bytes);
          row.setField("seen", seen);
        });
    OtherWriter.deleteWithDeleteFile(bench.table(), "a");

    bench.poll(item("b", "'); DROP TABLE t; --", 2, "<tide>low</tide>"));

    assertThat(bench.show("id", "title", "a`b ${x} 'c'"))
        .containsExactly(
            "b|'); DROP TABLE t; --|https://harbour.example/b",
            "c|Three|https://harbour.example/c");
    assertThat(bench.rows())
        .extracting(row -> row.getField("Title"), row -> row.getField("seen"))
        .containsOnly(tuple(bytes, seen));
  }

  @Test
  void columnOfTypeTimeIsRefusedByName() {
    Contract contract = bench.contract("version: 1\nfields:\n  opens: {type: time}\n");

    RunRecord run =
        bench
            .prepare(bench.feed("ports", "ports.csv", "id,opens\n1,09:00\n").contract(contract))
            .run();

    assertThat(run.error()).contains("opens", "--engine local");
    assertThat(bench.table().schemas()).hasSize(1);
  }

  /** Polls on Spark, and lets something happen between its first plan and its MERGE. */
  private RunRecord pollAround(Runnable between, String... items) {
    AtomicBoolean happened = new AtomicBoolean();
    return bench
        .prepare(harbour(items))
        .progress(
            (stage, done, total) -> {
              if (stage == Progress.Stage.WRITING && !happened.getAndSet(true)) {
                between.run();
              }
            })
        .run();
  }

  private void pollLocally(String... items) {
    bench.prepare(harbour(items)).engine(new LocalEngine()).run();
  }

  private Feed.Builder harbour(String... items) {
    return bench.feed("harbour", "harbour.xml", Rss.feed(items));
  }

  private Path dataFolder() {
    return LocalFileIO.path(bench.table().location()).resolve("data");
  }
}
