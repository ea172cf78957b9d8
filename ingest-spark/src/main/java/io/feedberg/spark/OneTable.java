package io.feedberg.spark;

import io.feedberg.catalog.CatalogLoader;
import java.util.List;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;

/**
 * A catalog of one table object, by which SQL can name a transaction that no real catalog knows.
 */
record OneTable(Table table) implements Catalog {
  private static final TableIdentifier NAME = TableIdentifier.of("draft", "feed_entries");

  static final String SQL_NAME = CatalogLoader.CATALOG_NAME + "." + NAME;

  @Override
  public List<TableIdentifier> listTables(Namespace namespace) {
    return List.of(NAME);
  }

  @Override
  public Table loadTable(TableIdentifier name) {
    return table;
  }

  @Override
  public boolean dropTable(TableIdentifier name, boolean purge) {
    throw new UnsupportedOperationException("a transaction cannot be dropped");
  }

  @Override
  public void renameTable(TableIdentifier from, TableIdentifier to) {
    throw new UnsupportedOperationException("a transaction cannot be renamed");
  }
}
