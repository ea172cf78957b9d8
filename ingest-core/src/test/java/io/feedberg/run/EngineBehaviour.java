package io.feedberg.run;

import static io.feedberg.testing.Rss.item;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.feedberg.config.Contract;
import io.feedberg.config.Feed;
import io.feedberg.config.Limits;
import io.feedberg.config.Window;
import io.feedberg.drift.Drift;
import io.feedberg.merge.Counts;
import io.feedberg.poll.PollResult;
import io.feedberg.table.CommitSummary;
import io.feedberg.table.IngestTables;
import io.feedberg.table.SchemaChange;
import io.feedberg.testing.Cases;
import io.feedberg.testing.OtherWriter;
import io.feedberg.testing.Rss;
import io.feedberg.testing.Site;
import io.feedberg.testing.Workbench;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a run does, on any engine. */
public abstract class EngineBehaviour {
  @TempDir protected Path folder;
  protected Workbench bench;

  protected abstract Engine engine();

  @BeforeEach
  void openBench() {
    bench = new Workbench(folder, this::engine);
  }

  @AfterEach
  void closeBench() {
    bench.close();
  }

  @Test
  void everyAwkwardCaseGivesItsRows() throws Exception {
    Cases.check(bench);
  }

  @Test
  void editedEntryMovesToItsNewDayAndOtherDaysAreLeftAlone() {
    RunRecord first = bench.poll(item("a", "Draft", 1), item("b", "Two", 2), item("c", "Three", 1));
    bench.table().updateProperties().set("write.merge.mode", "copy-on-write").commit();
    List<String> before = bench.dataFiles();
    Object firstSeen = bench.rows().get(0).getField("_first_seen");

    RunRecord second = bench.poll(item("a", "Final", 5), item("b", "Two", 2), item("d", "Four", 2));

    assertThat(List.of(second.inserted(), second.updated(), second.unchanged()))
        .containsExactly(1L, 1L, 1L);
    assertThat(bench.show("id", "title", "_revision", "_run_id"))
        .containsExactly(
            "a|Final|2|" + second.runId(),
            "b|Two|1|" + first.runId(),
            "c|Three|1|" + first.runId(),
            "d|Four|1|" + second.runId());
    assertThat(bench.show("id", "_first_seen")).contains("a|" + firstSeen);
    assertThat(bench.dataFiles())
        .filteredOn(before::contains)
        .singleElement()
        .asString()
        .contains("published_day=2026-03-02");
    assertThat(bench.table().snapshots()).hasSize(2);
  }

  @Test
  void runThatChangesNothingAddsNoSnapshotButIsLogged() {
    RunRecord first = bench.poll(item("a", "One", 1), item("b", "Two", 2));
    RunRecord reordered = bench.poll(item("b", "Two", 2), item("a", "One", 1));
    RunRecord same = bench.poll(item("b", "Two", 2), item("a", "One", 1));

    assertThat(reordered.unchanged()).isEqualTo(2);
    assertThat(same.feeds().get(0).status()).isEqualTo(PollResult.Status.NOT_MODIFIED);
    assertThat(bench.table().snapshots()).hasSize(1);
    assertThat(bench.runs())
        .extracting(RunRecord::runId, RunRecord::snapshotIdAfter)
        .containsExactly(
            tuple(first.runId(), first.snapshotIdAfter()),
            tuple(reordered.runId(), first.snapshotIdAfter()),
            tuple(same.runId(), first.snapshotIdAfter()));
  }

  @Test
  void newFieldIsAColumnWhoseSchemaIdsAreInTheLogAndTheSnapshot() {
    bench.poll(item("a", "One", 1));
    RunRecord run =
        bench.poll(item("a", "One", 1), item("b", "Two", 2, "<tide>high</tide><tide>low</tide>"));

    assertThat(bench.show("id", "tide", "_extra", "_revision"))
        .containsExactly("a|null|null|1", "b|high|{tide=[high, low]}|1");
    RunRecord logged = bench.runs().get(1);
    assertThat(logged.schemaChanges())
        .containsExactly(
            new SchemaChange(1, SchemaChange.Kind.ADDED, "tide", "string", null, "harbour"));
    Table table = bench.table();
    assertThat(table.schemas().get(logged.schemaIdBefore()).findField("tide")).isNull();
    assertThat(table.schemas().get(logged.schemaIdAfter()).findField("tide")).isNotNull();
    assertThat(CommitSummary.of(table.currentSnapshot()))
        .contains(new CommitSummary(run.runId(), engine().name(), 0, 1, 1, 0, 0));
  }

