package io.feedberg.table;

import io.feedberg.catalog.TableException;
import io.feedberg.storage.StrictTransaction;
import java.time.Duration;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.PropertyUtil;
import org.jspecify.annotations.Nullable;

/** How the entries table is made, and what it takes for an existing table to serve as one. */
public final class EntriesLayout {
  /** Stands in place of the format while {@code copy} fills a table. */
  public static final String UNFINISHED_COPY = "unfinished-copy";

  /** The version of feedberg's own conventions: the hash, the index and the properties. */
  private static final String FORMAT = "feedberg.format";

  private static final String CURRENT_FORMAT = "2";
  private static final String FIRST_FORMAT = "1";

  /**
   * Holds {@code NAME=ID} for each of feedberg's own columns. A catalog may number them as it
   * likes.
   */
  private static final String FIXED_IDS = "feedberg.fixed-columns";

  /** In a table that another tool made, the last ID of the columns that it came with. */
  private static final String COPIED_THROUGH = "feedberg.copied-through";

  /** Their bounds would prune nothing. */
  private static final List<Column> WITHOUT_METRICS =
      List.of(
          Column.ID,
          Column.GUID,
          Column.TITLE,
          Column.LINK,
          Column.SUMMARY,
          Column.CONTENT,
          Column._HASH);

  private EntriesLayout() {}

  /** A new table's columns, with those of these that a table may lack. */
  static Schema schema(Set<Column> needed) {
    return new Schema(
        Arrays.stream(Column.values())
            .filter(column -> !Column.OF_POSTS.contains(column) || needed.contains(column))
            .map(Column::field)
            .toList(),
        Set.of(Column.FEED.field().fieldId(), Column.ID.field().fieldId()));
  }

  static Catalog.TableBuilder configure(Catalog.TableBuilder table, Schema schema) {
    Map<String, String> properties = sharedProperties(Duration.ofDays(7));
    properties.put(FORMAT, CURRENT_FORMAT);

    properties.put(TableProperties.WRITE_TARGET_FILE_SIZE_BYTES, String.valueOf(32 << 20));
    // An edit rewrites the manifest of its file, so each holds only a few hundred.
    properties.put(TableProperties.MANIFEST_TARGET_SIZE_BYTES, String.valueOf(16 << 10));
    properties.put(TableProperties.MERGE_MODE, "merge-on-read");
    properties.put("write.spark.fanout.enabled", "false");
    properties.put(TableProperties.METRICS_MODE_COLUMN_CONF_PREFIX + "feed", "truncate(64)");
    WITHOUT_METRICS.stream()
        .filter(column -> schema.findField(column.originalName()) != null)
        .forEach(
            column ->
                properties.put(
                    TableProperties.METRICS_MODE_COLUMN_CONF_PREFIX + column.originalName(),
                    "none"));
    return table
        .withPartitionSpec(
            PartitionSpec.builderFor(schema).day(Column.PUBLISHED.originalName()).build())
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
    // Maintenance merges manifests by day, where a commit would merge them by age.
    properties.put(TableProperties.MANIFEST_MERGE_ENABLED, "false");
    return properties;
  }

  public static boolean isCurrent(Table table) {
    return CURRENT_FORMAT.equals(table.properties().get(FORMAT));
  }

  /** Marks a table of format 1, or one that another tool made, as one of today's format. */
  public static void upgrade(StrictTransaction transaction) {
    Table table = transaction.table();
    recordIds(transaction);
    if (!table.properties().containsKey(FORMAT)) {
      transaction.setProperty(COPIED_THROUGH, String.valueOf(table.schema().highestFieldId()));
    }
    // Its key index lacks the entries for enclosures and links, so the next merge builds a new one.
    table.updateProperties().remove("feedberg.index").set(FORMAT, CURRENT_FORMAT).commit();
  }

  /**
   * Whether the column came with a table that another tool made, perhaps as a copy of feedberg's.
   */
  static boolean cameWithTable(Table table, Types.NestedField column) {
    return !table.properties().containsKey(FORMAT)
        || column.fieldId() <= PropertyUtil.propertyAsInt(table.properties(), COPIED_THROUGH, 0);
  }

  /** From then on, feedberg's own columns are found through any rename. */
  static void recordIds(StrictTransaction transaction) {
    Table table = transaction.table();
    Map<Column, Types.NestedField> fixed = find(table, table.schema());
    for (Column column : WITHOUT_METRICS) {
      Types.NestedField field = fixed.get(column);
      if (field != null && transaction.base().schema().findField(field.fieldId()) == null) {
        transaction.setProperty(
            TableProperties.METRICS_MODE_COLUMN_CONF_PREFIX + field.name(), "none");
      }
    }
    transaction.setProperty(
        FIXED_IDS,
        fixed.entrySet().stream()
            .map(found -> found.getKey().originalName() + "=" + found.getValue().fieldId())
            .collect(Collectors.joining(",")));
  }

  /** feedberg's own columns in a schema: by their recorded IDs, or else by name. */
  static Map<Column, Types.NestedField> find(Table table, Schema schema) {
    Map<String, Integer> ids = ids(table, schema);
    Map<Column, Types.NestedField> found = new EnumMap<>(Column.class);
    for (Column column : Column.values()) {
      Types.NestedField field =
          schema.asStruct().field(ids.getOrDefault(column.originalName(), -1));
      if (field == null) {
        field = schema.asStruct().field(column.originalName());
        field =
            field == null
                    || ids.containsValue(field.fieldId())
                    || ColumnMapping.of(table.properties(), field.fieldId()) != null
                ? null
                : field;
      }
      if (field != null) {
        found.put(column, field);
      }
    }
    return found;
  }

  private static Map<String, Integer> ids(Table table, Schema schema) {
    Map<String, Integer> ids = new HashMap<>();
    String recorded = table.properties().get(FIXED_IDS);
    if (recorded != null) {
      for (String pair : recorded.split(",", -1)) {
        ids.put(
            pair.substring(0, pair.indexOf('=')),
            Integer.valueOf(pair.substring(pair.indexOf('=') + 1)));
      }
    } else if (FIRST_FORMAT.equals(table.properties().get(FORMAT))) {
      // That format could fill a table only where the catalog kept the IDs that it was given.
      EnumSet.range(Column.FEED, Column._RUN_ID)
          .forEach(column -> ids.put(column.originalName(), column.field().fieldId()));
      if (!ids.values().stream().allMatch(id -> schema.asStruct().field(id) != null)) {
        ids.clear();
      }
    }
    return ids;
  }

  static void check(Table table) {
    if (UNFINISHED_COPY.equals(table.properties().get(FORMAT))) {
      throw new TableException(
          "cannot use the table "
              + IngestTables.nameOf(table)
              + ": it is an unfinished copy; run `feedberg copy` again to complete it");
    }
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
    if (!List.of(FIRST_FORMAT, CURRENT_FORMAT)
        .contains(table.properties().getOrDefault(FORMAT, CURRENT_FORMAT))) {
      return "a newer feedberg wrote it";
    } else if (TableUtil.formatVersion(table) > 2) {
      return "it has Iceberg format version "
          + TableUtil.formatVersion(table)
          + ", whose row lineage feedberg does not keep";
    }
    Set<Integer> alwaysFilled = new HashSet<>();
    Map<Column, Types.NestedField> fixed = find(table, table.schema());
    for (Column column : Column.values()) {
      Types.NestedField found = fixed.get(column);
      if (found == null) {
        if (!column.isAddedOnDemand()) {
          return "it has no column " + column.originalName();
        }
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
