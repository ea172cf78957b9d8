package io.feedberg.catalog;

import io.feedberg.storage.TableFolder;
import java.util.Arrays;
import java.util.Locale;
import java.util.function.UnaryOperator;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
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
    try {
      return inOwnFolder(createSomewhere(layout.apply(catalog.buildTable(name, schema))));
    } catch (RuntimeException e) {
      try {
        return catalog.loadTable(name);
      } catch (NoSuchTableException | NoSuchNamespaceException absent) {
        throw e;
      }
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
  private static Table inOwnFolder(Table table) {
    TableFolder folder = new TableFolder(table);
    try {
      if (folder.isShared(folder.list("metadata"))) {
        table.updateLocation().setLocation(table.location() + "-" + table.uuid()).commit();
      }
    } catch (RuntimeException e) {
      LoggerFactory.getLogger(TableCreator.class).debug("{} stays in its folder", table.name(), e);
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
}
