package io.feedberg.run;

import static io.feedberg.testing.Rss.item;
import static org.assertj.core.api.Assertions.assertThat;

import io.feedberg.admin.FeedActivity;
import io.feedberg.config.CatalogSettings;
import io.feedberg.config.Feed;
import io.feedberg.config.Window;
import io.feedberg.merge.index.KeyIndex;
import io.feedberg.poll.PollResult;
import io.feedberg.storage.LocalFileIO;
import io.feedberg.table.IngestTables;
import io.feedberg.testing.OtherWriter;
import io.feedberg.testing.Rss;
import io.feedberg.testing.Workbench;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expressions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The feed's file never changes here, so any row that comes back was not hidden by its state. */
class OtherWritersTest {
  private static final String[] ITEMS = {
    item("a", "One", 1), item("b", "Two", 1), item("c", "Three", 2)
  };

  @TempDir Path folder;
  private Workbench bench;

  @BeforeEach
  void load() {
    bench = new Workbench(folder, LocalEngine::new);
    bench.poll(ITEMS[0], ITEMS[1]);
    bench.poll(ITEMS);
  }

  @AfterEach
  void close() {
    bench.close();
  }

  private RunRecord pollAgain() {
    return bench.ingest(Feed.from(folder.resolve("harbour.xml").toString()).name("harbour"));
  }

  @Test
  void rowDeletedWithADeleteFileComesBack() {
    OtherWriter.deleteWithDeleteFile(bench.table(), "a");

    assertThat(pollAgain().inserted()).isEqualTo(1);
    assertThat(bench.show("id")).containsExactly("a", "b", "c");
    assertThat(pollAgain().feeds().get(0).status()).isEqualTo(PollResult.Status.NOT_MODIFIED);
  }

  @Test
  void rewritingAFileDoesNotReviveItsDeletedRows() {
    OtherWriter.deleteWithDeleteFile(bench.table(), "a");

    bench.poll(item("b", "Edited", 1));

    assertThat(bench.show("title")).containsExactly("Edited", "Three");
  }

  @Test
  void feedsAreCountedRightWhetherOrNotTheIndexIsCurrent() {
    Set<String> known = Set.of("harbour");
    LocalDate today = LocalDate.of(2026, 3, 15);
    assertThat(KeyIndex.rowsByFeed(bench.table(), known)).containsExactly(Map.entry("harbour", 3L));
    FeedActivity indexed = FeedActivity.of(bench.table(), known, today).get("harbour");
    assertThat(indexed.entries()).isEqualTo(3);
    assertThat(indexed.recent()).startsWith(1L, 0L);

    OtherWriter.deleteWithDeleteFile(bench.table(), "a");
    assertThat(FeedActivity.of(bench.table(), known, today).get("harbour").entries()).isEqualTo(2);

    bench.poll(item("b", "Moved", 9), item("d", "Four", 4), item("e", "Five", 4));
    assertThat(KeyIndex.rowsByFeed(bench.table(), known)).containsExactly(Map.entry("harbour", 4L));
  }

  @Test
  void rolledBackEntriesComeBack() {
    Table table = bench.table();
    table.manageSnapshots().rollbackTo(table.currentSnapshot().parentId()).commit();

    assertThat(pollAgain().inserted()).isEqualTo(1);
    assertThat(bench.show("id")).containsExactly("a", "b", "c");
  }

  @Test
  void droppedTableIsFilledAgain() {
    IngestTables tables = bench.tables();
    tables.catalog().dropTable(tables.name());

    assertThat(pollAgain().inserted()).isEqualTo(3);
  }

  @Test
  void entryIsFoundUnderAChangedPartitionSpec() {
    bench
        .table()
        .updateSpec()
        .removeField("published_day")
        .addField(Expressions.bucket("id", 2))
        .commit();
    bench.poll(item("a", "Edited", 9), item("d", "Four", 1));
    bench.table().updateSpec().removeField(Expressions.bucket("id", 2)).commit();
    bench.poll(item("a", "Again", 9), item("d", "Four", 1), item("c", "Moved", 3));

    assertThat(bench.show("id", "title")).containsExactly("a|Again", "b|Two", "c|Moved", "d|Four");
  }

  @Test
  void rewrittenRowsShareTheirPartitionByText() {
    bench.table().updateSpec().removeField("published_day").addField("feed").commit();
    bench.poll(item("d", "Four", 5), item("e", "Five", 5));
    int files = bench.dataFiles().size();

    bench.poll(item("d", "Edited", 5), item("e", "Five", 5));

    assertThat(bench.dataFiles()).hasSize(files);
    assertThat(bench.show("id", "title")).contains("d|Edited", "e|Five");
  }

