package io.feedberg.poll;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.feedberg.config.ApiSettings;
import io.feedberg.config.Feed;
import io.feedberg.config.Secrets;
import io.feedberg.testing.Site;
import io.feedberg.testing.Site.Reply;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LoginTest {
  @AutoClose private final Site site = new Site();
  @AutoClose private final Site other = new Site();
  private final Polling polling = new Polling();
  private final List<String> logins = new CopyOnWriteArrayList<>();
  private HttpServer tokens;
  private volatile Predicate<String> accepts = login -> true;
  private volatile String answer = "{\"expires\":{\"in\":1},\"access_token\":\"t0ken-%d\"}";

  @BeforeEach
  void start() throws IOException {
    polling.environment.put("SECRET", "hush&hush");
    tokens = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    tokens.createContext("/", this::logIn);
    tokens.start();
  }

  @AfterEach
  void stop() {
    tokens.stop(0);
  }

  private void logIn(HttpExchange exchange) throws IOException {
    try (exchange) {
      String login =
          String.join(
              " ",
              exchange.getRequestMethod(),
              exchange.getRequestHeaders().getFirst("Authorization"),
              new String(exchange.getRequestBody().readAllBytes(), UTF_8));
      logins.add(login);
      exchange.sendResponseHeaders(accepts.test(login) ? 200 : 401, 0);
      exchange.getResponseBody().write(answer.formatted(logins.size()).getBytes(UTF_8));
    }
  }

  private Feed feed() {
    return feed("http://127.0.0.1:" + tokens.getAddress().getPort() + "/token");
  }

  private Feed feed(String tokenUrl) {
    return Feed.from(site.url("/api"))
        .name("api")
        .items("data")
        .next("next")
        .api(
            ApiSettings.DEFAULT.withOAuth2(
                new ApiSettings.OAuth2(tokenUrl, "shop", "${SECRET}", "read all", null)))
        .build();
  }

  private static Reply page(String id, String next) {
    return Reply.ok("{\"data\":[{\"id\":\"%s\"}],\"next\":\"%s\"}".formatted(id, next));
  }

  @Test
  void tokenIsKeptForThePagesAndRenewedOnA401() {
    site.serve("/api", page("a", "/2"));
    site.serve(
        "/2",
        request ->
            request.header("Authorization").endsWith("-1") ? Reply.status(401) : page("b", ""));

    assertThat(polling.poll(feed()).error()).isNull();
    assertThat(site.requests())
        .extracting(request -> request.header("Authorization"))
        .containsExactly("Bearer t0ken-1", "Bearer t0ken-1", "Bearer t0ken-2");
    String basic = Base64.getEncoder().encodeToString("shop:hush%26hush".getBytes(UTF_8));
    assertThat(logins)
        .hasSize(2)
        .containsOnly("POST Basic " + basic + " grant_type=client_credentials&scope=read%20all");
  }

  @Test
  void serverThatWantsTheSecretInTheFormGetsItThere() {
    accepts = login -> login.endsWith("&client_id=shop&client_secret=hush%26hush");
    site.serve("/api", page("a", ""));

    assertThat(polling.poll(feed()).error()).isNull();
  }

  @Test
  void apiThatRefusesAFreshTokenFails() {
    site.serve("/api", Reply.status(401));

    assertThat(polling.poll(feed()).error()).isEqualTo("HTTP 401 Unauthorized");
    assertThat(logins).hasSize(2);
  }

  @Test
  void refusedLoginNamesTheSettings() {
    accepts = login -> false;

    assertThat(polling.poll(feed()).error()).contains("token_url", "401", "client_secret");
    assertThat(site.requests()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "t0ken",
        "",
        "[]",
        "{\"access_token\":t0ken}",
        "{\"access_token\":\"t0ken\\r\\nX: y\"}",
        "{\"access_token\":null}"
      })
  void unusableAnswerIsNotQuoted(String text) {
    answer = text;

    assertThat(polling.poll(feed()).error())
        .contains("token_url", "its answer")
        .doesNotContain("t0ken");
  }

  @Test
  void tokenGoesToNoOtherOrigin() {
    site.serve("/api", page("a", other.serve("/2", page("b", site.url("/3")))));
    site.serve("/3", Reply.redirect(other.serve("/4", page("c", "")).replace("//", "//ann:pw@")));

    polling.poll(feed());

    assertThat(polling.ids).containsExactly("a", "b", "c");
    assertThat(other.requests())
        .extracting(request -> request.header("Authorization"))
        .containsExactly(null, "Basic YW5uOnB3");
  }

  @Test
  void secretFollowsNoRedirect() {
    String tokenUrl = site.serve("/token", Reply.status(307).with("Location", other.url("/token")));

    assertThat(polling.poll(feed(tokenUrl)).error()).contains("redirects");
    assertThat(other.requests()).isEmpty();
  }

  @Test
  void secretsVariableIsListedAndMasked() {
    assertThat(feed().variables()).containsExactly("SECRET");
    assertThat(Secrets.of(feed(), polling.environment).redact("a hush&hush b hush%26hush"))
        .isEqualTo("a *** b ***");
  }
}
