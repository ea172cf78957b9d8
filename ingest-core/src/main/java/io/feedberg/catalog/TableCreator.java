package io.feedberg.catalog;

import io.feedberg.storage.AnyFileIO;
import io.feedberg.storage.TableFolder;
import java.util.Arrays;
import java.util.Locale;
import java.util.function.UnaryOperator;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.util.LocationUtil;
import org.slf4j.LoggerFactory;

/** Creates a table, with its namespace, in a folder of its own. */
public record TableCreator(Catalog catalog, TableIdentifier name) {
  /** Creates the table, or loads it where another process was quicker. */
  public Table create(Schema schema, UnaryOperator<Catalog.TableBuilder> layout) {
    createNamespace(name.namespace());
    Table table;
    try {
      table = createSomewhere(layout.apply(catalog.buildTable(name, schema)));
    } catch (RuntimeException e) {
      try {
        return catalog.loadTable(name);
      } catch (NoSuchTableException | NoSuchNamespaceException absent) {
        throw e;
      }
    }
    requireReachable(table);
    if (new TableFolder(table).isManaged()) {
      leaveRetentionToTheStore(table);
    } else {
      moveToOwnFolder(table);
    }
    return table;
  }

  /** Only the new table tells where the catalog keeps its files. */
  private void requireReachable(Table table) {
    if (table.io() instanceof AnyFileIO io) {
      try {
        io.check(table.location());
      } catch (RuntimeException e) {
        catalog.dropTable(name, /* purge= */ false);
        throw new TableException("cannot create " + name, e);
      }
    }
  }

  /** S3 Tables stops expiring the snapshots of a table that has a retention of its own. */
  public static void leaveRetentionToTheStore(Table table) {
    if (table.properties().containsKey(TableProperties.MAX_SNAPSHOT_AGE_MS)) {
      table.updateProperties().remove(TableProperties.MAX_SNAPSHOT_AGE_MS).commit();
    }
  }

  /** Most catalogs choose a table's location. Glue refuses a table that brings none. */
  private Table createSomewhere(Catalog.TableBuilder table) {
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
            "cannot create " + name + ", whose namespace has no `location` property", e);
      }
      return table
          .withLocation(LocationUtil.stripTrailingSlash(parent) + "/" + name.name())
          .create();
    }
  }

  /**
   * A catalog that does not let a table move, or a store that cannot list, keeps tables apart
   * itself.
   */
  private static void moveToOwnFolder(Table table) {
    TableFolder folder = new TableFolder(table);
    try {
      if (folder.isShared(folder.list("metadata"))) {
        table.updateLocation().setLocation(table.location() + "-" + table.uuid()).commit();
      }
    } catch (RuntimeException e) {
      LoggerFactory.getLogger(TableCreator.class).debug("{} stays in its folder", table.name(), e);
    }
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
}
