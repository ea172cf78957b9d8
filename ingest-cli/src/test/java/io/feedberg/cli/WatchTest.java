package io.feedberg.cli;

import static io.feedberg.testing.Rss.item;
import static org.assertj.core.api.Assertions.assertThat;

import io.feedberg.cli.output.Terminal;
import io.feedberg.storage.Background;
import io.feedberg.testing.RestCatalog;
import io.feedberg.testing.Rss;
import io.feedberg.testing.Site;
import java.io.IOException;
import java.io.StringWriter;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class WatchTest {
  @TempDir Path folder;
  private final Site site = new Site();
  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();
  private final CompletableFuture<Runnable> stop = new CompletableFuture<>();
  private Shell shell;
  private CompletableFuture<Integer> watch;

  @BeforeEach
  void configure() {
    shell = new Shell(folder);
    shell.variables.put("FEEDBERG_CONFIG", folder.resolve("feeds.yaml").toString());
    site.serve("/a", Rss.feed(item("a", "One", 1)));
    shell.write("feeds.yaml", "feeds:\n" + feed("a", "50ms"));
  }

  @AfterEach
  void stopCleanly() {
    try (site) {
      stop.join().run();
      assertThat(watch.join()).as(err.toString()).isZero();
    }
  }

  private String feed(String name, String every) {
    return "- {name: %s, source: '%s', every: %s}\n".formatted(name, site.url("/" + name), every);
  }

  private void start() {
    Terminal terminal = new Terminal(out, err, Terminal.UNLIMITED, Terminal.UNLIMITED);
    Invocation invocation =
        new Invocation(
            List.of("watch", "--listen", "0"),
            shell.variables,
            terminal,
            Clock.systemUTC(),
            stop::complete);
    watch = Background.start("watch", () -> Main.run(invocation));
  }

  private void await(Callable<Boolean> condition) throws Exception {
    while (!condition.call()) {
      assertThat(watch).as(err.toString()).isNotDone();
      Thread.sleep(20);
    }
  }

  private void awaitPolls(int more) throws Exception {
    int wanted = Collections.frequency(site.targets(), "/a") + more;
    await(() -> Collections.frequency(site.targets(), "/a") >= wanted);
  }

  private HttpResponse<String> ask(String method, String path) throws Exception {
    String url = err.toString().replaceFirst("(?s).*?serving (\\S+)/\n.*", "$1");
    return HttpClient.newHttpClient()
        .send(
            HttpRequest.newBuilder(URI.create(url + path))
                .method(method, HttpRequest.BodyPublishers.noBody())
                .build(),
            HttpResponse.BodyHandlers.ofString());
  }

  private long files() throws IOException {
    try (Stream<Path> all = Files.walk(folder.resolve("warehouse"))) {
      return all.filter(file -> file.toString().endsWith(".metadata.json")).count();
    }
  }

  @Test
  void idleRunsCommitNothingAndSlowFeedsWaitTheirTurn() throws Exception {
    site.serve("/slow", Rss.feed(item("s", "Slow", 1)));
    site.serve("/broken", "no feed");
    shell.write(
        "feeds.yaml", "feeds:\n" + feed("a", "50ms") + feed("slow", "1h") + feed("broken", "50ms"));
    start();
    awaitPolls(3);
    long committed = files();
    awaitPolls(8);
    assertThat(files()).isEqualTo(committed);

    site.serve("/a", Rss.feed(item("b", "Two", 2)));
    awaitPolls(3);
    assertThat(shell.ok("runs --json").json()).hasSize(2);
    assertThat(shell.ok("entries --format jsonl").lines()).hasSize(3);
    assertThat(site.targets()).containsOnlyOnce("/slow");
  }

  @Test
  void brokenFeedsFileLeavesTheLastGoodOneAndAMendedOneIsTaken() throws Exception {
    start();
    awaitPolls(1);
    shell.write("feeds.yaml", "feeds: [{name: b, source: '${UNSET}'}]");
    await(
        () -> err.toString().contains("UNSET is not set; going on with the last good feeds file"));
    awaitPolls(2);
    assertThat(ask("GET", "/metrics").body()).containsPattern("feeds_file_broken.* 1.0");

    site.serve("/b", Rss.feed(item("b", "Two", 2)));
    shell.write("feeds.yaml", "feeds:\n" + feed("b", "1h"));
    await(() -> site.targets().contains("/b"));
  }

  @Test
  void catalogThatIsAwayIsWaitedFor() throws Exception {
    shell.write("warehouse", "no folder");
    start();
    await(() -> err.toString().contains("error: "));
    assertThat(ask("GET", "/healthz").statusCode()).isEqualTo(200);

    Files.delete(folder.resolve("warehouse"));
    await(() -> out.toString().contains("1 inserted"));
  }

  @Test
  void restCatalogMayGoAwayAndComeBack() throws Exception {
    try (RestCatalog catalog = RestCatalog.onDisk(folder.resolve("rest"))) {
      shell.variables.put("FEEDBERG_CATALOG", catalog.uri());
      shell.variables.put("TMPDIR", folder.toString());
      start();
      await(() -> out.toString().contains("1 inserted"));
      long commits = commits(catalog);
      awaitPolls(3);
      assertThat(commits(catalog)).isPositive().isEqualTo(commits);

      catalog.goAway();
      await(() -> err.toString().contains("error: "));
      site.serve("/a", Rss.feed(item("a", "One, edited", 1), item("b", "Two", 2)));
      assertThat(ask("GET", "/healthz").statusCode()).isEqualTo(200);

      catalog.comeBack();
      await(() -> out.toString().contains("1 updated"));
      assertThat(shell.ok("entries --format csv --columns title").lines())
          .containsExactly("title", "Two", "\"One, edited\"");
      assertThat(shell.ok("changes --format jsonl").lines()).hasSize(3);
      assertThat(ask("GET", "/").body()).contains("One, edited");
      stop.join().run();
      watch.join();
    }
  }

  private static long commits(RestCatalog catalog) {
    return catalog.requests().stream().filter(request -> request.startsWith("POST")).count();
  }

  @Test
  void listensOnLoopbackAndOnlyReads() throws Exception {
    start();
    awaitPolls(2);

    assertThat(err.toString()).contains("serving http://127.0.0.1:");
    assertThat(ask("GET", "/metrics").body())
        .contains("feedberg_entries_total{outcome=\"inserted\",table=\"ingest.feed_entries\"} 1.0")
        .contains("feedberg_last_success_timestamp_seconds");
    assertThat(ask("GET", "/").body()).contains("<svg", "ingest.feed_entries");
    assertThat(ask("POST", "/").statusCode()).isEqualTo(405);
    assertThat(ask("GET", "/feeds.yaml").statusCode()).isEqualTo(404);
  }
}
