package io.feedberg.spark;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.feedberg.cli.Invocation;
import io.feedberg.cli.Main;
import io.feedberg.cli.output.Terminal;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Inserts, edits and queries a made-up feed. What that loads goes into the launcher's start-up
 * cache, which saves seconds of every start.
 */
public final class Training {
  private static final String FEED =
      """
      <rss version="2.0"><channel><title>Feed</title>
      <item><guid>1</guid><title>Edit %1$d</title><link>https://feed.example/1</link><category>news</category>
      <pubDate>0%1$d Mar 2026 09:00:00 GMT</pubDate><description>Text</description><tide>low</tide></item>
      <item><guid>new %1$d</guid><title>New</title></item>
      </channel></rss>
      """;

  private Training() {}

  /** Takes a folder to work in. */
  public static void main(String[] args) throws IOException {
    String warehouse = Files.createTempDirectory(Path.of(args[0]), "training").toString();
    AtomicInteger edit = new AtomicInteger();
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", exchange -> answer(exchange, FEED.formatted(edit.incrementAndGet())));
    server.start();
    String feed = "http://127.0.0.1:" + server.getAddress().getPort() + "/feed";
    try {
      run(warehouse, "ingest", "--engine", "spark", feed);
      run(warehouse, "ingest", "--engine", "spark", feed);
      run(warehouse, "sql", "SELECT feed, count(*) FROM ingest.feed_entries GROUP BY 1 ORDER BY 1");
    } finally {
      server.stop(0);
    }
    Main.main(new String[] {"--version"});
  }

  private static void run(String warehouse, String... arguments) {
    Terminal quiet =
        new Terminal(Writer.nullWriter(), new OutputStreamWriter(System.err, UTF_8), 0, 0);
    int status =
        Main.run(
            new Invocation(
                List.of(arguments),
                Map.of("FEEDBERG_WAREHOUSE", warehouse),
                quiet,
                Clock.systemUTC(),
                stop -> {}));
    if (status != 0) {
      throw new IllegalStateException(
          "feedberg " + String.join(" ", arguments) + " exited " + status);
    }
  }

  private static void answer(HttpExchange exchange, String page) throws IOException {
    try (exchange) {
      byte[] body = page.getBytes(UTF_8);
      exchange.sendResponseHeaders(200, body.length);
      exchange.getResponseBody().write(body);
    }
  }
}
