package io.feedberg.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.feedberg.catalog.TableException;
import io.feedberg.storage.LocalFileIO;
import io.feedberg.table.IngestTables;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.apache.commons.io.file.PathUtils;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NamespaceNotEmptyException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.SupportsPrefixOperations;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A table beside the real ones, so with the same rights and storage, that is thrown away. */
final class ScratchTable {
  private static final Logger LOG = LoggerFactory.getLogger(ScratchTable.class);
  private static final Schema SCHEMA =
      new Schema(Types.NestedField.optional(1, "id", Types.StringType.get()));

  private final IngestTables tables;
  private final String suffix = "_check_" + UUID.randomUUID().toString().substring(0, 8);
  private final List<Namespace> newNamespaces = new ArrayList<>();
  private @Nullable Table table;

  ScratchTable(IngestTables tables) {
    this.tables = tables;
  }

  TableIdentifier name() {
    return tables.named(suffix);
  }

  void create() {
    String[] levels = name().namespace().levels();
    for (int depth = levels.length; depth > 0; depth--) {
      Namespace namespace = Namespace.of(Arrays.copyOf(levels, depth));
      if (!namespaces().namespaceExists(namespace)) {
        newNamespaces.add(namespace);
      }
    }
    table = tables.create(suffix, SCHEMA, UnaryOperator.identity());
  }

  /** The table as it is now, in a handle of its own, as another process would have it. */
  Table load() {
    return tables.catalog().loadTable(name());
  }

  void writeReadAndDelete() {
    Table scratch = Objects.requireNonNull(table);
    FileIO io = scratch.io();
    String location = scratch.locationProvider().newDataLocation("probe");
    byte[] written = suffix.getBytes(UTF_8);
    String doing = "write";
    try {
      try (OutputStream out = io.newOutputFile(location).createOrOverwrite()) {
        out.write(written);
      }
      doing = "read";
      try (InputStream in = io.newInputFile(location).newStream()) {
        if (!Arrays.equals(in.readAllBytes(), written)) {
          throw new IOException("it is not what was written");
        }
      }
      doing = "delete";
      io.deleteFile(location);
    } catch (IOException | RuntimeException e) {
      throw new TableException("cannot " + doing + " " + location, e);
    }
  }

  void remove() {
    if (table != null) {
      drop(table);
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
  private void drop(Table scratch) {
    try {
      tables.catalog().dropTable(name(), /* purge= */ true);
    } catch (RuntimeException e) {
      LOG.debug("Cannot purge {}", name(), e);
      tables.catalog().dropTable(name(), /* purge= */ false);
    }
    // Only a location that has the table's name in it is sure to hold nothing else.
    if (scratch.location().contains(suffix)) {
      deleteLeftovers(scratch);
    }
  }

  /** A purge misses the files of refused commits, and a dropped table's keys may have lapsed. */
  private static void deleteLeftovers(Table scratch) {
    try {
      if (LocalFileIO.isLocal(scratch.location())) {
        PathUtils.deleteDirectory(LocalFileIO.path(scratch.location()));
      } else if (scratch.io() instanceof SupportsPrefixOperations io) {
        io.deletePrefix(scratch.location() + "/");
      }
    } catch (IOException | RuntimeException e) {
      LOG.debug("Cannot delete all under {}", scratch.location(), e);
    }
  }

  private SupportsNamespaces namespaces() {
    return (SupportsNamespaces) tables.catalog();
  }
}
