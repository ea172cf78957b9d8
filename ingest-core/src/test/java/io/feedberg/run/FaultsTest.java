package io.feedberg.run;

import static io.feedberg.testing.Rss.item;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.feedberg.config.CatalogSettings;
import io.feedberg.config.Feed;
import io.feedberg.poll.PollResult;
import io.feedberg.state.StoredState;
import io.feedberg.table.CommitSummary;
import io.feedberg.table.IngestTables;
import io.feedberg.testing.RestCatalog;
import io.feedberg.testing.Rss;
import io.feedberg.testing.Site;
import io.feedberg.testing.Site.Reply;
import io.feedberg.testing.Workbench;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What goes wrong in the middle of a run. A feed's server sets each fault off as it is asked. */
class FaultsTest {
  private static final String FEED = Rss.feed(item("a", "One", 1));

  @TempDir Path folder;
  private final Site site = new Site();
  private RestCatalog catalog;
  private Workbench bench;

  @BeforeEach
  void start() {
    catalog = RestCatalog.onDisk(folder);
    bench = new Workbench(folder, catalog.settings(), LocalEngine::new);
  }

  @AfterEach
  void stop() {
    bench.close();
    catalog.close();
    site.close();
  }

  private Feed.Builder feedThatSetsOff(Runnable fault) {
    return Feed.from(
        site.serve(
            "/feed",
            request -> {
              fault.run();
              return Reply.ok(FEED);
            }));
  }

  @Test
  void runLogsInAgainWhenItsTokenExpires() {
    catalog.requireClientCredentials("cron", "hush-hush-hush");
    bench = new Workbench(folder, catalog.settings(), LocalEngine::new);

    RunRecord run = bench.ingest(feedThatSetsOff(catalog::expireTokens));

    assertThat(run.inserted()).isEqualTo(1);
    assertThat(catalog.tokensIssued()).isEqualTo(2);
    assertThat(bench.runs()).extracting(RunRecord::status).containsExactly(RunRecord.Status.OK);
  }

  @Test
  void fixedTokenThatExpiresFailsTheRunAndLosesNothing() {
    catalog.requireToken("the-first-token");
    bench = new Workbench(folder, catalog.settings(), LocalEngine::new);

    assertThat(bench.prepare(feedThatSetsOff(catalog::expireTokens)).run().error())
        .contains(catalog.uri(), "valid token");

    catalog.requireToken("the-first-token");
    assertThat(bench.ingest(feedThatSetsOff(() -> {})).inserted()).isEqualTo(1);
  }

  @Test
  void catalogThatFallsSilentIsAskedOnlyTwice() {
    site.serve("/v1/config", "{\"defaults\": {}, \"overrides\": {}}");
    site.serve("/v1/namespaces/ingest/tables/feed_entries", FaultsTest::never);
    Map<String, String> impatient = Map.of("rest.client.socket-timeout-ms", "500");

    try (IngestTables tables =
        IngestTables.open(
            new CatalogSettings(site.url(""), null, impatient, CatalogSettings.DEFAULT_TABLE))) {
      for (int attempt = 0; attempt < 4; attempt++) {
        assertThatThrownBy(tables::findEntries)
            .hasMessageContainingAll(site.url(""), "does not answer");
      }
    }
    assertThat(site.targets()).filteredOn(target -> target.contains("feed_entries")).hasSize(2);
  }

  private static Reply never(Site.Request request) throws InterruptedException {
    new CountDownLatch(1).await();
    throw new IllegalStateException(request.target() + " was answered");
  }

  @Test
  void stopInTheMiddleOfARequestDefersTheFeedAndIsRecorded() {
    Ingest ingest = bench.prepare(Feed.from(site.url("/feed")));
    site.serve(
        "/feed",
        request -> {
          ingest.stop();
          return never(request);
        });

    assertThat(ingest.run().feeds())
        .extracting(RunRecord.FeedOutcome::status)
        .containsExactly(PollResult.Status.DEFERRED);
    assertThat(bench.runs())
        .extracting(RunRecord::status)
        .containsExactly(RunRecord.Status.INTERRUPTED);
  }

  @Test
  void runThatNeverLearntOfItsCommitIsStillLoggedWithIt() {
    Engine forgetful =
        new Engine() {
          @Override
          public String name() {
            return "local";
          }

          @Override
          public Batches read(RunRequest request, StoredState state) {
            var append = ((RunTables) state).entries().newAppend();
            new CommitSummary(request.runId(), name(), 0, 0, 5, 0, 0)
                .toProperties()
                .forEach(append::set);
            append.commit();
            throw new IllegalStateException("the answer was lost");
          }
        };

    bench.prepare(bench.feed("harbour", "feed.xml", FEED)).engine(forgetful).run();

    assertThat(bench.runs()).extracting(RunRecord::inserted).containsExactly(5L);
  }
}
