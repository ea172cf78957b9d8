package io.feedberg.catalog;

import io.feedberg.storage.LocalFileIO;
import io.feedberg.storage.TableFolder;
import java.io.IOException;
import org.apache.commons.io.file.PathUtils;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.io.SupportsPrefixOperations;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Drops a table that feedberg made for itself, and deletes its files where it may. */
public record TableRemover(Catalog catalog, TableIdentifier name) {
  private static final Logger LOG = LoggerFactory.getLogger(TableRemover.class);

  /** Some catalogs refuse to purge a table, and others refuse to drop one without. */
  public void remove() {
    Table table = catalog.loadTable(name);
    boolean hasOwnFolder = hasOwnFolder(table);
    try {
      catalog.dropTable(name, /* purge= */ true);
    } catch (RuntimeException e) {
      LOG.debug("Cannot purge {}", name, e);
      catalog.dropTable(name, /* purge= */ false);
    }
    if (hasOwnFolder) {
      deleteLeftovers(table);
    }
  }

  /** Only a location that has the table's name in it is sure to hold nothing but tables. */
  private boolean hasOwnFolder(Table table) {
    TableFolder folder = new TableFolder(table);
    try {
      return TableFolder.fileName(table.location()).contains(name.name())
          && !folder.isManaged()
          && !folder.isShared(folder.list("metadata"));
    } catch (RuntimeException e) {
      LOG.debug("Cannot list {}", table.location(), e);
      return false;
    }
  }

  /** A purge misses the files of refused commits, and a dropped table's keys may have lapsed. */
  private static void deleteLeftovers(Table table) {
    try {
      if (LocalFileIO.isLocal(table.location())) {
        PathUtils.deleteDirectory(LocalFileIO.path(table.location()));
      } else if (table.io() instanceof SupportsPrefixOperations io) {
        io.listPrefix(table.location() + "/").forEach(file -> io.deleteFile(file.location()));
      }
    } catch (IOException | RuntimeException e) {
      LOG.debug("Cannot delete all under {}", table.location(), e);
    }
  }
}