  @Test
  void badFeedIsNamedAndTheOthersCommit() {
    RunRecord run =
        bench.ingest(
            bench.feed("good", "good.xml", Rss.feed(item("a", "One", 1))),
            bench.feed(
                "cut", "cut.xml", "<rss><channel><item><lost>x</lost></item><item><title>Tw"),
            Feed.from(folder.resolve("gone.xml").toString()).name("gone"));

    assertThat(run.status()).isEqualTo(RunRecord.Status.PARTIAL);
    assertThat(bench.runs().get(0).feeds())
        .filteredOn(feed -> feed.error() != null)
        .extracting(RunRecord.FeedOutcome::name)
        .containsExactly("cut", "gone");
    assertThat(bench.show("feed", "id")).containsExactly("good|a");
    assertThat(bench.table().schema().findField("lost")).isNull();
  }

  @Test
  void dryRunCountsAndLeavesNothingBehind() {
    Feed.Builder feed =
        bench.feed("harbour", "harbour.xml", Rss.feed(item("a", "One", 1, "<tide>low</tide>")));
    RunRecord onNothing = bench.prepare(feed).dryRun().run();

    assertThat(onNothing.inserted()).isEqualTo(1);
    assertThat(onNothing.schemaChanges()).extracting(SchemaChange::column).containsExactly("tide");
    assertThat(folder.resolve("warehouse")).doesNotExist();

    bench.poll(item("a", "One", 1));
    RunRecord onRows =
        bench
            .prepare(
                bench.feed(
                    "harbour", "harbour.xml", Rss.feed(item("a", "One", 1, "<tide>low</tide>"))))
            .dryRun()
            .run();

    assertThat(onRows.updated()).isEqualTo(1);
    assertThat(bench.show("_revision")).containsExactly("1");
    assertThat(bench.table().schemas()).hasSize(1);
    assertThat(bench.runs()).hasSize(1);
  }

  @Test
  void backfillWalksTheArchiveAndHidesNothingFromTheNextPoll() {
    try (Site site = new Site()) {
      String older = site.serve("/older", Rss.feed(item("b", "Two", 10), item("a", "One", 1)));
      String next =
          "<link xmlns=\"http://www.w3.org/2005/Atom\" rel=\"next\" href=\"" + older + "\"/>";
      Feed.Builder feed =
          Feed.from(
                  site.serve(
                      "/feed", Rss.feed(next, item("d", "Four", 25), item("c", "Three", 20))))
              .name("harbour");
      Window window =
          new Window(Instant.parse("2026-03-05T00:00:00Z"), Instant.parse("2026-03-25T09:00:00Z"));

      assertThat(bench.prepare(feed).window(window).run().filtered()).isEqualTo(2);
      assertThat(bench.show("id")).containsExactly("b", "c");

      bench.ingest(feed);
      assertThat(bench.show("id", "_revision")).containsExactly("b|1", "c|1", "d|1");
    }
  }

  @Test
  void slowRunCannotUndoALaterOne() {
    bench.poll(item("a", "Corrected", 1));
    Clock anHourAgo = Clock.offset(Clock.systemUTC(), Duration.ofHours(-1));

    bench
        .prepare(bench.feed("harbour", "slow.xml", Rss.feed(item("a", "Mistaken", 1))))
        .clock(anHourAgo)
        .run();

    assertThat(bench.show("title")).containsExactly("Corrected");
  }