  @Test
  void rowThatSomeoneMovedIsStillFoundAfterItsHistoryExpired() {
    OtherWriter.update(bench.table(), row -> row.setField("published", null));
    bench.table().expireSnapshots().expireOlderThan(Long.MAX_VALUE).commit();

    bench.poll(item("a", "Edited", 1), ITEMS[1]);

    assertThat(bench.show("id", "title")).containsExactly("a|Edited", "b|Two", "c|Three");
  }

  @Test
  void lostOrDamagedIndexIsRebuilt() throws IOException {
    Path index = LocalFileIO.path(KeyIndex.locations(bench.table()).get(0));
    byte[] bytes = Files.readAllBytes(index);
    bytes[10] ^= 1;
    Files.write(index, bytes);
    assertThat(bench.poll(ITEMS[1], ITEMS[0], ITEMS[2]).unchanged()).isEqualTo(3);

    Files.delete(LocalFileIO.path(KeyIndex.locations(bench.table()).get(0)));
    assertThat(bench.poll(ITEMS).unchanged()).isEqualTo(3);
    assertThat(bench.table().snapshots()).hasSize(2);
  }

  @Test
  void copiedOrMovedWarehouseIsRefusedAndTheOriginalLeftAlone() throws IOException {
    bench.close();
    Path copy = Files.createDirectory(folder.resolve("copy"));
    Files.copy(folder.resolve("warehouse/catalog.db"), copy.resolve("catalog.db"));
    Ingest intoCopy =
        Ingest.into(CatalogSettings.embedded(copy.toString()))
            .feeds(
                List.of(bench.feed("harbour", "new.xml", Rss.feed(item("z", "New", 1))).build()));

    assertThat(intoCopy.run().error())
        .contains("moved or copied", folder.resolve("warehouse").toString());
    assertThat(bench.runs()).hasSize(2);

    bench.close();
    Files.move(folder.resolve("warehouse"), folder.resolve("elsewhere"));
    assertThat(intoCopy.run().error()).contains("moved or copied");
    assertThat(folder.resolve("warehouse")).doesNotExist();
  }

  @Test
  void editThatTheFeedTakesBackIsUndoneThoughItsRunSavedNoState() {
    Table feeds = bench.tables().find("_feeds").orElseThrow();
    long snapshot = feeds.currentSnapshot().snapshotId();
    String reckoned = feeds.properties().get("feedberg.reckoned-through");
    bench.poll(item("a", "Mistaken", 1));
    feeds.refresh();
    feeds.manageSnapshots().rollbackTo(snapshot).commit();
    feeds.updateProperties().set("feedberg.reckoned-through", reckoned).commit();

    assertThat(bench.poll(ITEMS).updated()).isEqualTo(1);
    assertThat(pollAgain().feeds().get(0).status()).isEqualTo(PollResult.Status.NOT_MODIFIED);
  }

  @Test
  void editFromABackfillThatTheFeedTakesBackIsUndone() {
    bench
        .prepare(bench.feed("harbour", "harbour.xml", Rss.feed(item("a", "Mistaken", 1))))
        .window(new Window(Instant.EPOCH, null))
        .run();

    assertThat(bench.poll(ITEMS).updated()).isEqualTo(1);
    assertThat(pollAgain().feeds().get(0).status()).isEqualTo(PollResult.Status.NOT_MODIFIED);
  }

  @Test
  void runThatDiedAfterItsCommitIsLoggedByTheNext() {
    Table log = bench.tables().find("_runs").orElseThrow();
    long snapshot = log.currentSnapshot().snapshotId();
    Map<String, String> properties = Map.copyOf(log.properties());
    RunRecord dead = bench.poll(item("d", "Four", 4, "<tide>low</tide>"));
    log.refresh();
    log.manageSnapshots().rollbackTo(snapshot).commit();
    log.updateProperties()
        .set("feedberg.logged-through", properties.get("feedberg.logged-through"))
        .commit();

    pollAgain();

    assertThat(bench.runs())
        .filteredOn(run -> run.runId().equals(dead.runId()))
        .singleElement()
        .satisfies(
            run -> {
              assertThat(run.status()).isEqualTo(RunRecord.Status.RECOVERED);
              assertThat(run.inserted()).isEqualTo(1);
              assertThat(run.schemaChanges()).isEqualTo(dead.schemaChanges());
              assertThat(run.snapshotIdAfter()).isEqualTo(dead.snapshotIdAfter());
            });
  }
}
