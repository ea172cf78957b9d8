package io.feedberg.cli;

import static io.feedberg.testing.Rss.item;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import io.feedberg.config.CatalogSettings;
import io.feedberg.table.IngestTables;
import io.feedberg.testing.Rss;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NotifyTest {
  private static final String CONTRACT =
      "{version: 1, bad_entries: fail, fields: {price: {type: long, required: true}}}";

  @TempDir Path folder;
  private Shell shell;
  private HttpServer server;
  private final List<JsonNode> messages = new CopyOnWriteArrayList<>();
  private volatile int answer = 200;

  @BeforeEach
  void start() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
          if (answer == 200) {
            messages.add(new Shell.Result(0, body, "").json());
          }
          if (answer != 0) {
            exchange.sendResponseHeaders(answer, -1);
            exchange.close();
          }
        });
    server.start();
    shell = new Shell(folder);
    shell.variables.put("HOOK", "http://127.0.0.1:" + server.getAddress().getPort() + "/s3cr3t");
    shell.variables.put("TMPDIR", folder.toString());
    shell.variables.put("FEEDBERG_CONFIG", folder.resolve("feeds.yaml").toString());
    configure("", "{name: blog, source: a.xml}");
  }

  @AfterEach
  void stop() {
    server.stop(0);
  }

  private void configure(String events, String feeds) {
    shell.write(
        "feeds.yaml", "notify: [{webhook: '${HOOK}'" + events + "}]\nfeeds: [" + feeds + "]");
  }

  private List<String> heardOn(String command) {
    messages.clear();
    Shell.Result result = shell.run(command);
    assertThat(result.out() + result.err()).doesNotContain("s3cr3t");
    return messages.stream().map(message -> message.get("text").asText()).toList();
  }

  @Test
  void eachChangeOfStateIsToldOnce() {
    assertThat(heardOn("ingest")).singleElement().asString().startsWith("blog: failing: ");
    assertThat(messages.get(0).at("/events/0/event").asText()).isEqualTo("failing");
    assertThat(heardOn("ingest")).isEmpty();

    shell.write("a.xml", Rss.feed(item("a", "One", 1, "<tide>low</tide>")));
    assertThat(heardOn("ingest"))
        .containsExactly("blog: recovered\nblog: new column tide (string)");
    assertThat(heardOn("ingest")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {500, 302, 0})
  void whatAFailingOrSilentWebhookMissedIsSentByALaterRun(int status) {
    shell.write("a.xml", Rss.feed(item("a", "One", 1, "<tide>low</tide>")));
    answer = status;
    assertThat(shell.ok("ingest").err())
        .contains("Cannot notify webhook 1")
        .doesNotContain("s3cr3t");

    answer = 200;
    assertThat(heardOn("ingest --dry-run")).isEmpty();
    assertThat(heardOn("ingest")).containsExactly("blog: new column tide (string)");
    assertThat(heardOn("ingest")).isEmpty();
  }

  @Test
  void catalogThatIsAwayIsToldOnceAndSoIsItsReturn() throws IOException {
    shell.write("a.xml", Rss.feed(item("a", "One", 1)));
    shell.ok("ingest");
    Path warehouse = folder.resolve("warehouse");
    Files.move(warehouse, folder.resolve("away"));
    shell.write("warehouse", "no folder");

    assertThat(heardOn("ingest")).singleElement().asString().contains("the run failed");
    assertThat(heardOn("ingest")).isEmpty();

    Files.move(folder.resolve("away"), warehouse, StandardCopyOption.REPLACE_EXISTING);
    assertThat(heardOn("ingest")).containsExactly("ingest.feed_entries: runs work again");
  }

  @Test
  void driftNamesItsFileAndRejectsQuoteNoValue() {
    configure(", events: [drift, rejects]", "{name: claims, source: drops/, key: id}");
    String rows =
        IntStream.range(0, 50).mapToObj(i -> i + ",c" + i + "\n").collect(Collectors.joining());
    shell.write("drops/2026-01-01.csv", "id,customer_id\n" + rows);
    assertThat(heardOn("ingest")).isEmpty();

    shell.write("drops/2026-01-02.csv", "id,cust_id\n" + rows + ",private\n");
    assertThat(heardOn("ingest"))
        .singleElement()
        .asString()
        .startsWith("claims: customer_id is likely now cust_id, since 2026-01-02.csv\n")
        .contains("claims: 1 entry rejected, from 2026-01-02.csv")
        .doesNotContain("private");
  }

  @Test
  void twoTablesShareOneMessageInWhichTextStaysText() {
    configure(
        "",
        "{name: '<!channel> @here [a](javascript:b)', source: a.xml}, {name: b, source: b.xml, table: other.b}");

    assertThat(heardOn("ingest"))
        .singleElement()
        .asString()
        .contains("&lt;!channel&gt;", "\nb: failing")
        .doesNotContain("<", "@here", "](");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", ", required: true"})
  void guardIsToldAlsoOfAFeedThatWasFailing(String more) {
    configure(
        ", events: failing",
        "{name: stock, source: a.csv, mode: snapshot, max_deleted: 1" + more + "}");
    shell.write("a.csv", "id,price\n1,2\n2,2\n3,2\n");
    shell.ok("ingest");
    shell.write("a.csv", "<html>Sign in</html>\n");
    assertThat(heardOn("ingest")).hasSize(1);

    shell.write("a.csv", "id,price\n1,2\n");
    assertThat(heardOn("ingest")).singleElement().asString().contains("max_deleted");
    assertThat(heardOn("ingest")).isEmpty();
  }

  @Test
  void brokenContractAndGuardAreEachToldOnceWhileAFeedFails() {
    shell.write("stock.yaml", CONTRACT);
    configure(
        ", events: failing",
        "{name: stock, source: a.csv, mode: snapshot, max_deleted: 1, contract: stock.yaml}");
    shell.write("a.csv", "id,price\n1,2\n2,2\n3,2\n");
    shell.ok("ingest");
    shell.write("a.csv", "id,cost\n1,2\n2,2\n3,2\n");
    assertThat(heardOn("ingest")).singleElement().asString().contains("price");

    shell.write("a.csv", "id,price\n1,2\n");
    assertThat(heardOn("ingest")).singleElement().asString().contains("max_deleted");

    shell.write("a.csv", "id,cost\n1,2\n2,2\n3,2\n");
    assertThat(heardOn("ingest")).isEmpty();
  }

  @Test
  void rejectsNameTheirFileWhateverItIsCalled() {
    configure(", events: rejects", "{name: claims, source: drops/, key: id}");
    shell.write("drops/claims of May: final.csv", "id,price\n1,2\n2,2\n3,2\n,2\n");

    assertThat(heardOn("ingest"))
        .singleElement()
        .asString()
        .contains("rejected, from claims of May: final.csv;");
  }

  @Test
  void eraseClearsTheTextOfAlertsThatWait() {
    shell.write("stock.yaml", CONTRACT);
    configure(
        ", events: failing",
        "{name: stock, source: a.csv, contract: stock.yaml}, {name: blog, source: gone.xml}");
    answer = 500;
    shell.write("a.csv", "id,price\n1,2\n");
    shell.run("ingest");
    shell.write("a.csv", "id,price\n1,private\n");
    Shell.Result failed = shell.run("ingest");
    assertThat(failed.out() + failed.err()).contains("private");

    shell.ok("erase --feed stock --id 1 --yes");
    try (IngestTables tables =
        IngestTables.open(CatalogSettings.embedded(folder.resolve("warehouse").toString()))) {
      assertThat(tables.find("_alerts").orElseThrow().snapshots()).hasSize(1);
    }
    answer = 200;
    shell.write("a.csv", "id,price\n2,2\n");
    assertThat(heardOn("ingest"))
        .singleElement()
        .asString()
        .contains("stock: failing: its message was erased", "gone.xml");
    assertThat(messages.toString()).doesNotContain("private");
  }

  @Test
  void checkSendsATestMessageOnRequest() {
    shell.write("a.xml", Rss.feed(item("a", "One", 1)));
    assertThat(heardOn("check")).isEmpty();
    assertThat(heardOn("check --notify")).singleElement().asString().contains("test message");

    answer = 404;
    assertThat(shell.run("check --notify").status()).isEqualTo(1);
    shell.variables.put("HOOK", "hooks.example/s3cr3t");
    assertThat(heardOn("ingest")).isEmpty();
    assertThat(shell.run("ingest").status()).isEqualTo(2);
  }
}
