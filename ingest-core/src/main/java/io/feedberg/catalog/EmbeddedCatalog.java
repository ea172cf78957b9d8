package io.feedberg.catalog;

import io.feedberg.config.CatalogSettings;
import io.feedberg.config.ConfigException;
import io.feedberg.storage.LocalFileIO;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.jdbc.UncheckedSQLException;

/** Iceberg's JDBC catalog on SQLite, in the warehouse's own folder. */
final class EmbeddedCatalog implements CatalogLoader {
  static final String READ_ONLY = "feedberg.read-only";

  private static final int SET_UP_ATTEMPTS = 20;

  private final Path folder;
  private final Map<String, String> extra;

  EmbeddedCatalog(CatalogSettings settings) {
    String warehouse = Objects.requireNonNullElse(settings.warehouse(), "warehouse");
    if (warehouse.contains("://") && !LocalFileIO.isLocal(warehouse)) {
      throw new ConfigException(
          "the embedded catalog needs a local folder; for "
              + warehouse
              + ", name a REST catalog with --catalog");
    }
    folder = LocalFileIO.path(warehouse).toAbsolutePath().normalize();
    extra = settings.properties();
  }

  @Override
  public String address() {
    return folder.toString();
  }

  @Override
  public boolean mayExist() {
    return Files.exists(folder.resolve("catalog.db"));
  }

  @Override
  public Map<String, String> properties() {
    Map<String, String> properties = new HashMap<>();
    properties.put("type", "jdbc");
    properties.put("uri", "jdbc:sqlite:" + folder.resolve("catalog.db").toUri());
    properties.put("warehouse", "file://" + folder);
    properties.put("io-impl", LocalFileIO.class.getName());
    properties.put("clients", "1");
    properties.put(CatalogProperties.UNIQUE_TABLE_LOCATION, "true");
    properties.put("jdbc.schema-version", "V1");
    properties.put("jdbc.journal_mode", "WAL");
    properties.put("jdbc.synchronous", "FULL");
    properties.put("jdbc.busy_timeout", "60000");
    properties.putAll(extra);
    return properties;
  }

  @Override
  public Catalog open() {
    try {
      Files.createDirectories(folder);
    } catch (IOException e) {
      throw new TableException("cannot create the warehouse " + folder, e);
    }
    // Processes that set up one new database can collide in ways that no busy timeout covers.
    for (int attempt = 1; ; attempt++) {
      JdbcCatalog catalog =
          new JdbcCatalog(
              properties ->
                  extra.containsKey(READ_ONLY)
                      ? new RelocatingFileIO(folder.toString())
                      : new HomeFileIO(folder.toString()),
              null,
              true);
      try {
        catalog.initialize(CatalogLoader.CATALOG_NAME, properties());
        return catalog;
      } catch (UncheckedSQLException e) {
        if (attempt == SET_UP_ATTEMPTS) {
          throw new TableException("cannot open the catalog " + folder.resolve("catalog.db"), e);
        }
        LockSupport.parkNanos(attempt * 5_000_000L);
      }
    }
  }

  /**
   * Iceberg's metadata holds absolute paths, so a copy of a warehouse still points into the
   * original. This refuses to load such a table, before anything could be written there.
   */
  private static final class HomeFileIO extends LocalFileIO {
    private final String home;

    HomeFileIO(String home) {
      this.home = home;
    }

    @Override
    public InputFile newInputFile(String location) {
      if (location.endsWith(".metadata.json") && isLocal(location) && !isAtHome(path(location))) {
        throw new NotFoundException(
            "the warehouse %s was moved or copied, and its table still points to %s. Move it back, or make a warehouse that works with `feedberg copy --warehouse %s --to-warehouse NEW_FOLDER`",
            home, path(location).resolve("../..").normalize(), home);
      }
      return super.newInputFile(location);
    }

    private boolean isAtHome(Path file) {
      try {
        return file.startsWith(home) || file.toRealPath().startsWith(Path.of(home).toRealPath());
      } catch (IOException gone) {
        return false;
      }
    }
  }
}
