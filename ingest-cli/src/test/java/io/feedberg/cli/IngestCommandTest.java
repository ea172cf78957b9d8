package io.feedberg.cli;

import static io.feedberg.testing.Rss.item;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import io.feedberg.testing.Rss;
import io.feedberg.testing.Site;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class IngestCommandTest {
  private static final String SUCCESS = "feedberg_last_success_timestamp_seconds";
  private static final String TABLE = "table=\"ingest.feed_entries\"} ";

  @TempDir Path folder;
  private Shell shell;

  @BeforeEach
  void start() {
    shell = new Shell(folder);
    shell.write("a.xml", Rss.feed(item("a", "One", 1), item("b", "Two", 2, "<tide>low</tide>")));
  }

  @Test
  void summarySaysWhatChangedAndWhere() {
    assertThat(shell.ok("ingest @/a.xml").out())
        .startsWith("2 inserted, 0 updated, 0 unchanged\n")
        .contains("0 → 1, +tide", "ingest.feed_entries in " + folder.resolve("warehouse"));
  }

  @Test
  void jsonIsOneObjectAlsoWhenAFeedFails() {
    Shell.Result result = shell.run("ingest --json @/a.xml @/gone.xml");

    assertThat(result.status()).isEqualTo(3);
    assertThat(result.out()).hasLineCount(1);
    assertThat(result.json().fieldNames())
        .toIterable()
        .contains(
            "run_id",
            "inserted",
            "updated",
            "unchanged",
            "rejected",
            "schema_id_before",
            "schema_id_after");
    assertThat(result.all("status")).containsExactly("partial", "ok", "failed");
    assertThat(result.json().at("/feeds/1/error").asText()).contains("no such file");
  }

  @Test
  void jsonLogsAreOneObjectALine() {
    assertThat(shell.run("ingest --log-format json @/a.xml @/gone.xml").err().lines())
        .map(line -> new Shell.Result(0, line, "").json().get("level").asText())
        .containsExactly("error", "info");
  }

  @Test
  void dryRunWritesNothing() {
    assertThat(shell.ok("ingest --dry-run @/a.xml --metrics-file @/run.prom").out())
        .startsWith("Dry run, nothing written: 2 inserted");
    assertThat(folder.toFile().list()).containsExactly("a.xml");
  }

  @ParameterizedTest
  @CsvSource({"0, false, 3", "1, false, 0", "49%, false, 3", "50%, false, 0", "100%, true, 3"})
  void maxFailedExcusesFeedsThatAreNotRequired(String most, boolean required, int status) {
    shell.write("feeds.yaml", "feeds: [a.xml, {source: gone.xml, required: " + required + "}]");

    assertThat(shell.run("ingest -c @/feeds.yaml --max-failed " + most).status()).isEqualTo(status);
  }

  @Test
  void nothingExcusesABrokenContractOrEveryFeedFailing() {
    shell.write("stock.csv", "id,price\n1,cheap\n");
    shell.write("terms.yaml", "version: 1\nfields: {price: {type: double}}");
    shell.write(
        "feeds.yaml", "feeds: [a.xml, {name: stock, source: stock.csv, contract: terms.yaml}]");

    assertThat(shell.run("ingest -c @/feeds.yaml --max-failed 9").status()).isEqualTo(3);
    assertThat(shell.run("ingest @/gone.xml --max-failed 9").status()).isEqualTo(1);
  }

  @Test
  void driftExitsFourWhenAskedAndIsStillCommitted() {
    String rows = IntStream.range(0, 50).mapToObj(id -> id + ",x\n").collect(Collectors.joining());
    shell.write("stock.csv", "id,colour\n" + rows);
    shell.ok("ingest --name stock @/stock.csv --fail-on-drift");
    shell.write("stock.csv", "id,colour\n" + rows.replace("x", ""));

    Shell.Result result = shell.run("ingest --name stock @/stock.csv --fail-on-drift");

    assertThat(result.status()).isEqualTo(4);
    assertThat(result.err()).contains("stock: drift: colour");
    assertThat(result.out()).contains("50 updated");
  }

  @ParameterizedTest
  @ValueSource(strings = {"cronjob.yaml", "backfill-job.yaml"})
  void kubernetesRetriesOnlyARunThatFailed(String manifest) {
    assertThat(Path.of("k8s", manifest))
        .content()
        .contains("values: " + List.of(Exit.USAGE, Exit.SOME_FEEDS_FAILED, Exit.DRIFT));
  }

  @Test
  void fileGivenByHandKeepsItsFeedsKey() {
    shell.write("feeds.yaml", "feeds: [a.xml, {name: stock, source: drops/, key: sku}]");
    shell.write("late.csv", "sku,item\nr-1,rope\n");

    shell.ok("ingest -c @/feeds.yaml --name stock @/late.csv");

    assertThat(shell.ok("entries --json").all("id")).containsExactly("r-1");
  }

  @Test
  void metricsFileKeepsTheLastSuccessThroughAFailedRun() throws IOException {
    Path file = folder.resolve("run.prom");
    shell.ok("ingest @/a.xml --metrics-file @/run.prom");
    List<String> good = Files.readAllLines(file);
    shell.run("ingest @/gone.xml --name gone --metrics-file @/run.prom");

    assertThat(good)
        .contains(
            "feedberg_run_entries{outcome=\"inserted\"," + TABLE + "2.0",
            "feedberg_run_columns_added{" + TABLE + "1.0");
    assertThat(Files.readAllLines(file))
        .contains(good.stream().filter(line -> line.startsWith(SUCCESS)).findAny().orElseThrow())
        .contains("feedberg_feed_failing{feed=\"gone\"," + TABLE + "1.0");
    assertThat(folder.toFile().list()).containsOnly("a.xml", "run.prom", "warehouse");
  }

  @Test
  void failedRunLeavesTheGatewaysLastSuccessAlone() throws IOException {
    List<String> pushes = new ArrayList<>();
    HttpServer gateway =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    gateway.createContext(
        "/metrics/job/feedberg/table/ingest.feed_entries",
        push -> {
          pushes.add(
              push.getRequestMethod()
                  + " "
                  + new String(push.getRequestBody().readAllBytes(), UTF_8));
          push.sendResponseHeaders(200, -1);
          push.close();
        });
    gateway.start();
    try (Site site = new Site()) {
      shell.variables.put(
          "FEEDBERG_PUSHGATEWAY", "http://127.0.0.1:" + gateway.getAddress().getPort() + "/");
      shell.ok("ingest @/a.xml");
      shell.run("ingest " + site.url("/gone?token=hush-hush"));
    } finally {
      gateway.stop(0);
    }

    assertThat(pushes.get(0)).startsWith("PUT ").contains(SUCCESS);
    assertThat(pushes.get(1))
        .startsWith("POST ")
        .contains("feedberg_feed_failing{")
        .doesNotContain(SUCCESS, "hush-hush");
  }

  @Test
  void metricsThatCannotBeDeliveredAreWarnings() {
    try (Site gateway = new Site()) {
      String url = gateway.url("").replace("//", "//cron:hush-hush@");

      assertThat(shell.ok("ingest @/a.xml --metrics-file @/no/run.prom --pushgateway " + url).err())
          .contains("warning: cannot write metrics", "warning: cannot push metrics", "was 404")
          .doesNotContain("hush-hush");
      assertThat(gateway.lastRequest().header("Authorization")).startsWith("Basic ");
      assertThat(shell.ok("runs last --json").out()).doesNotContain("hush-hush");
    }
  }
}
