package io.feedberg.cli;

import static io.feedberg.testing.Rss.item;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.feedberg.config.CatalogSettings;
import io.feedberg.table.IngestTables;
import io.feedberg.testing.Rss;
import io.feedberg.testing.Site;
import io.feedberg.testing.Site.Reply;
import io.feedberg.testing.Workbench;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.data.IcebergGenerics;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every planted secret has the word hush in it, and the servers repeat whatever they are sent. */
class LeaksTest {
  private static final String PROPERTIES =
      " -D token=hush-overridden -D token=hush-token -Ds3.secret-access-key=hush-s3"
          + " -D s3.session-token=${PLANTED} -D header.X-Tenant=hush-tenant";
  private static final List<String> STYLES = List.of("", " -v", " -v --json --log-format json");

  @TempDir Path folder;
  private final Site site = new Site();
  private Shell shell;

  @BeforeEach
  void plant() {
    shell = new Shell(folder);
    shell.variables.put("PLANTED", "hush-variable");
  }

  @AfterEach
  void close() {
    site.close();
  }

  private static String echo(Site.Request request) {
    return request.target() + " " + request.headers().values();
  }

  private String withLogin(String url) {
    return url.replace("://", "://cron:hush-password@");
  }

  @Test
  void feedsSecretsReachNoOutputAndNoTable() throws IOException {
    site.serve(
        "/good",
        Rss.feed(item("a", "One", 1), "<item><title>Here</title><link>#top</link></item>"));
    site.serve(
        "/bare",
        "<feed xmlns='http://www.w3.org/2005/Atom'><entry><link href='#top'/></entry><entry><link href='b'/></entry></feed>");
    site.serve("/echo", request -> Reply.ok(echo(request)));
    site.serve("/denied", Reply.status(401));
    site.serve("/loop", request -> Reply.redirect(request.target()));
    site.serve("/astray", request -> Reply.redirect("ht!tp://[" + request.target()));
    site.serve(
        "/paged",
        request ->
            Reply.ok(
                Rss.feed(
                    "<atom:link rel='next' href='/denied?api_key=hush-query'/>",
                    item("a", "One", 1))));
    StringBuilder feeds = new StringBuilder("feeds:\n");
    for (String path :
        List.of("/good", "/bare", "/echo", "/denied", "/loop", "/astray", "/paged")) {
      feeds.append(
          """
          - source: "%s?api_key=hush-query"
          - name: "private%s"
            source: "%s?who=${PLANTED}"
            headers: {X-Pass: hush-header, Cookie: "a=hush-cookie"}
            auth: {username: cron, password: hush-auth}
          """
              .formatted(withLogin(site.url(path)), path, site.url(path)));
    }
    shell.write("feeds.yaml", feeds.toString());

    for (String style : STYLES) {
      assertQuiet("ingest -c @/feeds.yaml --since 2020-01-01" + PROPERTIES + style, 3);
    }
    assertQuiet("ingest -c @/feeds.yaml -v", 3);
    assertQuiet("ingest " + withLogin(site.url("/good?token=hush-typed")), 0);
    for (String command : List.of("runs", "feeds", "entries", "schema history", "maintain")) {
      assertQuiet(command + " --json -v" + PROPERTIES, 0);
    }

    assertThat(site.requests()).anyMatch(request -> echo(request).contains("hush-cookie"));
    assertThat(stored()).contains("One", "denied").doesNotContain("hush");
  }

  @ParameterizedTest
  @ValueSource(ints = {200, 400, 401, 403})
  void catalogsSecretsReachNoOutput(int status) {
    Site.Page refusal =
        request -> {
          byte[] body = echo(request).getBytes(UTF_8);
          return new Reply(status, Map.of(), body.length, out -> out.write(body));
        };
    site.serve("/v1/config", refusal);
    site.serve("/v1/oauth/tokens", refusal);
    shell.write("feed.xml", Rss.feed());

    for (String style : STYLES) {
      assertQuiet("ingest @/feed.xml --catalog " + site.url("") + PROPERTIES + style, 1);
      assertQuiet("runs --catalog " + site.url("") + " -D credential=cron:hush-client" + style, 1);
      assertQuiet("feeds --catalog " + withLogin(site.url("?sig=hush-query")) + style, 1);
    }
    assertThat(site.requests()).anyMatch(request -> echo(request).contains("hush-token"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "entries token=hush-typed",
        "entries --Dtoken=hush-typed",
        "entries --token=hush-typed",
        "-Dcredential=cron:hush-typed entries",
        "entries https://cron:hush-typed@harbour.example/feed?token=hush-query",
        "entries --limit https://cron:hush-typed@harbour.example/",
        "runs --catalog cron:hush-typed@catalog.example",
        "runs --catalog ftp://cron:hush-typed@catalog.example",
        "runs --warehouse s3://key:hush-typed@lake/",
        "ingest -c @/unclosed.yaml",
        "ingest -c @/misshapen.yaml",
        "ingest -c @/twice.yaml"
      })
  void usageErrorDoesNotRepeatASecret(String command) {
    shell.write("unclosed.yaml", "feeds:\n- source: a.xml\n  auth: {password: \"hush-typed}\n");
    shell.write("misshapen.yaml", "feeds:\n- source: a.xml\n  auth: cron:hush-typed\n");
    shell.write(
        "twice.yaml",
        "feeds:\n- source: %s\n- source: %s\n"
            .formatted(site.url("/?key=hush-1"), site.url("/?key=hush-2")));
    STYLES.forEach(style -> assertQuiet(command + style, 2));
  }

  private void assertQuiet(String command, int status) {
    Shell.Result result = shell.run(command);
    assertThat(result.out() + result.err()).as(command).isNotEmpty().doesNotContain("hush");
    assertThat(result.status()).as("%s: %s", command, result).isEqualTo(status);
  }

  /** Every row of every table, and the name and bytes of every file, which covers the metadata. */
  private String stored() throws IOException {
    Path warehouse = folder.resolve("warehouse");
    StringBuilder all = new StringBuilder();
    try (IngestTables tables = IngestTables.open(CatalogSettings.embedded(warehouse.toString()))) {
      for (String suffix : List.of("", "_runs", "_feeds", "_rejects")) {
        all.append(Workbench.rows(IcebergGenerics.read(tables.find(suffix).orElseThrow())));
      }
    }
    try (Stream<Path> files = Files.walk(warehouse)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        all.append(file).append(Files.readString(file, ISO_8859_1));
      }
    }
    return all.toString();
  }
}
