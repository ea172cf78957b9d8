package io.feedberg.cli;

import static io.feedberg.testing.Rss.item;
import static org.assertj.core.api.Assertions.assertThat;

import io.feedberg.testing.Rss;
import io.feedberg.testing.Site;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The shell runs each command a minute after the last. */
class EveryTest {
  private static final String POST = Rss.feed(item("a", "One", 1));

  @TempDir Path folder;
  private final Site site = new Site();
  private Shell shell;

  @AfterEach
  void stop() {
    site.close();
  }

  private void configure(String every, Site.Reply reply) {
    shell = new Shell(folder);
    shell.variables.put("FEEDBERG_CONFIG", folder.resolve("feeds.yaml").toString());
    shell.write(
        "feeds.yaml",
        "feeds: [{name: blog, source: '%s', every: %s}]"
            .formatted(site.serve("/feed", reply), every));
  }

  private List<String> statuses(int runs) {
    return IntStream.range(0, runs)
        .mapToObj(run -> shell.ok("ingest --json").json().at("/feeds/0/status").asText())
        .toList();
  }

  @Test
  void feedIsPolledOnlyWhenItIsDue() {
    configure("2m", Site.Reply.ok(POST));

    assertThat(statuses(5))
        .containsExactly("ok", "not_due", "not_modified", "not_due", "not_modified");
    assertThat(site.requests()).hasSize(3);
  }

  @ParameterizedTest
  @ValueSource(strings = {"--name blog", "--reload", "--force", "--since 2020-01-01"})
  void askingByHandDoesNotWait(String flags) {
    configure("1d", Site.Reply.ok(POST));
    shell.ok("ingest");
    shell.ok("ingest " + flags);

    assertThat(site.requests().size()).isGreaterThan(1);
  }

  @Test
  void fileThatHasToWaitKeepsItsFeedDue() throws IOException {
    shell = new Shell(folder);
    shell.write("feeds.yaml", "feeds: [{name: stock, source: a.csv, settle: 90s, every: 1d}]");
    shell.variables.put("FEEDBERG_CONFIG", folder.resolve("feeds.yaml").toString());
    shell.write("a.csv", "id,price\n1,2\n");
    Files.setLastModifiedTime(
        folder.resolve("a.csv"), FileTime.from(Instant.parse("2026-04-01T12:00:00Z")));

    assertThat(statuses(3)).containsExactly("not_modified", "ok", "not_due");
  }

  @Test
  void failureDoesNotCostTheFeedItsTurn() {
    configure("1d", Site.Reply.status(404));
    assertThat(shell.run("ingest").status()).isEqualTo(1);
    site.serve("/feed", POST);

    assertThat(statuses(2)).containsExactly("ok", "not_due");
  }

  @ParameterizedTest
  @CsvSource({"'', no-cache, 5", "<ttl>7</ttl>, no-cache, 7", "'', 'public, max-age=360', 6"})
  void autoHeedsWhatThePublisherAsks(String ttl, String cacheControl, int minutes) {
    String feed =
        "<rss><channel>" + ttl + "<item><guid>a</guid><title>A</title></item></channel></rss>";
    configure("auto", Site.Reply.ok(feed).with("Cache-Control", cacheControl));

    assertThat(statuses(minutes + 1).indexOf("not_modified")).isEqualTo(minutes);
  }
}
