package io.feedberg.catalog;

import io.feedberg.config.CaFile;
import io.feedberg.config.CatalogSettings;
import io.feedberg.config.ConfigException;
import io.feedberg.config.Proxies;
import io.feedberg.storage.AnyFileIO;
import java.net.URI;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.rest.RESTClient;
import org.apache.iceberg.rest.auth.OAuth2Properties;

/** Any Iceberg REST catalog. */
final class RemoteCatalog implements CatalogLoader {
  private static final String SOCKET_TIMEOUT = "rest.client.socket-timeout-ms";
  private static final String PROXY = "rest.client.proxy.";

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
    properties.put(AccessDelegation.PROPERTY, AccessDelegation.ANY);
    properties.put("rest.client.connection-timeout-ms", "5000");
    properties.put(SOCKET_TIMEOUT, "20000");
    properties.put("rest.client.max-retries", "2");
    properties.putAll(CatalogSettings.S3_DEFAULTS);
    properties.put("rest-metrics-reporting-enabled", "false");
    properties.putAll(settings.properties());
    return withProxy(properties, uri);
  }

  @Override
  public Catalog open() {
    CaFile.of(settings.properties()).ifPresent(CaFile::trust);
    AtomicBoolean greeted = new AtomicBoolean();
    RESTCatalog catalog =
        new RESTCatalog(
            properties -> connect(greeted.getAndSet(true) ? properties : forGreeting(properties)));
    try {
      catalog.initialize(CatalogLoader.CATALOG_NAME, properties());
      return catalog;
    } catch (RuntimeException e) {
      String cause = String.valueOf(e.getMessage());
      throw new TableException(
          cause.contains("catalog at " + uri) ? cause : "cannot use the catalog at " + uri, e);
    }
  }

  private RESTClient connect(Map<String, String> properties) {
    String login = properties.getOrDefault(OAuth2Properties.OAUTH2_SERVER_URI, "");
    return CatalogConnection.open(
        properties, withProxy(properties, login.contains("://") ? login : uri));
  }

  /** Iceberg's client takes one proxy as properties, and does not read the usual variables. */
  private Map<String, String> withProxy(Map<String, String> properties, String url) {
    if (settings.properties().containsKey(PROXY + "hostname")) {
      return properties;
    }
    Map<String, String> all = new HashMap<>(properties);
    all.keySet().removeIf(key -> key.startsWith(PROXY));
    Proxies.Proxy proxy = new Proxies(System.getenv()).forUrl(URI.create(url));
    if (proxy != null) {
      all.put(PROXY + "hostname", proxy.origin().getHostName());
      all.put(PROXY + "port", String.valueOf(proxy.origin().getPort()));
      if (proxy.user() != null) {
        all.put(PROXY + "username", proxy.user());
        all.put(PROXY + "password", proxy.password());
      }
    }
    return all;
  }

  /** A commit may take longer, but a catalog that is this slow to say hello is down. */
  private Map<String, String> forGreeting(Map<String, String> properties) {
    Map<String, String> impatient = new HashMap<>(properties);
    impatient.put(SOCKET_TIMEOUT, settings.properties().getOrDefault(SOCKET_TIMEOUT, "10000"));
    return impatient;
  }
}
