package io.feedberg.config;

import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the {@code defaults} and the items of {@code feeds} in one feeds file. */
final class FeedEntries {
  private static final List<String> SHARED_KEYS =
      Stream.of(
              List.of(
                  "key",
                  "published",
                  "updated",
                  "ignore_changes",
                  "timezone",
                  "date_format",
                  "decimal_mark",
                  "order",
                  "settle",
                  "items",
                  "next",
                  "paginate",
                  "incremental",
                  "headers",
                  "auth",
                  "every",
                  "expect_every",
                  "required",
                  "plain_text",
                  "contract"),
              LayoutEntries.KEYS,
              TableSettings.KEYS,
              ChangeSettings.KEYS)
          .flatMap(List::stream)
          .toList();
  private static final List<String> FEED_KEYS =
      Stream.concat(Stream.of("source", "name"), SHARED_KEYS.stream()).toList();
  private static final List<String> AUTH_KEYS = List.of("username", "password");
  private static final Pattern HEADER_NAME = Pattern.compile("[\\w!#$%&'*+.^`|~-]+");

  private final Path folder;

  /** Thousands of feeds may share a contract. */
  private final Map<String, Contract> contracts = new HashMap<>();

  FeedEntries(Path folder) {
    this.folder = folder;
  }

  Feed defaults(Yaml yaml, Feed builtIn) {
    return withSettings(builtIn, settings(yaml, SHARED_KEYS));
  }

  Feed feed(Yaml yaml, Feed defaults) {
    Map<String, Yaml> settings =
        yaml.isScalar() ? Map.of("source", yaml) : settings(yaml, FEED_KEYS);
    if (!settings.containsKey("source")) {
      throw yaml.error("this feed has no `source`");
    }
    Feed feed = withSettings(defaults, settings);
    LayoutEntries.check(feed.layout(), yaml);
    ApiEntries.check(feed, yaml);
    if (feed.key().contains("*") && !feed.changes().deleteWhen().isEmpty()) {
      throw yaml.error(
          "`delete_when` needs a key that a marker shares with its row, which `*` is not");
    }
    return feed;
  }

  private static Map<String, Yaml> settings(Yaml yaml, List<String> known) {
    for (Yaml entry : yaml.entries().values()) {
      if (AUTH_KEYS.contains(entry.key())) {
        throw entry.error("for a login, write `auth: {username: ..., password: ...}`");
      }
    }
    return yaml.settings(known);
  }

  private Feed withSettings(Feed base, Map<String, Yaml> settings) {
    Feed.Builder feed = base.toBuilder();
    settings.forEach(
        (key, value) -> {
          switch (key) {
            case "source" -> feed.source(value.as(text -> FeedValues.source(text, folder)));
            case "name" -> feed.name(value.as(FeedValues::name));
            case "key" -> feed.key(key(value));
            case "published" -> feed.published(value.text());
            case "updated" -> feed.updated(value.text());
            case "ignore_changes" -> feed.ignoreChanges(value.texts());
            case "timezone" -> feed.timezone(value.as(FeedValues::timezone));
            case "date_format" -> feed.dateFormat(value.as(FeedValues::dateFormat));
            case "decimal_mark" -> feed.decimalMark(value.as(FeedValues::decimalMark));

            case "order" -> feed.order(value.choice(Feed.Order.values()));
            case "settle" -> feed.settle(value.as(Times::duration));
            case "items" -> feed.items(value.text());
            case "next" -> feed.next(value.text());
            case "paginate" ->
                feed.api(feed.build().api().withPaginate(ApiEntries.paginate(value)));
            case "incremental" ->
                feed.api(feed.build().api().withIncremental(ApiEntries.incremental(value)));
            case "headers" -> feed.headers(headers(base.headers(), value));
            case "auth" -> setAuth(feed, value);
            case "every" -> feed.every(value.as(Every::parse));
            case "expect_every" -> feed.expectEvery(interval(value));
            case "required" -> feed.required(value.flag());
            case "contract" -> feed.contract(value.as(this::contract));
            case "plain_text" -> feed.plainText(value.flag());
            default -> setGrouped(feed, value);
          }
        });
    return feed.build();
  }

  private static void setGrouped(Feed.Builder feed, Yaml value) {
    if (TableSettings.KEYS.contains(value.key())) {
      feed.table(feed.build().table().with(value));
    } else if (ChangeSettings.KEYS.contains(value.key())) {
      feed.changes(feed.build().changes().with(value));
    } else {
      feed.layout(layout -> LayoutEntries.set(layout, value));
    }
  }

  private static List<String> key(Yaml yaml) {
    List<String> fields = yaml.texts();
    try {
      return FeedValues.key(fields);
    } catch (ConfigException e) {
      throw yaml.error(String.valueOf(e.getMessage()));
    }
  }

  private static Duration interval(Yaml yaml) {
    Duration interval = yaml.as(Times::duration);
    if (interval.isZero()) {
      throw yaml.error(yaml.key() + " must be longer than zero");
    }
    return interval;
  }

  /** A feed's headers are added to the default ones, and replace those of the same name. */
  private static Map<String, String> headers(Map<String, String> defaults, Yaml yaml) {
    Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (Yaml header : yaml.entries().values()) {
      if (!HEADER_NAME.matcher(header.key()).matches()) {
        throw header.error("a header is written `Name: value`, with no space in its name");
      }
      if (headers.put(header.key(), header.as(FeedEntries::oneLine)) != null) {
        throw header.error("the header " + header.key() + " is given twice");
      }
    }
    defaults.forEach(headers::putIfAbsent);
    return headers;
  }

  /** An unknown key here may be the rest of a password with a comma in it, so it is not quoted. */
  private static void setAuth(Feed.Builder feed, Yaml yaml) {
    Map<String, Yaml> auth = yaml.entries();
    Yaml oauth2 = auth.size() == 1 ? auth.get("oauth2") : null;
    feed.api(feed.build().api().withOAuth2(oauth2 == null ? null : ApiEntries.oauth2(oauth2)));
    if (oauth2 != null) {
      feed.username(null).password(null);
      return;
    }
    Yaml username = auth.get("username");
    Yaml password = auth.get("password");
    if (username == null || !AUTH_KEYS.containsAll(auth.keySet())) {
      throw yaml.error("auth takes a `username` and a `password`, or `oauth2`, and no other key");
    }
    feed.username(username.as(FeedEntries::oneLine));
    feed.password(password == null ? null : password.as(FeedEntries::oneLine));
  }

  private static String oneLine(String text) {
    if (text.chars().anyMatch(c -> c != '\t' && Character.isISOControl(c))) {
      throw new ConfigException("the value cannot have a line break or a control character in it");
    }
    return Variables.checked(text);
  }

  private Contract contract(String path) {
    return contracts.computeIfAbsent(
        FeedValues.path(path, folder), file -> ContractFile.read(Path.of(file)));
  }
}
