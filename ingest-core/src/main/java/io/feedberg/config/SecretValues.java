package io.feedberg.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.util.Base64;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Collects the secrets in settings, in each form in which a server or a library may quote them. */
final class SecretValues {
  /** Masking anything shorter would hide little and spoil every message. */
  private static final int SHORTEST = 4;

  private static final Set<String> SWITCHES = Set.of("true", "false");

  private final Map<String, String> env;
  private final Set<String> values = new HashSet<>();

  SecretValues(Map<String, String> env) {
    this.env = env;
  }

  /** Longest first, so that a secret goes as a whole before any part of it does. */
  List<String> toList() {
    return values.stream().sorted(Comparator.comparingInt(String::length).reversed()).toList();
  }

  void addCatalog(CatalogSettings catalog) {
    addUrl(catalog.uri());
    addUrl(catalog.warehouse());
    catalog.properties().forEach(this::addProperty);
  }

  void addFeed(Feed feed) {
    addSource(feed.source());
    feed.headers().forEach(this::addHeader);
    ApiSettings.OAuth2 login = feed.api().oauth2();
    if (login != null) {
      addSource(login.tokenUrl());
      variables(login.clientId()).forEach(this::add);
      variables(login.clientSecret()).forEach(this::add);
      addLogin(expanded(login.clientId()), expanded(login.clientSecret()));
    }
    String username = feed.username();
    String password = feed.password();
    if (password != null) {
      variables(password).forEach(this::add);
      addLogin(username == null ? "" : expanded(username), expanded(password));
    } else if (username != null) {
      addUserInfo(expanded(username));
    }
  }

  private void addProperty(String key, String value) {
    addUrl(value);
    if (SecretNames.isProperty(key)) {
      addWithParts(value);
    }
    int colon = value.indexOf(':');
    if (key.endsWith("credential") && colon >= 0) {
      add(value.substring(0, colon));
      addLogin(value.substring(0, colon), value.substring(colon + 1));
    }
  }

  private void addSource(String source) {
    // Most have no user, query or variable, and a run may have thousands.
    if (source.indexOf('@') < 0 && source.indexOf('?') < 0 && source.indexOf('$') < 0) {
      return;
    }
    String address = expanded(source);
    TypedUrl url = TypedUrl.parse(address);
    addUrl(address);
    for (String value : variables(source)) {
      if (url == null || !(url.scheme() + "://" + url.host() + "/").contains(value)) {
        add(value);
        addPathOf(value);
      }
    }
  }

  /** A private feed's whole URL may be one variable, and a request line shows only its path. */
  private void addPathOf(String value) {
    TypedUrl url = TypedUrl.parse(value);
    if (url != null) {
      add(url.path());
    }
  }

  private void addHeader(String name, String value) {
    variables(value).forEach(this::add);
    if (SecretNames.isHeader(name)) {
      addWithParts(expanded(value));
    }
  }

  /** Also the token of {@code Bearer token}, and each value of {@code a=1; b=2}. */
  private void addWithParts(String value) {
    add(value);
    for (String part : value.split(";", -1)) {
      String item = part.strip();
      add(item.substring(item.indexOf(' ') + 1));
      add(item.substring(item.indexOf('=') + 1));
    }
  }

  private void addUrl(@Nullable String text) {
    TypedUrl url = text == null ? null : TypedUrl.parse(text);
    if (url == null) {
      return;
    }
    // On Azure, what stands before the @ is a container.
    if (!Cloud.of(url.scheme() + "://").equals(Optional.of(Cloud.AZURE))) {
      addUserInfo(url.userInfo());
    }
    for (TypedUrl.Parameter parameter : url.query()) {
      if (SecretNames.isParameter(parameter.name())) {
        add(parameter.value());
      }
    }
  }

  /** A user without a password is a token. */
  private void addUserInfo(String userInfo) {
    int colon = userInfo.indexOf(':');
    String user = colon < 0 ? userInfo : userInfo.substring(0, colon);
    String password = colon < 0 ? "" : userInfo.substring(colon + 1);
    if (!userInfo.isEmpty()) {
      add(password.isEmpty() ? user : password);
      addLogin(TypedUrl.decoded(user), TypedUrl.decoded(password));
    }
  }

  private void addLogin(String user, String password) {
    add(password.isEmpty() ? user : password);
    add(Base64.getEncoder().encodeToString((user + ":" + password).getBytes(UTF_8)));
  }

  private void add(String secret) {
    String value = secret.strip();
    if (value.length() < SHORTEST || SWITCHES.contains(value)) {
      return;
    }
    String encoded = URLEncoder.encode(value, UTF_8);
    values.addAll(List.of(value, TypedUrl.decoded(value), encoded, encoded.replace("+", "%20")));
  }

  private List<String> variables(String text) {
    return Variables.names(text).stream()
        .filter(env::containsKey)
        .map(name -> Variables.value(name, env))
        .toList();
  }

  /** A variable that is not set is reported where it is used. It has nothing to hide. */
  private String expanded(String text) {
    return Variables.expand(
        text,
        Variables.names(text).stream()
            .collect(Collectors.toMap(name -> name, name -> env.getOrDefault(name, ""))));
  }
}