  @Test
  void updatedAloneIsNoEditAndOneInTheFutureBlocksNoCorrection() {
    String atom =
        "<feed xmlns=\"http://www.w3.org/2005/Atom\"><entry><id>a</id><title>%s</title><updated>%s</updated></entry></feed>";
    bench.ingest(bench.feed("harbour", "feed.xml", atom.formatted("Typo", "2999-01-01T00:00:00Z")));
    bench.ingest(
        bench.feed("harbour", "feed.xml", atom.formatted("Fixed", "2026-03-02T00:00:00Z")));
    bench.ingest(
        bench.feed("harbour", "feed.xml", atom.formatted("Fixed", "2026-03-09T00:00:00Z")));

    assertThat(bench.show("title", "published", "_revision"))
        .containsExactly("Fixed|2026-03-02T00:00Z|2");
  }

  @Test
  void postKeepsItsRowThroughNewGuidsAndLaterEdits() {
    String post =
        "<item><guid isPermaLink=\"false\">%s</guid><title>%s</title><link>https://harbour.example/a</link><pubDate>2026-03-02</pubDate><description>%s</description></item>";
    bench.poll(post.formatted("build-1", "One", "Text"));
    bench.poll(post.formatted("build-2", "One", "Longer text"));
    bench.poll(post.formatted("build-2", "Retitled", "Longer text"));

    assertThat(bench.show("id", "guid", "title", "_revision"))
        .containsExactly("build-1|build-2|Retitled|3");
  }

  @Test
  void editUnderASharedGuidChangesOnlyItsOwnPost() {
    String post =
        "<item><guid isPermaLink=\"false\">same</guid><title>%s</title><link>https://harbour.example/%s</link></item>";
    bench.poll(post.formatted("One", "a"), post.formatted("Two", "b"));
    bench.poll(post.formatted("Three", "c"), post.formatted("Two, edited", "b"));
    bench.poll(post.formatted("Four", "d"));

    assertThat(bench.show("title", "_revision"))
        .containsExactly("Four|1", "One|1", "Three|1", "Two, edited|2");
    assertThat(bench.show("id")).doesNotHaveDuplicates();
  }

  @Test
  void ignoredDateIsRefreshedOnlyAlongWithAnEdit() {
    Function<String, Feed.Builder> export =
        rows ->
            bench
                .feed("stock", "stock.csv", "id,item,exported\n" + rows)
                .published("exported")
                .ignoreChanges(List.of("exported"));
    bench.ingest(export.apply("1,rope,2026-03-01\n2,tar,2026-03-01\n"));
    bench.ingest(export.apply("1,rope,2026-03-02\n2,pitch,2026-03-02\n"));

    assertThat(bench.show("item", "published", "_revision"))
        .containsExactly("pitch|2026-03-02T00:00Z|2", "rope|2026-03-01T00:00Z|1");
  }

  @Test
  void undatedNoticesWithOneLinkAndTitleAreBothKept() {
    String notice =
        "<item><title>Notice</title><link>https://harbour.example/</link><description>%s</description></item>";
    bench.poll(notice.formatted("Fog"), notice.formatted("Ice"));
    bench.poll(notice.formatted("Gale"), notice.formatted("Ice"), notice.formatted("Fog"));

    assertThat(bench.show("summary", "_revision")).containsExactly("Fog|1", "Gale|1", "Ice|1");
  }

  @Test
  void noFieldOverwritesTheKeyOrAnotherField() {
    bench.ingest(
        bench.feed(
            "api",
            "api.jsonl",
            "{\"id\": 1, \"feed\": \"x\", \"_revision\": 9, \"a\": {\"b\": 1}, \"a_b\": 2, \"x`; DROP TABLE t; --\": 3}\n"));

    assertThat(
            bench.show(
                "feed",
                "id",
                "_revision",
                "source_feed",
                "revision",
                "a_b",
                "a_b_2",
                "x_drop_table_t"))
        .containsExactly("api|1|1|x|9|1|2|3");
  }

  @Test
  void fieldsPastTheCapGoToExtra() {
    String fields =
        IntStream.range(0, Limits.COLUMNS_PER_FEED + 1)
            .mapToObj(i -> "<f%d>v</f%d>".formatted(i, i))
            .collect(Collectors.joining());
    bench.poll(item("a", "One", 1, fields));

    assertThat(bench.show("f0", "_extra")).containsExactly("v|{f300=[v]}");
  }

