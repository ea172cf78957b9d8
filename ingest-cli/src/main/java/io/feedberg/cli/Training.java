package io.feedberg.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.feedberg.cli.output.Terminal;
import io.feedberg.config.CatalogSettings;
import io.feedberg.storage.AnyFileIO;
import io.feedberg.table.IngestTables;
import java.io.IOException;
import java.io.Writer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/**
 * Runs the usual commands once on made-up feeds. What they load goes into the launcher's start-up
 * cache, which halves the time of a small run. An AOT cache is recorded on first use, and the list
 * for a class-data archive by the build.
 */
public final class Training {
  private static final String RSS =
      """
      <?xml version="1.0" encoding="UTF-8"?>
      <rss version="2.0" xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:content="http://purl.org/rss/1.0/modules/content/">
      <channel><title>Feed</title><link>https://feed.example/</link><description>Posts</description>
      <item><guid>https://feed.example/1</guid><title>One &amp; <![CDATA[<b>EDIT</b>]]></title><link>/1</link>
      <pubDate>Mon, 0EDIT Mar 2026 09:00:00 +0000</pubDate><dc:creator>Desk</dc:creator><category>news</category>
      <description>Text</description><content:encoded>Text</content:encoded><fieldEDIT>x</fieldEDIT>
      <enclosure url="https://feed.example/1.mp3" type="audio/mpeg" length="1"/></item>
      <item><guid>2</guid><title>Two</title><pubDate>Mon, 01 Mar 2026 10:00:00 GMT</pubDate></item>
      <item><guid>newEDIT</guid><title>New</title></item>
      </channel></rss>
      """;
  private static final String ATOM =
      """
      <feed xmlns="http://www.w3.org/2005/Atom"><title>Feed</title><id>urn:feed</id>
      <entry><id>urn:1</id><title>One EDIT</title><link href="https://feed.example/1"/><category term="news"/>
      <published>2026-03-02T09:00:00+00:00</published><updated>2026-03-02T09:00:00Z</updated>
      <author><name>Desk</name></author><summary>Text</summary><content type="html">&lt;p>Text&lt;/p></content></entry></feed>
      """;
  private static final Map<String, String> PAGES =
      Map.of(
          "/rss",
          RSS,
          "/atom",
          ATOM,
          "/broken",
          RSS.replace("Text", "Salt & tar&nbsp;"),
          "/json",
          "{\"version\": \"https://jsonfeed.org/version/1.1\", \"items\": [{\"id\": \"1\", \"title\": \"EDIT\"}]}",
          "/v1/config",
          "{\"defaults\": {}, \"overrides\": {}}",
          "/bucket/object",
          "bytes",
          "/stock.csv",
          "id,item,price,date\n1,rope EDIT,1.50,2026-03-02\n");

  /** Enough polls for maintenance to fall due. */
  private static final int POLLS = 17;

  private final Path folder;
  private final AtomicInteger edit = new AtomicInteger(1);

  private Training(Path folder) {
    this.folder = folder;
  }

  /** Takes a folder to work in. */
  public static void main(String[] args) throws IOException {
    Training training = new Training(Files.createTempDirectory(Path.of(args[0]), "training"));
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", training::answer);
    server.start();
    try {
      String site = "http://127.0.0.1:" + server.getAddress().getPort();
      training.runCommands(site);
      useRemoteClients(site);
      loadTls();
    } finally {
      server.stop(0);
    }
    // It prints nothing, and loads what only the real entry point does.
    String warehouse = training.folder.resolve("warehouse").toString();
    Main.main(
        new String[] {
          "entries", "--until=1970-01-01", "--format=jsonl", "--warehouse=" + warehouse
        });
  }

  private void runCommands(String site) throws IOException {
    Files.writeString(
        folder.resolve("contract.yaml"),
        "version: 1\nfields:\n  price: {type: \"decimal(9,2)\", required: true}\n");
    Path file = Files.writeString(folder.resolve("feed.xml"), ATOM);
    Path feeds =
        Files.writeString(
            folder.resolve("feeds.yaml"),
            "feeds:\n- SITE/json\n- SITE/broken\n- SITE/missing\n- {name: stock, source: SITE/stock.csv, published: date, contract: contract.yaml}\n"
                .replace("SITE", site));
    for (int poll = 0; poll < POLLS; poll++) {
      run("ingest", site + "/rss", site + "/atom");
      edit.set(1 + poll % 3);
    }
    run("ingest", "--json", "--since", "2020-01-01", "--deadline", "1m", file.toString());
    for (int poll = 0; poll < 3; poll++) {
      run("ingest", "-c", feeds.toString(), "--log-format", "json");
      edit.set(4);
    }
    loadRecordFiles();
    for (String command :
        List.of(
            "entries",
            "entries --format csv",
            "runs",
            "runs last",
            "schema",
            "schema history",
            "feeds",
            "maintain",
            "ingest --help")) {
      run(command.split(" "));
    }
  }

