package io.feedberg.catalog;

import static io.feedberg.testing.Rss.item;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.feedberg.config.CaFile;
import io.feedberg.config.CatalogSettings;
import io.feedberg.config.Feed;
import io.feedberg.config.FeedsFile;
import io.feedberg.run.Ingest;
import io.feedberg.run.LocalEngine;
import io.feedberg.run.RunRecord;
import io.feedberg.testing.GcsServer;
import io.feedberg.testing.InterceptingProxy;
import io.feedberg.testing.RestCatalog;
import io.feedberg.testing.Rss;
import io.feedberg.testing.S3Server;
import io.feedberg.testing.Site;
import io.feedberg.testing.Workbench;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A run is a process of its own here, since it reads the proxy from its real environment. */
class CompanyNetworkTest {
  @TempDir Path folder;
  @AutoClose private final S3Server s3 = S3Server.start();
  @AutoClose private final GcsServer gcs = new GcsServer();
  @AutoClose private final Site site = new Site();

  @Test
  void caFileAndHttpsProxyReachFeedsCatalogLoginAndStores() throws Exception {
    site.serve("/feed", Rss.feed(item("a", "From the web", 1)));
    gcs.put("feed.xml", Rss.feed(item("b", "From a bucket", 2)).getBytes(UTF_8));
    try (var proxy = new InterceptingProxy(folder.resolve("ca.pem"));
        var catalog = RestCatalog.at(folder, s3.location("warehouse"), s3.properties());
        var bench =
            new Workbench(
                folder,
                catalog.requireClientCredentials("cron", "hush-hush").settings(),
                LocalEngine::new)) {
      Map<String, String> properties = new HashMap<>(catalog.settings().properties());
      properties.putAll(gcs.properties());
      properties.put(
          "oauth2-server-uri", proxy.expose("login", catalog.uri()) + "/v1/oauth/tokens");
      properties.put("s3.endpoint", proxy.expose("s3", s3.endpoint()));
      properties.put("gcs.service.host", proxy.expose("gcs", gcs.endpoint()));
      String settings =
          """
          catalog: {uri: "%s", properties: %s}
          feeds: ["%s/feed"]
          """
              .formatted(
                  proxy.expose("catalog", catalog.uri()),
                  new ObjectMapper().writeValueAsString(properties),
                  proxy.expose("blog", site.url("")));

      assertThat(run(bench.write("feeds.yaml", settings), proxy))
          .contains("is not trusted", "`ca_file`");
      assertThat(run(bench.write("feeds.yaml", settings + "ca_file: ca.pem"), proxy)).isEmpty();

      assertThat(bench.show("title")).containsExactly("From a bucket", "From the web");
      assertThat(proxy.reached())
          .map(host -> host.replace(".lake.test", ""))
          .containsOnly("blog", "catalog", "login", "s3", "gcs");
    }
  }

  @Test
  void caFileThatIsMissingOrHoldsNoCertificateIsRefusedAtOnce() throws IOException {
    Path file = folder.resolve("ca.pem");
    var settings =
        new CatalogSettings(
            null, folder.toString(), Map.of(CaFile.PROPERTY, file.toString()), "a.b");

    assertThatThrownBy(() -> CatalogLoader.of(settings))
        .hasMessageContainingAll("cannot read the CA file", "ca.pem");
    for (String text : List.of("", "<html>Not found</html>")) {
      Files.writeString(file, text);
      assertThatThrownBy(() -> CatalogLoader.of(settings))
          .hasMessageEndingWith("ca.pem is not a PEM file of certificates");
    }
  }

  /** The run's errors. No name resolves in it, so it can reach nothing but the proxy. */
  private String run(Path feeds, InterceptingProxy proxy) throws IOException {
    ProcessBuilder java =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-Djdk.net.hosts.file=" + Files.writeString(folder.resolve("hosts"), ""),
            "-cp",
            System.getProperty("java.class.path"),
            Run.class.getName(),
            feeds.toString(),
            gcs.location("feed.xml"));
    java.environment().keySet().removeIf(name -> name.toLowerCase(Locale.ROOT).endsWith("_proxy"));
    java.environment().put("https_proxy", proxy.url());
    return new String(
        java.redirectError(Redirect.INHERIT).start().getInputStream().readAllBytes(), UTF_8);
  }

  /** Ingests a feeds file and one more source, and prints every error. */
  static final class Run {
    public static void main(String[] args) {
      FeedsFile file = FeedsFile.read(Path.of(args[0]));
      RunRecord run =
          Ingest.into(
                  new CatalogSettings(
                      file.uri(), null, file.properties(), CatalogSettings.DEFAULT_TABLE))
              .feeds(List.of(file.feeds().get(0), Feed.from(args[1]).name("bucket").build()))
              .run();
      Stream.concat(Stream.of(run.error()), run.feeds().stream().map(feed -> feed.error()))
          .filter(Objects::nonNull)
          .forEach(System.out::println);
      System.exit(0);
    }
  }
}
