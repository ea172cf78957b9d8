package io.feedberg.table;

import io.feedberg.config.CatalogSettings;
import io.feedberg.config.ConfigException;
import io.feedberg.storage.TableFolder;
import java.io.Closeable;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import org.apache.iceberg.MetadataTableType;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.inmemory.InMemoryCatalog;
import org.apache.iceberg.util.LocationUtil;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** An open catalog, with the entries table and the tables that stand beside it. */
public final class Lake implements AutoCloseable {
  public static final String CATALOG_NAME = "feedberg";

  private final Catalog catalog;
  private final TableIdentifier name;
  private final String address;
  private final Map<String, Table> loaded = new ConcurrentHashMap<>();

  private Lake(Catalog catalog, CatalogSettings settings, String address) {
    this.catalog = catalog;
    this.name = identifier(settings);
    this.address = address;
  }

  /** Opens the catalog, and creates an embedded one where there is none. */
  public static Lake open(CatalogSettings settings) {
    CatalogSite site = CatalogSite.of(settings);
    return new Lake(site.open(), settings, site.address());
  }

  /** Opens the catalog for reading: where there is none yet, an empty one in memory. */
  public static Lake look(CatalogSettings settings) {
    return CatalogSite.of(settings).mayExist() ? open(settings) : inMemory(settings);
  }

  /** An empty lake that leaves nothing behind. */
  public static Lake inMemory(CatalogSettings settings) {
    InMemoryCatalog catalog = new InMemoryCatalog();
    catalog.initialize(CATALOG_NAME, Map.of());
    return new Lake(catalog, settings, CatalogSite.of(settings).address());
  }

  static TableIdentifier identifier(CatalogSettings settings) {
    List<String> parts = List.of(settings.table().split("\\.", -1));
    if (parts.size() < 2 || !parts.stream().allMatch(Lake::isPlainName)) {
      throw new ConfigException(
          "the table must be NAMESPACE.NAME, in letters, digits, _ and -, not " + settings.table());
    }
    TableIdentifier identifier = TableIdentifier.parse(settings.table());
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

  /** A table's name without its catalog's. */
  public static String nameOf(Table table) {
    return table.name().substring(table.name().indexOf('.') + 1);
  }

  /** The tables that have been loaded or created so far. */
  public List<Table> opened() {
    return List.copyOf(loaded.values());
  }

  public Catalog catalog() {
    return catalog;
  }

  /** The entries table's name. */
  public TableIdentifier name() {
    return name;
  }

  /** The entries table, which is created on first use. */
  public Table entries() {
    return findEntries()
        .orElseGet(() -> usable(create("", EntriesLayout.SCHEMA, EntriesLayout::configure)));
  }

  public Optional<Table> findEntries() {
    return find("").map(Lake::usable);
  }

  /** The entries table, for a command that has nothing to do without one. */
  public Table existingEntries() {
    return findEntries()
        .orElseThrow(
            () ->
                new TableException(
                    "there is no table "
                        + name
                        + " in "
                        + address
                        + " yet; `feedberg ingest` creates it"));
  }

  private static Table usable(Table table) {
    EntriesLayout.check(table);
    return table;
  }

  /** The table whose name is the entries table's with this suffix. */
  public Optional<Table> find(String suffix) {
    return Optional.ofNullable(loaded.computeIfAbsent(suffix, this::load));
  }

  private @Nullable Table load(String suffix) {
    try {
      return catalog.loadTable(named(suffix));
    } catch (NoSuchTableException | NoSuchNamespaceException e) {
      return null;
    }
  }

  /** Creates the table, or loads it where another process was quicker. */
  public Table create(String suffix, Schema schema, UnaryOperator<Catalog.TableBuilder> layout) {
    return loaded.computeIfAbsent(
        suffix,
        absent -> {
          createNamespace(name.namespace());
          try {
            return inOwnFolder(
                createSomewhere(layout.apply(catalog.buildTable(named(suffix), schema)), suffix));
          } catch (RuntimeException e) {
            return Optional.ofNullable(load(suffix)).orElseThrow(() -> e);
          }
        });
  }

  /** Most catalogs choose a table's location. Glue refuses a table that brings none. */
  private Table createSomewhere(Catalog.TableBuilder table, String suffix) {
    try {
      return table.create();
    } catch (RuntimeException e) {
      if (!String.valueOf(e.getMessage()).toLowerCase(Locale.ROOT).contains("location")) {
        throw e;
      }
      String parent =
          ((SupportsNamespaces) catalog).loadNamespaceMetadata(name.namespace()).get("location");
      if (parent == null) {
        throw new TableException(
            "cannot create " + named(suffix) + ", whose namespace has no `location` property", e);
      }
      return table
          .withLocation(LocationUtil.stripTrailingSlash(parent) + "/" + named(suffix).name())
          .create();
    }
  }

  /**
   * A catalog that does not let a table move, or a store that cannot list, keeps tables apart
   * itself.
   */
  private static Table inOwnFolder(Table table) {
    TableFolder folder = new TableFolder(table);
    try {
      if (folder.isShared(folder.list("metadata"))) {
        table.updateLocation().setLocation(table.location() + "-" + table.uuid()).commit();
      }
    } catch (RuntimeException e) {
      LoggerFactory.getLogger(Lake.class).debug("{} stays in its folder", table.name(), e);
    }
    return table;
  }

  private void createNamespace(Namespace namespace) {
    SupportsNamespaces namespaces = (SupportsNamespaces) catalog;
    if (namespace.isEmpty() || namespaces.namespaceExists(namespace)) {
      return;
    }
    createNamespace(Namespace.of(Arrays.copyOf(namespace.levels(), namespace.length() - 1)));
    try {
      namespaces.createNamespace(namespace);
    } catch (RuntimeException e) {
      if (!namespaces.namespaceExists(namespace)) {
        throw e;
      }
    }
  }

  public TableIdentifier named(String suffix) {
    return TableIdentifier.of(name.namespace(), name.name() + suffix);
  }

  @Override
  public void close() {
    try {
      ((Closeable) catalog).close();
    } catch (IOException e) {
      LoggerFactory.getLogger(Lake.class).debug("Cannot close the catalog", e);
    }
  }
}
