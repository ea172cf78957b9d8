package io.feedberg.source.http;

import io.feedberg.config.Feed;
import io.feedberg.config.Secrets;
import io.feedberg.source.Location;
import java.io.Serializable;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A URL to fetch, with the credentials that go with it and the word of whoever supplied it. */
public final class Address implements Location, Serializable {
  private final Url url;
  private final Credentials credentials;
  private final @Nullable String publicSupplier;

  Address(Url url, Credentials credentials, @Nullable String publicSupplier) {
    this.url = url;
    this.credentials = credentials;
    this.publicSupplier = publicSupplier;
  }

  /** The operator's own URL, which may lead anywhere. */
  public static Address of(Feed feed, String expandedSource, Map<String, String> environment) {
    Url url = Url.parse(expandedSource);
    return new Address(url, Credentials.of(feed, url, environment), null);
  }

  /** Whether a text is an http(s) URL, as against a path or another scheme. */
  public static boolean isHttp(String text) {
    return Url.isHttp(text);
  }

  public String path() {
    return url.path();
  }

  public String host() {
    return url.host();
  }

  public boolean sharesOriginWith(Address other) {
    return url.origin().equals(other.url.origin());
  }

  /** Equal for two addresses of one resource. It may hold secrets. */
  public String identity() {
    return url.origin().toURI() + url.target();
  }

  public @Nullable String parameter(String name) {
    for (String parameter : parameters()) {
      if (sets(parameter, name)) {
        return parameter.substring(parameter.indexOf('=') + 1);
      }
    }
    return null;
  }

  /** Null unless the parameter is set to a whole number. */
  public @Nullable Long number(String name) {
    String given = parameter(name);
    return given != null && given.matches("\\d{1,15}") ? Long.valueOf(given) : null;
  }

  /** A link to the same resource with one query parameter set, and the others as they were. */
  public String linkWith(String name, String value) {
    List<String> parameters = parameters();
    parameters.removeIf(parameter -> parameter.isEmpty() || sets(parameter, name));
    parameters.add(Url.encode(name) + "=" + Url.encode(value));
    return "?" + String.join("&", parameters);
  }

  /** This address with one query parameter set. */
  public Address with(String name, String value) {
    return new Address(url.resolve(linkWith(name, value)), credentials, publicSupplier);
  }

  Address withToken(String token) {
    return new Address(url, credentials.withToken(token), publicSupplier);
  }

  private static boolean sets(String parameter, String name) {
    return Url.decode(parameter).startsWith(name + "=");
  }

  private List<String> parameters() {
    int query = url.target().indexOf('?');
    return new ArrayList<>(
        query < 0 ? List.of() : List.of(url.target().substring(query + 1).split("&", -1)));
  }

  /** The URL without its query, and without its path if a secret is part of that. */
  public URI withoutSecrets(Secrets secrets) {
    String path = Url.decode(url.path());
    return url.uri(secrets.redact(path).equals(path) ? url.path() : "/");
  }

  Url url() {
    return url;
  }

  Credentials credentials() {
    return credentials;
  }

  /** The public host that supplied this address, which must then be public too. */
  @Nullable String publicSupplier() {
    return publicSupplier;
  }

  @Override
  public String toString() {
    return url.toString();
  }
}
