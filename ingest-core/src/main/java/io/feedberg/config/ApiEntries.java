package io.feedberg.config;

import io.feedberg.config.ApiSettings.Incremental;
import io.feedberg.config.ApiSettings.OAuth2;
import io.feedberg.config.ApiSettings.Paginate;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reads the settings that make up an {@link ApiSettings}. */
final class ApiEntries {
  private static final List<String> OAUTH2_KEYS =
      List.of("token_url", "client_id", "client_secret", "scope", "audience");
  private static final Set<String> FORMATS =
      Set.of(Incremental.ISO, Incremental.UNIX, Incremental.UNIX_MS, Incremental.NUMBER);

  private ApiEntries() {}

  static Paginate paginate(Yaml yaml) {
    if (yaml.isScalar() && yaml.text().equalsIgnoreCase("none")) {
      return Paginate.NONE;
    }
    Map<String, Yaml> given =
        yaml.isScalar() ? Map.of() : yaml.settings(List.of("cursor", "param", "page", "offset"));
    if (given.keySet().equals(Set.of("cursor", "param"))) {
      return new Paginate(
          Paginate.Style.CURSOR, required(yaml, "param").text(), required(yaml, "cursor").text());
    } else if (given.keySet().equals(Set.of("page"))) {
      return new Paginate(Paginate.Style.PAGE, required(yaml, "page").text(), null);
    } else if (given.keySet().equals(Set.of("offset"))) {
      return new Paginate(Paginate.Style.OFFSET, required(yaml, "offset").text(), null);
    }
    throw yaml.error(
        "paginate is {cursor: PATH, param: PARAM}, {page: PARAM}, {offset: PARAM} or none");
  }

  static Incremental incremental(Yaml yaml) {
    Map<String, Yaml> given = yaml.settings(List.of("field", "param", "overlap", "format"));
    Yaml overlap = given.get("overlap");
    Yaml format = given.get("format");
    if (overlap != null && format != null && format.text().equals(Incremental.NUMBER)) {
      throw overlap.error("`overlap` is a time, so it does not go with `format: number`");
    }
    return new Incremental(
        required(yaml, "field").text(),
        required(yaml, "param").text(),
        overlap == null ? Duration.ZERO : overlap.as(Times::duration),
        format == null
            ? null
            : format.as(text -> FORMATS.contains(text) ? text : FeedValues.dateFormat(text)));
  }

  /** An unknown key here may be the rest of a secret with a comma in it, so it is not quoted. */
  static OAuth2 oauth2(Yaml yaml) {
    Map<String, Yaml> given = yaml.entries();
    if (!OAUTH2_KEYS.containsAll(given.keySet())) {
      throw yaml.error("oauth2 takes " + String.join(", ", OAUTH2_KEYS) + ", and no other key");
    }
    Yaml scope = given.get("scope");
    Yaml audience = given.get("audience");
    return new OAuth2(
        required(yaml, "token_url").as(ApiEntries::tokenUrl),
        required(yaml, "client_id").as(Variables::checked),
        required(yaml, "client_secret").as(Variables::checked),
        scope == null ? null : scope.as(Variables::checked),
        audience == null ? null : audience.as(Variables::checked));
  }

  private static String tokenUrl(String text) {
    TypedUrl url = TypedUrl.parse(text);
    if (!Variables.leads(text) && (url == null || !url.isWeb())) {
      throw new ConfigException("it must be an http(s) URL");
    }
    return Variables.checked(text);
  }

  private static Yaml required(Yaml yaml, String key) {
    Yaml value = yaml.entries().get(key);
    if (value == null) {
      throw yaml.error(yaml.key() + " needs `" + key + "`");
    }
    return value;
  }

  /** Checks what only a feed's settings and the defaults together show. */
  static void check(Feed feed, Yaml yaml) {
    Paginate paginate = feed.api().paginate();
    Incremental incremental = feed.api().incremental();
    if (incremental != null && feed.changes().isSnapshot()) {
      throw yaml.error(
          "`incremental` reads only what is new, so `mode: snapshot` would delete the rest: keep one");
    }
    if (paginate != null && paginate.style() != Paginate.Style.NONE && feed.next() != null) {
      throw yaml.error("`next` and `paginate` each say how to get the next page: keep one");
    }
    if (paginate != null && incremental != null && paginate.param().equals(incremental.param())) {
      throw yaml.error("`paginate` and `incremental` cannot set the same parameter");
    }
  }
}
