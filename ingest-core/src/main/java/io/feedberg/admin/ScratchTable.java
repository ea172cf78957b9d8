package io.feedberg.admin;

import io.feedberg.catalog.TableRemover;
import io.feedberg.config.CatalogSettings;
import io.feedberg.config.FeedTables;
import io.feedberg.table.IngestTables;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NamespaceNotEmptyException;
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
    dropTables();
    try {
      newNamespaces.stream()
          .filter(namespaces()::namespaceExists)
          .forEach(namespaces()::dropNamespace);
    } catch (NamespaceNotEmptyException e) {
      LOG.debug("A run has begun to use the namespace", e);
    }
  }

  /** One that cannot be dropped does not keep the others. */
  private void dropTables() {
    List<RuntimeException> failures = new ArrayList<>();
    for (String suffix : FeedTables.SUFFIXES) {
      try {
        if (tables.find(suffix).isPresent()) {
          new TableRemover(tables.catalog(), tables.named(suffix)).remove();
        }
      } catch (RuntimeException e) {
        failures.add(e);
      }
    }
    if (!failures.isEmpty()) {
      throw failures.get(0);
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
