package io.feedberg.source.http;

import static io.feedberg.source.http.Internet.gzip;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.feedberg.config.Feed;
import io.feedberg.config.Limits;
import io.feedberg.config.Proxies;
import io.feedberg.config.Secrets;
import io.feedberg.source.Download;
import io.feedberg.testing.Site;
import io.feedberg.testing.Site.Reply;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import java.util.zip.DeflaterOutputStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class HttpFetcherTest {
  @AutoClose private final Site site = new Site();
  @AutoClose private final Site other = new Site();
  @AutoClose private final Internet internet = new Internet();

  @Test
  void connectionIsKeptAlive() {
    String url = site.serve("/feed", "hello");
    internet.text(url);
    internet.text(url);

    assertThat(site.lastRequest().clientPort()).isEqualTo(site.requests().get(0).clientPort());
  }

  @Test
  void userAgentNamesFeedberg() {
    internet.text(site.serve("/feed", "hello"));

    assertThat(site.lastRequest().header("User-Agent")).startsWith("feedberg");
  }

  @Test
  void gzipIsReadWhetherAnnouncedOrNotAndEvenTwiceOver() throws IOException {
    byte[] once = gzip("hello".getBytes(UTF_8));

    assertThat(internet.text(site.serve("/unasked", Reply.ok(once)))).isEqualTo("hello");
    assertThat(internet.text(site.serve("/twice", Reply.ok(gzip(once))))).isEqualTo("hello");
    assertThat(
            internet.text(site.serve("/lie", Reply.ok("hello").with("Content-Encoding", "gzip"))))
        .isEqualTo("hello");
  }

  @Test
  void gzipMemberThatArrivesLateIsNotDropped() {
    Reply members =
        Reply.streaming(
            out -> {
              out.write(gzip("a".repeat(100).getBytes(UTF_8)));
              out.flush();
              Thread.sleep(50);
              out.write(gzip("b".getBytes(UTF_8)));
            });

    assertThat(internet.text(site.serve("/members", members))).isEqualTo("a".repeat(100) + "b");
  }

  @Test
  void deflateIsRead() throws IOException {
    ByteArrayOutputStream deflated = new ByteArrayOutputStream();
    try (OutputStream out = new DeflaterOutputStream(deflated)) {
      out.write("hello".getBytes(UTF_8));
    }
    Reply reply = Reply.ok(deflated.toByteArray()).with("Content-Encoding", "deflate");

    assertThat(internet.text(site.serve("/feed", reply))).isEqualTo("hello");
  }

  @Test
  void largeBodyCanBeReadTwiceAndLeavesNoFile() throws IOException {
    String body = "0123456789".repeat(100_000);
    Path copy;
    try (Download download = internet.fetch(Feed.from(site.serve("/big", body)).build())) {
      assertThat(Internet.text(download)).isEqualTo(body);
      assertThat(Internet.text(download)).isEqualTo(body);
      copy = download.payload(Secrets.NONE).body().file();
      assertThat(copy).hasContent(body);
    }
    assertThat(copy).doesNotExist();
  }

  @Test
  void compressionBombIsRefusedEvenAsARecordFile() throws IOException {
    byte[] member = gzip(new byte[1 << 20]);
    String url = site.serve("/bomb.csv", endless(member));

    assertThatThrownBy(() -> internet.text(url)).hasMessageContaining("times its compressed size");
  }

  @Test
  void endlessBodyIsRefusedWhateverItsServerCallsIt() {
    String url = site.serve("/feed", endless(new byte[1 << 16]).with("Content-Type", "text/csv"));

    assertThatThrownBy(() -> internet.text(url)).hasMessageContaining("larger than 128 MiB");
  }

  @Test
  void announcedSizePastTheLimitIsRefusedUnread() {
    Reply huge = new Reply(200, Map.of(), Limits.DOCUMENT_BYTES + 1, OutputStream::flush);

    assertThatThrownBy(() -> internet.text(site.serve("/feed", huge)))
        .hasMessageContaining("larger than 128 MiB");
  }

  @Test
  void drippingBodyTimesOut() {
    internet.patience = Duration.ofMillis(300);
    Reply drip =
        Reply.streaming(
            out -> {
              while (true) {
                out.write(' ');
                out.flush();
                Thread.sleep(20);
              }
            });

    assertThatThrownBy(() -> internet.text(site.serve("/feed", drip)))
        .hasMessageContaining("timed out");
  }

  @Test
  void cutOffBodyAndServerErrorAreRetried() {
    AtomicInteger calls = new AtomicInteger();
    String url =
        site.serve(
            "/feed",
            request ->
                switch (calls.incrementAndGet()) {
                  case 1 -> new Reply(200, Map.of(), 100, out -> out.write('x'));
                  case 2 -> Reply.status(502);
                  default -> Reply.ok("whole");
                });

    assertThat(internet.text(url)).isEqualTo("whole");
  }

  @Test
  void missingPageIsNotRetried() {
    assertThatThrownBy(() -> internet.text(site.url("/gone"))).hasMessage("HTTP 404 Not Found");
    assertThat(site.requests()).hasSize(1);
  }

  @Test
  void refusedConnectionAndUnknownHostNameTheirCause() throws IOException {
    try (Socket notListening = new Socket()) {
      notListening.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      String url = "http://127.0.0.1:" + notListening.getLocalPort() + "/secret";

      assertThatThrownBy(() -> internet.text(url))
          .hasMessageContaining("refused")
          .hasMessageNotContaining("secret");
    }
    assertThatThrownBy(() -> internet.text("http://nowhere.test/"))
        .hasMessageContaining("unknown host: nowhere.test");
  }

  @Test
  void redirectLoopEnds() {
    assertThatThrownBy(() -> internet.text(site.serve("/loop", Reply.redirect("loop"))))
        .hasMessage("more than 10 redirects");
  }

  @Test
  void urlAsPeopleTypeItIsSentEscaped() {
    internet.names.put("my_service", Internet.PUBLIC);
    site.serve("/caf%C3%A9%20x//y?a=b%7Cc&d=%2F", "found");

    assertThat(internet.text("http://my_service:" + site.port() + "/café x//y?a=b|c&d=%2F#top"))
        .isEqualTo("found");
  }

  @Test
  void userInfoBecomesBasicAuthentication() {
    internet.text(site.serve("/feed", "hello").replace("://", "://ann:p@ss%2B1@"));

    assertThat(site.lastRequest().header("Authorization")).isEqualTo("Basic YW5uOnBAc3MrMQ==");
  }

  @Test
  void credentialsFollowARedirectOnlyWithinTheirOrigin() {
    internet.environment.put("TOKEN", "sesame");
    site.serve("/moved", Reply.redirect(other.serve("/feed", "hello")));
    Feed feed =
        Feed.from(site.serve("/feed", Reply.redirect("/moved")))
            .headers(Map.of("X-Key", "${TOKEN}", "User-Agent", "mine"))
            .username("ann")
            .password("${TOKEN}")
            .build();

    internet.text(feed);

    assertThat(site.lastRequest().header("X-Key")).isEqualTo("sesame");
    assertThat(site.lastRequest().header("Authorization")).isEqualTo("Basic YW5uOnNlc2FtZQ==");
    assertThat(other.lastRequest().header("X-Key")).isNull();
    assertThat(other.lastRequest().header("Authorization")).isNull();
    assertThat(other.lastRequest().header("User-Agent")).isEqualTo("mine");
  }

  @Test
  void baseForRelativeLinksHoldsNoSecret() {
    site.serve("/private/sesame-open/feed", "hello");
    Feed feed = Feed.from(site.url("/private/${KEY}/feed?token=abcd")).build();
    Map<String, String> environment = Map.of("KEY", "sesame-open");
    Address address =
        Address.of(feed, site.url("/private/sesame-open/feed?token=abcd"), environment);

    try (Download download = internet.web().fetch(feed, address)) {
      assertThat(download.payload(Secrets.of(feed, environment)).base()).hasToString(site.url("/"));
    }
  }

  @Test
  void proxyFromTheEnvironmentIsUsedAndGivenItsPassword() {
    internet.environment.put("HTTP_PROXY", other.url("").replace("://", "://ann:sesame@"));
    other.serve(
        "http://blog.test/feed",
        request ->
            "Basic YW5uOnNlc2FtZQ==".equals(request.header("Proxy-Authorization"))
                ? Reply.ok("proxied")
                : Reply.status(407).with("Proxy-Authenticate", "Basic realm=\"proxy\""));

    assertThat(internet.text("http://blog.test/feed")).isEqualTo("proxied");
  }

  @Test
  void noProxyMakesExceptionsByDomainPortAndBlock() {
    Proxies proxies =
        new Proxies(
            Map.of(
                "http_proxy", "proxy.test:3128", "no_proxy", ".corp.test, a.test:81,10.0.0.0/8"));

    assertThat(Stream.of("x.corp.test", "corp.test", "a.test:81", "10.1.2.3", "localhost"))
        .allMatch(host -> proxies.forOrigin(Url.parse("http://" + host).origin()) == null);
    assertThat(Stream.of("notcorp.test", "a.test", "11.1.2.3"))
        .noneMatch(host -> proxies.forOrigin(Url.parse("http://" + host).origin()) == null);
  }

  private static Reply endless(byte[] piece) {
    return Reply.streaming(
        out -> {
          while (true) {
            out.write(piece);
          }
        });
  }
}
