package io.feedberg.source.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.feedberg.config.FeedException;
import io.feedberg.config.Proxies;
import io.feedberg.storage.Background;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.hc.client5.http.classic.methods.HttpPost;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.HttpHeaders;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.http.io.entity.StringEntity;
import org.jspecify.annotations.Nullable;

/** Posts JSON to an address of the operator's own. No error names the address. */
public final class JsonPost {
  private JsonPost() {}

  /** Returns why it failed, if it did. It follows no redirect, and reads no answer's body. */
  public static Optional<String> send(
      URI url, String json, Map<String, String> environment, Duration patience) {
    try (Clients clients = new Clients(Network.real(), new Proxies(environment))) {
      int status =
          Background.start("feedberg-post", () -> post(clients, url, json))
              .get(patience.toMillis(), TimeUnit.MILLISECONDS);
      return status / 100 == 2 ? Optional.empty() : Optional.of("it answered HTTP " + status);
    } catch (TimeoutException e) {
      return Optional.of("it did not answer in " + patience.toSeconds() + " s");
    } catch (ExecutionException e) {
      return Optional.of(reason(e.getCause()));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return Optional.of("the run was interrupted");
    }
  }

  private static int post(Clients clients, URI url, String json) {
    String authority = url.getRawAuthority();
    int at = authority.lastIndexOf('@');
    HttpPost request =
        new HttpPost(
            (url.getRawPath().isEmpty() ? "/" : url.getRawPath())
                + (url.getRawQuery() == null ? "" : "?" + url.getRawQuery()));
    request.setEntity(new StringEntity(json, ContentType.APPLICATION_JSON));
    request.setHeader(HttpHeaders.USER_AGENT, "feedberg");
    if (url.getUserInfo() != null) {
      request.setHeader(
          HttpHeaders.AUTHORIZATION,
          "Basic " + Base64.getEncoder().encodeToString(url.getUserInfo().getBytes(UTF_8)));
    }
    HttpHost origin =
        HttpHost.create(URI.create(url.getScheme() + "://" + authority.substring(at + 1)));
    try {
      return clients.forOwn(origin).executeOpen(origin, request, null).getCode();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String reason(@Nullable Throwable failure) {
    Throwable cause = failure instanceof UncheckedIOException io ? io.getCause() : failure;
    if (cause instanceof FeedException) {
      return String.valueOf(cause.getMessage());
    } else if (cause instanceof UnknownHostException) {
      return "its host is unknown";
    }
    return cause instanceof javax.net.ssl.SSLException
        ? "its TLS certificate or handshake was refused"
        : "the connection to it failed";
  }
}
