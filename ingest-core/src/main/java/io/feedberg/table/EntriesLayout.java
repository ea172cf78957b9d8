package io.feedberg.table;

import io.feedberg.catalog.TableException;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** How the entries table is made, and what it takes for an existing table to serve as one. */
final class EntriesLayout {
  static final Schema SCHEMA =
      new Schema(
          Arrays.stream(Column.values()).map(Column::field).toList(),
          Set.of(Column.FEED.field().fieldId(), Column.ID.field().fieldId()));

  /** The version of feedberg's own conventions: the hash, the index and the properties. */
  static final String FORMAT = "feedberg.format";

  private static final String CURRENT_FORMAT = "1";

  private EntriesLayout() {}

  static Catalog.TableBuilder configure(Catalog.TableBuilder table) {
    Map<String, String> properties = sharedProperties(Duration.ofDays(7));
    properties.put(FORMAT, CURRENT_FORMAT);
    properties.putAll(History.first());
    properties.put(TableProperties.WRITE_TARGET_FILE_SIZE_BYTES, String.valueOf(32 << 20));
    // An edit rewrites the manifest of its file, so each holds only a few hundred.
    properties.put(TableProperties.MANIFEST_TARGET_SIZE_BYTES, String.valueOf(16 << 10));
    properties.put("write.spark.fanout.enabled", "false");
    properties.put(TableProperties.METRICS_MODE_COLUMN_CONF_PREFIX + "feed", "truncate(64)");
    for (Column column :
        List.of(
            Column.ID,
            Column.GUID,
            Column.TITLE,
            Column.LINK,
            Column.SUMMARY,
            Column.CONTENT,
            Column._HASH)) {
      properties.put(
          TableProperties.METRICS_MODE_COLUMN_CONF_PREFIX + column.originalName(), "none");
    }
    return table
        .withPartitionSpec(
            PartitionSpec.builderFor(SCHEMA).day(Column.PUBLISHED.originalName()).build())
        .withProperties(properties);
  }

  /** What all of feedberg's tables are created with. */
  static Map<String, String> sharedProperties(Duration timeTravel) {
    Map<String, String> properties = new HashMap<>();
    properties.put(TableProperties.FORMAT_VERSION, "2");
    properties.put(TableProperties.PARQUET_COMPRESSION, "zstd");
    properties.put(TableProperties.METADATA_DELETE_AFTER_COMMIT_ENABLED, "true");
    properties.put(TableProperties.METADATA_PREVIOUS_VERSIONS_MAX, "20");
    properties.put(TableProperties.MAX_SNAPSHOT_AGE_MS, String.valueOf(timeTravel.toMillis()));
    // Upkeep merges manifests by day, where a commit would merge them by age.
    properties.put(TableProperties.MANIFEST_MERGE_ENABLED, "false");
    return properties;
  }

  /**
   * A table that feedberg made has its columns by ID, through any rename. Another has them by name.
   */
  static Types.@Nullable NestedField find(Table table, Schema schema, Column column) {
    Types.NestedField byId =
        table.properties().containsKey(FORMAT) ? schema.findField(column.field().fieldId()) : null;
    return byId != null ? byId : schema.asStruct().field(column.originalName());
  }

  static void check(Table table) {
    String fault = fault(table);
    if (fault != null) {
      throw unusable(table, fault);
    }
  }

  static TableException unusable(Table table, String fault) {

    return new TableException(
        "cannot use the table "
            + IngestTables.nameOf(table)
            + ": "
            + fault
            + ". It is untouched; choose another name with --table");
  }

  private static @Nullable String fault(Table table) {
    if (!table.properties().getOrDefault(FORMAT, CURRENT_FORMAT).equals(CURRENT_FORMAT)) {
      return "a newer feedberg wrote it";
    } else if (TableUtil.formatVersion(table) > 2) {
      return "it has Iceberg format version "
          + TableUtil.formatVersion(table)
          + ", whose row lineage feedberg does not keep";
    }
    Set<Integer> alwaysFilled = new HashSet<>();
    for (Column column : Column.values()) {
      Types.NestedField found = find(table, table.schema(), column);
      if (found == null) {
        return "it has no column " + column.originalName();
      } else if (!sameShape(found.type(), column.field().type())) {
        return "its column "
            + found.name()
            + " is a "
            + found.type()
            + ", not a "
            + column.field().type();
      } else if (column.field().isRequired()) {
        alwaysFilled.add(found.fieldId());
      }
    }
    return table.schema().columns().stream()
        .filter(column -> column.isRequired() && !alwaysFilled.contains(column.fieldId()))
        .map(column -> "its column " + column.name() + " is required, and entries may lack it")
        .findFirst()
        .orElse(null);
  }

  private static boolean sameShape(Type found, Type wanted) {
    if (found.typeId() != wanted.typeId() || !wanted.isNestedType()) {
      return found.equals(wanted);
    }
    List<Types.NestedField> has = found.asNestedType().fields();
    List<Types.NestedField> needs = wanted.asNestedType().fields();
    return has.size() == needs.size()
        && IntStream.range(0, has.size())
            .allMatch(i -> sameShape(has.get(i).type(), needs.get(i).type()));
  }
}
