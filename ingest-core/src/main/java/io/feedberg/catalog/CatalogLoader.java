package io.feedberg.catalog;

import io.feedberg.config.CaFile;
import io.feedberg.config.CatalogSettings;
import io.feedberg.config.ConfigException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.iceberg.MetadataTableType;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.TableIdentifier;

/** Where a catalog is, and how to open it. */
public sealed interface CatalogLoader permits EmbeddedCatalog, RemoteCatalog {
  String CATALOG_NAME = "feedberg";

  /** Checks the settings, and touches nothing. */
  static CatalogLoader of(CatalogSettings settings) {
    identifier(settings.table());
    CaFile.of(settings.properties()).ifPresent(CaFile::certificates);
    return settings.uri() == null
        ? new EmbeddedCatalog(settings)
        : new RemoteCatalog(settings.uri(), settings);
  }

  /** The same catalog, to be only read. An embedded one may then have been moved. */
  static CatalogSettings readingOnly(CatalogSettings settings) {
    Map<String, String> properties = new HashMap<>(settings.properties());
    properties.put(EmbeddedCatalog.READ_ONLY, "true");
    return new CatalogSettings(settings.uri(), settings.warehouse(), properties, settings.table());
  }

  /** The folder or the URL, for people. */
  String address();

  /** False only where it is known without asking that there is no catalog yet. */
  boolean mayExist();

  /** Iceberg's catalog properties, secrets included, with which another engine opens it too. */
  Map<String, String> properties();

  Catalog open();

  /** Checks a table's name. */
  static TableIdentifier identifier(String table) {
    List<String> parts = List.of(table.split("\\.", -1));
    if (parts.size() < 2 || !parts.stream().allMatch(CatalogLoader::isPlainName)) {
      throw new ConfigException(
          "the table must be NAMESPACE.NAME, in letters, digits, _ and -, not " + table);
    }
    TableIdentifier identifier = TableIdentifier.parse(table);
    if (MetadataTableType.from(identifier.name().toUpperCase(Locale.ROOT)) != null) {
      throw new ConfigException(
          "Iceberg keeps the name " + identifier.name() + " for a metadata table; choose another");
    }
    return identifier;
  }

  private static boolean isPlainName(String part) {
    return !part.isEmpty()
        && part.chars().allMatch(c -> Character.isLetterOrDigit(c) || c == '_' || c == '-');
  }
}
