package io.feedberg.source.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.feedberg.config.ApiSettings;
import io.feedberg.config.Feed;
import io.feedberg.config.FeedException;
import io.feedberg.config.Secrets;
import io.feedberg.config.Variables;
import java.io.Serializable;
import java.util.Base64;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hc.core5.http.HttpHeaders;
import org.apache.hc.core5.http.HttpHost;
import org.jspecify.annotations.Nullable;

/** A feed's headers, password and OAuth2 client, with the one origin that may see them. */
public final class Credentials implements Serializable {
  static final Credentials NONE = new Credentials(null, Map.of(), null);

  /** These say what is wanted and not who asks, so they go to any origin. */
  private final @Nullable HttpHost origin;

  private final Map<String, String> headers;

  private final ApiSettings.@Nullable OAuth2 client;

  private Credentials(
      @Nullable HttpHost origin, Map<String, String> headers, ApiSettings.@Nullable OAuth2 client) {
    this.client = client;
    this.origin = origin;
    this.headers = headers;
  }

  static Credentials of(Feed feed, Url url, Map<String, String> environment) {
    Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    if (feed.username() != null) {
      String password = feed.password() == null ? "" : feed.password();
      String userInfo = Variables.expand(feed.username() + ":" + password, environment);
      headers.put(HttpHeaders.AUTHORIZATION, basic(userInfo));
    }
    for (Map.Entry<String, String> header : feed.headers().entrySet()) {
      String value = Variables.expand(header.getValue(), environment).strip();
      if (value.indexOf('\n') >= 0 || value.indexOf('\r') >= 0) {
        throw new FeedException("the value of header " + header.getKey() + " has a line break");
      }
      headers.put(header.getKey(), value);
    }
    ApiSettings.OAuth2 client = feed.api().oauth2();
    return new Credentials(
            url.origin(), headers, client == null ? null : client.expanded(environment))
        .orUserInfoOf(url);
  }

  static Credentials basic(Url url, String userInfo) {
    return new Credentials(url.origin(), Map.of(HttpHeaders.AUTHORIZATION, basic(userInfo)), null);
  }

  /** Adds a URL's own user and password, unless its origin already has an authorization. */
  Credentials orUserInfoOf(Url url) {
    if (url.userInfo() == null) {
      return this;
    }
    Map<String, String> all = headersFor(url);
    all.putIfAbsent(HttpHeaders.AUTHORIZATION, basic(url.userInfo()));
    return new Credentials(url.origin(), all, clientFor(url));
  }

  /** Whose token a request to this URL carries, if anyone's. */
  ApiSettings.@Nullable OAuth2 clientFor(Url url) {
    return belongTo(url) ? client : null;
  }

  Credentials withToken(String token) {
    Map<String, String> all = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    all.putAll(headers);
    all.put(HttpHeaders.AUTHORIZATION, "Bearer " + token);
    return new Credentials(origin, all, client);
  }

  boolean belongTo(Url url) {
    return url.origin().equals(origin);
  }

  boolean holdSecrets() {
    return client != null || !headers.keySet().stream().allMatch(Secrets::isHarmlessHeader);
  }

  Map<String, String> headersFor(Url url) {
    Map<String, String> allowed = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (Map.Entry<String, String> header : headers.entrySet()) {
      if (belongTo(url) || Secrets.isHarmlessHeader(header.getKey())) {
        allowed.put(header.getKey(), header.getValue());
      }
    }
    return allowed;
  }

  private static String basic(String userInfo) {
    String pair = userInfo.contains(":") ? userInfo : userInfo + ":";
    return "Basic " + Base64.getEncoder().encodeToString(pair.getBytes(UTF_8));
  }
}