  @Test
  void podcastWithoutLinksIsKnownByItsEnclosure() {
    for (String guid : List.of("old", "new")) {
      bench.poll(
          "<item><guid>"
              + guid
              + "</guid><title>Tides</title><pubDate>2026-03-02</pubDate><enclosure url='https://a.example/1.mp3'/></item>");
    }
    assertThat(bench.show("id", "_revision")).containsExactly("old|1");
  }

  @Test
  void linkWithAFreshTokenIsTheSamePostIfAllElseIs() {
    for (String version : List.of("a81f High", "77c2 High", "90e1 Low")) {
      bench.poll(
          "<item><title>Tides</title><pubDate>2026-03-02</pubDate><link>https://a.example/t?v=%s</link><description>%s</description></item>"
              .formatted((Object[]) version.split(" ", -1)));
    }
    assertThat(bench.show("summary", "_revision")).containsExactly("High|1", "Low|1");
  }

  @Test
  void folderAppliesItsFilesInOrderAndReloadingItChangesNothing() {
    bench.write(
        "drop/2026-06-01.csv",
        "id,item,state,date\n1,rope,open,2026-06-01\n2,tar,open,2026-06-02\n2,pitch,open,2026-06-02\n");
    Feed.Builder drop =
        Feed.from(folder.resolve("drop").toString()).name("stock").published("date");
    bench.ingest(drop);
    bench.write("drop/2026-06-02.csv", "id,state\n1,sold\n2,open\n");

    assertThat(bench.ingest(drop).updated()).isEqualTo(1);
    IngestTables tables = bench.tables();
    tables.catalog().dropTable(tables.named("_feeds"));
    assertThat(bench.prepare(drop).reload().run().counts()).isEqualTo(new Counts(0, 0, 0, 3, 1, 1));
    assertThat(bench.show("id", "item", "state", "published", "_revision"))
        .containsExactly("1|rope|sold|2026-06-01T00:00Z|2", "2|pitch|open|2026-06-02T00:00Z|1");
  }

  @Test
  void contractWidensATypeOrNamesTheWayToANewColumn() {
    String contract = "version: %d\nfields:\n  berths: {type: %s}\n";
    Feed.Builder feed = bench.feed("ports", "ports.csv", "id,berths\n1,12\n");
    bench.ingest(feed.contract(bench.contract(contract.formatted(1, "int"))));

    RunRecord wider = bench.ingest(feed.contract(bench.contract(contract.formatted(2, "long"))));
    assertThat(wider.schemaChanges())
        .containsExactly(
            new SchemaChange(2, SchemaChange.Kind.RETYPED, "berths", "long", "int", "ports"));
    assertThat(wider.feeds().get(0).contractVersion()).isEqualTo(2);

    RunRecord refused =
        bench.ingest(feed.contract(bench.contract(contract.formatted(3, "string"))));
    assertThat(refused.feeds().get(0).error()).contains("berths", "long", "column:");

    bench.ingest(
        feed.contract(bench.contract(contract.formatted(4, "string, column: berths_text"))),
        bench.feed("other", "other.csv", "id,berths\n1,many\n"));
    assertThat(bench.show("feed", "berths", "berths_text", "_extra"))
        .containsExactly("other|null|null|{berths=[many]}", "ports|12|12|null");
  }

  @Test
  void rejectedEntryIsSetAsideOnce() {
    Contract contract =
        bench.contract("version: 1\nbad_entries: reject\nfields:\n  berths: {type: int}\n");
    RunRecord first =
        bench.ingest(
            bench.feed("ports", "ports.csv", "id,berths\n1,12\n2,many\n").contract(contract));
    RunRecord second =
        bench.ingest(
            bench.feed("ports", "ports.csv", "id,berths\n2,many\n1,13\n").contract(contract));

    assertThat(List.of(first.rejected(), second.rejected())).containsExactly(1L, 1L);
    assertThat(bench.show("id", "berths")).containsExactly("1|13");
    assertThat(Workbench.rows(IcebergGenerics.read(bench.tables().find("_rejects").orElseThrow())))
        .singleElement()
        .satisfies(
            row -> {
              assertThat(row.getField("raw")).asString().contains("many");
              assertThat(row.getField("reason")).asString().contains("berths", "int");
            });
  }

