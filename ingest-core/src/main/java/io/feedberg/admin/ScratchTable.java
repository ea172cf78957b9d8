package io.feedberg.admin;

import io.feedberg.config.CatalogSettings;
import io.feedberg.storage.LocalFileIO;
import io.feedberg.storage.TableFolder;
import io.feedberg.table.IngestTables;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.apache.commons.io.file.PathUtils;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NamespaceNotEmptyException;
import org.apache.iceberg.io.SupportsPrefixOperations;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * An entries table that is thrown away, with any tables that a run adds to it. It stands beside the
 * real one, so it has the same rights and storage.
 */
final class ScratchTable implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(ScratchTable.class);

  private final CatalogSettings settings;
  private final IngestTables tables;
  private final List<Namespace> newNamespaces = new ArrayList<>();

  ScratchTable(CatalogSettings real) {
    String name = real.table() + "_check_" + UUID.randomUUID().toString().substring(0, 8);
    settings = new CatalogSettings(real.uri(), real.warehouse(), real.properties(), name);
    tables = IngestTables.open(settings);
  }

  CatalogSettings settings() {
    return settings;
  }

  TableIdentifier name() {
    return tables.name();
  }

  Table create() {
    String[] levels = name().namespace().levels();
    for (int depth = levels.length; depth > 0; depth--) {
      Namespace namespace = Namespace.of(Arrays.copyOf(levels, depth));
      if (!namespaces().namespaceExists(namespace)) {
        newNamespaces.add(namespace);
      }
    }
    return tables.entries();
  }

  /** The table as it is now, in a handle of its own, as another process would have it. */
  Table load() {
    return tables.catalog().loadTable(name());
  }

  void remove() {
    if (tables.find("").isPresent()) {
      drop(name());
      tables.catalog().listTables(name().namespace()).stream()
          .filter(table -> table.name().startsWith(name().name() + "_"))
          .forEach(this::drop);
    }
    try {
      newNamespaces.stream()
          .filter(namespaces()::namespaceExists)
          .forEach(namespaces()::dropNamespace);
    } catch (NamespaceNotEmptyException e) {
      LOG.debug("A run has begun to use the namespace", e);
    }
  }

  /** Some catalogs refuse to purge a table, and others refuse to drop one without. */
  private void drop(TableIdentifier name) {
    Table scratch = tables.catalog().loadTable(name);
    try {
      tables.catalog().dropTable(name, /* purge= */ true);
    } catch (RuntimeException e) {
      LOG.debug("Cannot purge {}", name, e);
      tables.catalog().dropTable(name, /* purge= */ false);
    }
    // Only a location that has the table's name in it is sure to hold nothing else.
    if (scratch.location().contains(name.name()) && !new TableFolder(scratch).isManaged()) {
      deleteLeftovers(scratch);
    }
  }

  /** A purge misses the files of refused commits, and a dropped table's keys may have lapsed. */
  private static void deleteLeftovers(Table scratch) {
    try {
      if (LocalFileIO.isLocal(scratch.location())) {
        PathUtils.deleteDirectory(LocalFileIO.path(scratch.location()));
      } else if (scratch.io() instanceof SupportsPrefixOperations io) {
        io.listPrefix(scratch.location() + "/").forEach(file -> io.deleteFile(file.location()));
      }
    } catch (IOException | RuntimeException e) {
      LOG.debug("Cannot delete all under {}", scratch.location(), e);
    }
  }

  private SupportsNamespaces namespaces() {
    return (SupportsNamespaces) tables.catalog();
  }

  @Override
  public void close() {
    tables.close();
  }
}
