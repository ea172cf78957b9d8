package io.feedberg.config;

import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where the tables are. Variables are already expanded, so this holds secrets.
 *
 * @param uri a REST catalog, or null for the embedded one
 * @param warehouse the embedded catalog's folder, or the REST catalog's name for a warehouse
 * @param properties further Iceberg catalog properties
 * @param table the entries table, such as {@code ingest.feed_entries}
 */
public record CatalogSettings(
    @Nullable String uri, @Nullable String warehouse, Map<String, String> properties, String table)
    implements Serializable {
  public static final String DEFAULT_TABLE = "ingest.feed_entries";

  /** Iceberg's own pauses add up to a minute for each request that a store keeps failing. */
  public static final Map<String, String> S3_DEFAULTS =
      Map.of(
          "s3.retry.num-retries",
          "4",
          "s3.retry.min-wait-ms",
          "400",
          "s3.retry.max-wait-ms",
          "4000",
          "http-client.apache.socket-timeout-ms",
          "10000");

  private static final List<String> STORAGE_PREFIXES =
      List.of("s3.", "client.", "http-client.", "gcs.", "adls.", "tls.");

  public static CatalogSettings embedded(String folder) {
    return new CatalogSettings(null, folder, Map.of(), DEFAULT_TABLE);
  }

  public CatalogSettings withTable(String name) {
    return new CatalogSettings(uri, warehouse, properties, name);
  }

  /** The properties with which sources are read: all that are not for the catalog alone. */
  public Map<String, String> storageProperties() {
    Map<String, String> storage = new HashMap<>(S3_DEFAULTS);
    storage.putAll(properties);
    storage.keySet().removeIf(key -> STORAGE_PREFIXES.stream().noneMatch(key::startsWith));
    return storage;
  }

  @Override
  public String toString() {
    return "CatalogSettings[" + table + "]";
  }
}