  @Test
  void columnsThatOthersAddOrRenameKeepTheirValues() {
    bench.poll(item("a", "One", 1, "<tide>low</tide>"));
    bench
        .table()
        .updateSchema()
        .addColumn("score", Types.IntegerType.get())
        .renameColumn("tide", "water")
        .renameColumn("title", "headline")
        .commit();
    OtherWriter.update(bench.table(), row -> row.setField("score", 7));

    bench.poll(item("a", "Edited", 3, "<tide>high</tide><score>ten</score>"));

    assertThat(bench.show("headline", "water", "score", "score_2"))
        .containsExactly("Edited|high|7|ten");
  }

  @Test
  void fieldIsAddedRenamedAndEmptiedAndTimeTravelShowsEachState() {
    RunRecord plain = bench.ingest(claims("id,state", "open"));
    RunRecord added = bench.ingest(claims("id,state,customer_id", "open,u%d"));
    RunRecord renamed = bench.ingest(claims("id,state,cust_id", "open,v%d"));
    RunRecord emptied = bench.ingest(claims("id,state,cust_id", "open,"));

    assertThat(bench.runs())
        .extracting(run -> run.drift().stream().map(Drift::kind).toList())
        .containsExactly(
            List.of(),
            List.of(Drift.Kind.APPEARED),
            List.of(Drift.Kind.RENAMED),
            List.of(Drift.Kind.EMPTIED));
    assertThat(bench.runs())
        .extracting(run -> run.schemaIdBefore() + ">" + run.schemaIdAfter())
        .containsExactly("0>1", "1>2", "2>3", "3>3");
    assertThat(asOf(plain)).isEqualTo("{state=open}");
    assertThat(asOf(added)).isEqualTo("{state=open, customer_id=u0}");
    assertThat(asOf(renamed)).isEqualTo("{state=open, customer_id=u0, cust_id=v0}");
    assertThat(asOf(emptied)).isEqualTo("{state=open, customer_id=u0, cust_id=null}");
  }

  private Feed.Builder claims(String header, String cells) {
    String rows =
        IntStream.range(0, 50)
            .mapToObj(i -> i + "," + cells.replace("%d", String.valueOf(i)) + "\n")
            .collect(Collectors.joining());
    return bench.feed("claims", "claims.csv", header + "\n" + rows);
  }

  /** The first claim's own columns, as the run left them. */
  private String asOf(RunRecord run) {
    Table table = bench.table();
    Schema schema = table.schemas().get(run.schemaIdAfter());
    Record row =
        Workbench.rows(
                IcebergGenerics.read(table)
                    .useSnapshot(run.snapshotIdAfter())
                    .where(Expressions.equal("id", "0")))
            .get(0);
    Map<String, Object> values = new LinkedHashMap<>();
    schema.columns().stream()
        .dropWhile(column -> !column.name().equals("state"))
        .forEach(column -> values.put(column.name(), row.getField(column.name())));
    return values.toString();
  }

  @Test
  void tableOfThatNameThatIsSomeoneElsesIsRefusedAndUntouched() {
    Table other =
        bench
            .tables()
            .create(
                "",
                new Schema(Types.NestedField.required(1, "n", Types.IntegerType.get())),
                table -> table);

    RunRecord run =
        bench.prepare(bench.feed("harbour", "harbour.xml", Rss.feed(item("a", "One", 1)))).run();

    assertThat(run.status()).isEqualTo(RunRecord.Status.FAILED);
    assertThat(run.error()).contains("ingest.feed_entries", "no column feed", "--table");
    other.refresh();
    assertThat(other.schemas()).hasSize(1);
    assertThat(other.snapshots()).isEmpty();
    assertThat(bench.tables().find("_runs")).isEmpty();
  }
}
