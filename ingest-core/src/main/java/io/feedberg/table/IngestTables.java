package io.feedberg.table;

import io.feedberg.catalog.CatalogLoader;
import io.feedberg.catalog.TableCreator;
import io.feedberg.catalog.TableException;
import io.feedberg.config.CatalogSettings;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.inmemory.InMemoryCatalog;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** An open catalog, with the entries table and the tables that stand beside it. */
public final class IngestTables implements AutoCloseable {

  private final Catalog catalog;
  private final TableIdentifier name;
  private final String address;
  private final Map<String, Table> loaded = new ConcurrentHashMap<>();

  private IngestTables(Catalog catalog, String table, String address) {
    this.catalog = catalog;
    this.name = CatalogLoader.identifier(table);
    this.address = address;
  }

  /** Opens the catalog, and creates an embedded one where there is none. */
  public static IngestTables open(CatalogSettings settings) {
    CatalogLoader site = CatalogLoader.of(settings);
    return new IngestTables(site.open(), settings.table(), site.address());
  }

  /** Opens the catalog for reading: where there is none yet, an empty one in memory. */
  public static IngestTables look(CatalogSettings settings) {
    return CatalogLoader.of(settings).mayExist() ? open(settings) : inMemory(settings);
  }

  /** Empty tables that leave nothing behind. */
  public static IngestTables inMemory(CatalogSettings settings) {
    InMemoryCatalog catalog = new InMemoryCatalog();
    catalog.initialize(CatalogLoader.CATALOG_NAME, Map.of());
    return new IngestTables(catalog, settings.table(), CatalogLoader.of(settings).address());
  }

  /** Another entries table of the same catalog. Closing either closes both. */
  public IngestTables forTable(String table) {
    return new IngestTables(catalog, table, address);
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
    return entries(Set.of());
  }

  /** The same. If it is created, it also has these of the columns that a table may lack. */
  public Table entries(Set<Column> needed) {
    Schema schema = EntriesLayout.schema(needed);
    return findEntries()
        .orElseGet(
            () -> usable(create("", schema, table -> EntriesLayout.configure(table, schema))));
  }

  public Optional<Table> findEntries() {
    return find("").map(IngestTables::usable);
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
                        + " yet; `feedberg ingest` creates it, and `-c feeds.yaml` finds the tables of a feeds file"));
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
        suffix, absent -> new TableCreator(catalog, named(suffix)).create(schema, layout));
  }

  public TableIdentifier named(String suffix) {
    return TableIdentifier.of(name.namespace(), name.name() + suffix);
  }

  @Override
  public void close() {
    try {
      ((Closeable) catalog).close();
    } catch (IOException e) {
      LoggerFactory.getLogger(IngestTables.class).debug("Cannot close the catalog", e);
    }
  }
}
