package io.feedberg.config;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The feeds file. Its paths are absolute, its contracts are loaded, and its variables are not yet
 * expanded. What it leaves out is null or empty.
 *
 * @param uri the REST catalog
 * @param warehouse the embedded catalog's folder, or the REST catalog's name for a warehouse
 * @param properties further Iceberg catalog properties, among them the file's {@code ca_file}
 * @param defaults the settings that each feed starts from; its source means nothing
 * @param feeds with the defaults applied, and not yet passed through {@link FeedNames#resolve}
 */
public record FeedsFile(
    @Nullable String uri,
    @Nullable String warehouse,
    Map<String, String> properties,
    @Nullable String table,
    Feed defaults,
    List<Feed> feeds,
    List<Webhook> webhooks) {

  /** Stands in for the file where there is none. */
  public static final FeedsFile NONE =
      new FeedsFile(null, null, Map.of(), null, Feed.from("-").build(), List.of(), List.of());

  private static final List<String> KEYS =
      List.of("catalog", "table", "ca_file", "notify", "defaults", "feeds");
  private static final List<String> CATALOG_KEYS = List.of("uri", "warehouse", "properties");

  /**
   * Reads and checks a file.
   *
   * @throws ConfigException with the file and the line of the first mistake
   */
  public static FeedsFile read(Path file) {
    Map<String, Yaml> settings = Yaml.read(file).settings(KEYS);
    Path folder = Objects.requireNonNull(file.toAbsolutePath().getParent());
    Map<String, Yaml> catalog =
        settings.containsKey("catalog") ? settings.get("catalog").settings(CATALOG_KEYS) : Map.of();
    String uri = catalog.containsKey("uri") ? catalog.get("uri").as(FeedsFile::catalogUri) : null;
    String warehouse = text(catalog.get("warehouse"));
    if (warehouse != null && uri == null && TypedUrl.parse(warehouse) == null) {
      warehouse = FeedValues.path(warehouse, folder);
    }

    Map<String, String> properties = properties(catalog.get("properties"));
    String caFile = text(settings.get("ca_file"));
    if (caFile != null) {
      properties.put(CaFile.PROPERTY, FeedValues.path(caFile, folder));
    }

    FeedEntries entries = new FeedEntries(folder);
    Yaml shared = settings.get("defaults");
    Feed defaults = shared == null ? NONE.defaults : entries.defaults(shared, NONE.defaults);
    List<Yaml> feeds = settings.containsKey("feeds") ? settings.get("feeds").items() : List.of();
    return new FeedsFile(
        uri,
        warehouse,
        Map.copyOf(properties),
        text(settings.get("table")),
        defaults,
        feeds.stream().map(feed -> entries.feed(feed, defaults)).toList(),
        settings.containsKey("notify") ? Webhook.list(settings.get("notify")) : List.of());
  }

  /**
   * A source from the command line, with the defaults. A path is relative to the current folder.
   */
  public Feed feedFor(String source) {
    return defaults.toBuilder().source(FeedValues.source(source, Path.of(""))).build();
  }

  /** Leaves out the catalog, whose settings may hold secrets. */
  @Override
  public String toString() {
    return "FeedsFile[" + feeds.size() + " feeds]";
  }

  private static String catalogUri(String text) {
    TypedUrl url = TypedUrl.parse(text);
    if (url == null ? !Variables.leads(text) : !url.isWeb()) {
      throw new ConfigException("a REST catalog's address starts with http:// or https://");
    }
    return Variables.checked(text);
  }

  private static Map<String, String> properties(@Nullable Yaml yaml) {
    Map<String, String> properties = new HashMap<>();
    if (yaml != null) {
      for (Yaml property : yaml.entries().values()) {
        if (property.isNull()) {
          // Its key is not quoted: with a space missing, `token:value` is all key.
          throw property.error("a catalog property has no value; write `key: value`");
        }
        properties.put(property.key(), property.as(Variables::checked));
      }
    }
    return properties;
  }

  private static @Nullable String text(@Nullable Yaml yaml) {
    return yaml == null ? null : yaml.as(Variables::checked);
  }
}