  /** Large enough to be read in several blocks, and to get position deletes. */
  private void loadRecordFiles() throws IOException {
    Files.writeString(
        folder.resolve("typed.yaml"),
        "fields: {price: \"decimal(9,2)\", count: int, paid: boolean}\n");
    for (int delivery = 1; delivery <= 3; delivery++) {
      StringBuilder rows = new StringBuilder("sku,price,count,paid,note,at\n");
      for (int row = 0; row < 8_000 + delivery; row++) {
        rows.append(
            "%d,%d.50,%d,true,\"a, b\",2026-03-0%dT09:00:00Z\n"
                .formatted(row, row % 500 == 0 ? delivery : 0, row % 9, 1 + row % 2));
      }
      Path feeds =
          Files.writeString(
              folder.resolve("orders.yaml"),
              "feeds:\n- {name: orders, source: %s, key: sku, published: at, contract: typed.yaml}\n"
                  .formatted(
                      Files.writeString(folder.resolve("orders-" + delivery + ".csv"), rows)
                          .getFileName()));

      run("ingest", "-c", feeds.toString());
    }
  }

  /**
   * The site is no catalog and no store, but the clients' first requests load most of their code.
   */
  private static void useRemoteClients(String site) throws IOException {
    Map<String, String> store =
        Map.of(
            "s3.endpoint",
            site,
            "s3.path-style-access",
            "true",
            "client.region",
            "us-east-1",
            "s3.access-key-id",
            "training",
            "s3.secret-access-key",
            "training",
            "token",
            "training");
    CatalogSettings settings =
        new CatalogSettings(site, null, store, CatalogSettings.DEFAULT_TABLE);
    try (IngestTables tables = IngestTables.open(settings);
        AnyFileIO files = new AnyFileIO()) {
      tables.findEntries();
      files.initialize(store);
      try (var out = files.newOutputFile("s3://bucket/object").createOrOverwrite()) {
        out.write(1);
      }
      try (var in = files.newInputFile("s3://bucket/object").newStream()) {
        in.readAllBytes();
      }
    }
  }

  /** A handshake would need a certificate, so this loads the code for one by its packages. */
  private static void loadTls() throws IOException {
    Path base = Path.of(URI.create("jrt:/java.base"));
    for (String name :
        List.of(
            "sun/security/ssl",
            "sun/security/x509",
            "sun/security/validator",
            "sun/security/rsa",
            "javax/net/ssl")) {
      try (Stream<Path> files = Files.list(base.resolve(name))) {
        files
            .map(file -> base.relativize(file).toString())
            .filter(file -> file.endsWith(".class"))
            .forEach(
                file ->
                    Class.forName(
                        Object.class.getModule(), file.replace(".class", "").replace('/', '.')));
      }
    }
  }

  private void run(String... arguments) {
    Terminal silent = new Terminal(Writer.nullWriter(), Writer.nullWriter(), 80, 80);
    Map<String, String> environment =
        Map.of("FEEDBERG_WAREHOUSE", folder.resolve("warehouse").toString());
    int status =
        Main.run(
            new Invocation(
                List.of(arguments), environment, silent, Clock.systemUTC(), Signals::onStop));
    if (status != Exit.OK && status != Exit.SOME_FEEDS_FAILED) {
      throw new IllegalStateException(List.of(arguments) + " exited with " + status);
    }
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      exchange.getRequestBody().readAllBytes();
      String page = PAGES.get(exchange.getRequestURI().getPath());
      String etag = "\"" + edit + "\"";
      exchange.getResponseHeaders().add("ETag", etag);
      exchange.getResponseHeaders().add("Content-Type", "application/xml");
      if (page == null || etag.equals(exchange.getRequestHeaders().getFirst("If-None-Match"))) {
        exchange.sendResponseHeaders(page == null ? 404 : 304, -1);
      } else {
        byte[] body = page.replace("EDIT", edit.toString()).getBytes(UTF_8);
        exchange.sendResponseHeaders(200, body.length);
        exchange.getResponseBody().write(body);
      }
    }
  }
}
