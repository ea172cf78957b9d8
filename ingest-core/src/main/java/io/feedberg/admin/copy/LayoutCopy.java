package io.feedberg.admin.copy;

import io.feedberg.catalog.TableCreator;
import io.feedberg.catalog.TableException;
import io.feedberg.catalog.TableRemover;
import io.feedberg.storage.TableFolder;
import io.feedberg.table.EntriesLayout;
import io.feedberg.table.IngestTables;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.PartitionSpecParser;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.TableIdentifier;

/** Makes an empty table with the source's schemas, partitioning, sort order and properties. */
record LayoutCopy(Table source, Catalog catalog, TableIdentifier name) {
  /** A catalog numbers schemas from 0 without a gap, and the logs name them by their IDs. */
  static void requirePossible(Table source) {
    if (source.schemas().keySet().stream().anyMatch(id -> id >= source.schemas().size())) {
      throw new TableException(
          "cannot copy %s with its schema IDs, since another tool has removed some of its schemas"
              .formatted(IngestTables.nameOf(source)));
    }
  }

  /** The table has these properties from its first moment. */
  void create(Map<String, String> marks) {
    List<Schema> schemas = List.copyOf(new TreeMap<>(source.schemas()).values());
    Schema first = schemas.get(0);
    Table target =
        new TableCreator(catalog, name)
            .create(
                first,
                table ->
                    table
                        .withPartitionSpec(specFor(first))
                        .withProperty(TableProperties.FORMAT_VERSION, "2")
                        .withProperties(marks));
    if (!target.properties().entrySet().containsAll(marks.entrySet())) {
      throw new TableException("another process has just created " + name + " in the target");
    }
    FieldIds ids = FieldIds.between(first, target.schema());
    if (!ids.isPermutation()) {
      throw abandon("it assigns field IDs that the source's later columns may have");
    } else if (!ids.isIdentity()
        && source.properties().containsKey(CopyProperties.FORMAT)
        && !EntriesLayout.isCurrent(source)) {
      throw abandon(
          "it renumbers fields; run `feedberg ingest` on the source once, which upgrades it for that");
    }
    evolve(target, schemas, ids);
    if (target.schema().schemaId() != source.schema().schemaId()
        || !schemas.stream().map(ids::of).allMatch(schema -> has(target, schema))) {
      throw abandon("it does not keep the IDs of the schemas and columns that it is given");
    }
    if (new TableFolder(target).isManaged()) {
      TableCreator.leaveRetentionToTheStore(target);
    }
  }

  /** Partitioning by a later column has to wait for that column's schema. */
  private PartitionSpec specFor(Schema first) {
    return source.spec().fields().stream()
            .allMatch(field -> first.findField(field.sourceId()) != null)
        ? PartitionSpecParser.fromJson(first, PartitionSpecParser.toJson(source.spec()))
        : PartitionSpec.unpartitioned();
  }

  private void evolve(Table target, List<Schema> schemas, FieldIds ids) {
    TableOperations operations = ((HasTableOperations) target).operations();
    TableMetadata base = operations.current();
    TableMetadata.Builder next = TableMetadata.buildFrom(base);
    schemas.stream().skip(1).map(ids::of).forEach(next::addSchema);
    Schema current = ids.of(source.schema());
    next.setCurrentSchema(current.schemaId())
        .setDefaultPartitionSpec(ids.of(source.spec(), current))
        .setDefaultSortOrder(ids.of(source.sortOrder(), current))
        .setProperties(CopyProperties.carried(source, ids));
    operations.commit(base, next.build());
    target.refresh();
  }

  private static boolean has(Table table, Schema schema) {
    Schema stored = table.schemas().get(schema.schemaId());
    return stored != null && stored.sameSchema(schema);
  }

  private TableException abandon(String habit) {
    new TableRemover(catalog, name).remove();
    return new TableException("cannot copy " + name + " to this catalog, since " + habit);
  }
}
