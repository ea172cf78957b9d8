package io.feedberg.catalog;

import io.feedberg.config.CatalogSettings;
import io.feedberg.config.ConfigException;
import io.feedberg.storage.AnyFileIO;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.rest.RESTCatalog;

/** Any Iceberg REST catalog. */
final class RemoteCatalog implements CatalogLoader {
  private static final String SOCKET_TIMEOUT = "rest.client.socket-timeout-ms";

  private final String uri;
  private final CatalogSettings settings;

  RemoteCatalog(String uri, CatalogSettings settings) {
    if (!uri.startsWith("http://") && !uri.startsWith("https://")) {
      throw new ConfigException("the catalog must be an http(s) URL, not " + uri);
    }
    this.uri = uri;
    this.settings = settings;
  }

  @Override
  public String address() {
    return uri;
  }

  @Override
  public boolean mayExist() {
    return true;
  }

  @Override
  public Map<String, String> properties() {
    Map<String, String> properties = new HashMap<>();
    properties.put("type", "rest");
    properties.put("uri", uri);
    if (settings.warehouse() != null) {
      properties.put("warehouse", settings.warehouse());
    }
    properties.put("io-impl", AnyFileIO.class.getName());
    properties.put("header.X-Iceberg-Access-Delegation", "vended-credentials");
    properties.put("rest.client.connection-timeout-ms", "5000");
    properties.put(SOCKET_TIMEOUT, "20000");
    properties.put("rest.client.max-retries", "2");
    properties.putAll(CatalogSettings.S3_DEFAULTS);
    properties.put("rest-metrics-reporting-enabled", "false");
    properties.putAll(settings.properties());
    return properties;
  }

  @Override
  public Catalog open() {
    AtomicBoolean greeted = new AtomicBoolean();
    RESTCatalog catalog =
        new RESTCatalog(
            properties ->
                CatalogConnection.open(
                    greeted.getAndSet(true) ? properties : forGreeting(properties)));
    try {
      catalog.initialize(CatalogLoader.CATALOG_NAME, properties());
      return catalog;
    } catch (RuntimeException e) {
      String cause = String.valueOf(e.getMessage());
      throw new TableException(
          cause.contains("catalog at " + uri) ? cause : "cannot use the catalog at " + uri, e);
    }
  }

  /** A commit may take longer, but a catalog that is this slow to say hello is down. */
  private Map<String, String> forGreeting(Map<String, String> properties) {
    Map<String, String> impatient = new HashMap<>(properties);
    impatient.put(SOCKET_TIMEOUT, settings.properties().getOrDefault(SOCKET_TIMEOUT, "10000"));
    return impatient;
  }
}
