package io.feedberg.config;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The names by which tables and messages know feeds. */
public final class FeedNames {
  private static final Pattern RECORD_FILE =
      Pattern.compile("(?i)\\.(csv|tsv|jsonl|ndjson|parquet)(\\.gz)?$");
  private static final Pattern GLOB = Pattern.compile("[*?\\[{]");
  private static final Set<String> SIGNATURES = Set.of("sig", "signature");

  /** No secrets themselves, but they change whenever a URL is signed anew. */
  private static final Set<String> SIGNED_TERMS =
      Set.of("expires", "policy", "se", "sp", "spr", "sr", "st", "sv");

  private FeedNames() {}

  /** The URL without its scheme, user, password, fragment and secret-looking query parameters. */
  public static String ofUrl(String url) {
    TypedUrl parts = TypedUrl.parse(url.strip());
    if (parts == null) {
      return Secrets.NONE.redact(url);
    }
    String name = parts.host().toLowerCase(Locale.ROOT) + parts.path();
    if (parts.query().isEmpty()) {
      return name;
    }
    boolean signed = parts.query().stream().anyMatch(parameter -> isIn(SIGNATURES, parameter));
    String query =
        parts.query().stream()
            .filter(parameter -> !SecretNames.isParameter(parameter.name()))
            .filter(parameter -> !(signed && isIn(SIGNED_TERMS, parameter)))
            .map(TypedUrl.Parameter::text)
            .collect(Collectors.joining("&"));
    return query.isEmpty() ? name : name + "?" + query;
  }

  /**
   * Names each web feed that has no name, and drops exact repeats. Files, folders, globs and
   * standard input stay nameless: they are named by their content.
   *
   * @throws ConfigException if a feed needs a name and has none, or two have the same
   */
  public static List<Feed> resolve(List<Feed> feeds) {
    List<Feed> resolved = new ArrayList<>();
    Set<Feed> nameless = new HashSet<>();
    Map<String, Feed> byName = new HashMap<>();
    for (Feed given : feeds) {
      Feed feed = given.name() == null ? withDefaultName(given) : given;
      Feed other = feed.name() == null ? null : byName.putIfAbsent(feed.name(), feed);
      if (other != null && !other.equals(feed)) {
        throw clash(other, feed);
      } else if (other == null && (feed.name() != null || nameless.add(feed))) {
        resolved.add(feed);
      }
    }
    return List.copyOf(resolved);
  }

  private static Feed withDefaultName(Feed feed) {
    String source = feed.source();
    if (!Variables.names(source).isEmpty()) {
      throw needsName(feed, "has a variable in it, whose value must not become the feed's name");
    }
    TypedUrl url = TypedUrl.parse(source);
    boolean web = url != null && url.isWeb();
    String path = url != null && web ? url.path() : source;
    if (RECORD_FILE.matcher(path).find() && (web || !GLOB.matcher(path).find())) {
      throw needsName(feed, "is a record file, and later files must land in the same feed");
    }
    return web ? feed.toBuilder().name(ofUrl(source)).build() : feed;
  }

  private static ConfigException needsName(Feed feed, String reason) {
    return new ConfigException(
        shown(feed) + " " + reason + ": give it a name with --name, or `name` in the feeds file");
  }

  private static ConfigException clash(Feed first, Feed second) {
    if (first.source().equals(second.source())) {
      return new ConfigException(
          "the feed " + first.name() + " is listed twice with different settings: keep one");
    }
    return new ConfigException(
        "two sources have the name %s (%s and %s): give each its own `name`"
            .formatted(first.name(), shown(first), shown(second)));
  }

  private static String shown(Feed feed) {
    return Secrets.NONE.redact(feed.source());
  }

  private static boolean isIn(Set<String> names, TypedUrl.Parameter parameter) {
    return names.contains(parameter.name().toLowerCase(Locale.ROOT));
  }
}
