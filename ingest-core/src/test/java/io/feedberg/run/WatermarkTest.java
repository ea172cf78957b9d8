package io.feedberg.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.feedberg.config.ApiSettings;
import io.feedberg.config.Feed;
import io.feedberg.config.Window;
import io.feedberg.testing.Site;
import io.feedberg.testing.Site.Reply;
import io.feedberg.testing.Workbench;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WatermarkTest {
  @AutoClose private final Site site = new Site();
  @AutoClose private Workbench bench;
  private Feed.Builder feed;

  @BeforeEach
  void loadTheFirstDay(@TempDir Path folder) {
    bench = new Workbench(folder, LocalEngine::new);
    feed =
        Feed.from(site.url("/api"))
            .name("orders")
            .items("data")
            .next("next")
            .api(
                ApiSettings.DEFAULT.withIncremental(
                    new ApiSettings.Incremental("day", "since", Duration.ZERO, null)));
    serve(1, "");
    bench.ingest(feed);
  }

  private static Reply page(int day, String next) {
    return Reply.ok(
        "{\"data\":[{\"id\":%1$d,\"day\":\"2026-01-0%1$d\"}],\"next\":\"%2$s\"}"
            .formatted(day, next));
  }

  private void serve(int day, String next) {
    site.serve("/api", page(day, next));
  }

  private void assertNextRunAsksFor(String target) {
    serve(9, "");
    bench.ingest(feed);
    assertThat(site.lastRequest().target()).isEqualTo(target);
  }

  @Test
  void itOutlivesARunThatDiesAfterItsCommit() {
    serve(2, "");
    bench.dyingAfterItsCommit(() -> bench.ingest(feed));

    assertNextRunAsksFor("/api?since=2026-01-02");
  }

  @Test
  void rollbackTakesItBack() {
    long first = bench.table().currentSnapshot().snapshotId();
    serve(2, "");
    bench.ingest(feed);
    bench.table().manageSnapshots().rollbackTo(first).commit();

    assertNextRunAsksFor("/api?since=2026-01-01");
  }

  @Test
  void readThatARollbackOvertakesDoesNotMoveIt() {
    long first = bench.table().currentSnapshot().snapshotId();
    serve(2, "");
    bench.ingest(feed);
    site.serve(
        "/api",
        request -> {
          bench.table().manageSnapshots().rollbackTo(first).commit();
          return page(3, "");
        });
    bench.ingest(feed);

    assertNextRunAsksFor("/api?since=2026-01-01");
  }

  @Test
  void pageThatFailsLeavesIt() {
    serve(2, "/gone");

    assertThat(bench.ingest(feed).feeds().get(0).error()).contains("page 2");
    assertThat(bench.show("id")).containsExactly("1", "2");
    assertNextRunAsksFor("/api?since=2026-01-01");
  }

  @Test
  void sinceSetsTheParameterAndLeavesIt() {
    serve(5, "");
    bench.prepare(feed).window(new Window(Instant.parse("2026-01-04T00:00:00Z"), null)).run();

    assertThat(site.lastRequest().target()).isEqualTo("/api?since=2026-01-04");
    assertNextRunAsksFor("/api?since=2026-01-01");
  }

  @Test
  void emptyAnswerLeavesItAndPassesAContractsMinimum() {
    bench.ingest(feed.contract(bench.contract("min_entries: 1")));
    assertThat(site.lastRequest().target()).as("under a changed setting").isEqualTo("/api");
    site.serve("/api", "{\"data\":[]}");

    assertThat(bench.ingest(feed).feeds().get(0).error()).isNull();
    assertNextRunAsksFor("/api?since=2026-01-01");
  }

  @Test
  void reloadReadsFromTheStart() {
    serve(2, "");
    bench.prepare(feed).reload().run();

    assertThat(site.lastRequest().target()).isEqualTo("/api");
    assertNextRunAsksFor("/api?since=2026-01-02");
  }
}
