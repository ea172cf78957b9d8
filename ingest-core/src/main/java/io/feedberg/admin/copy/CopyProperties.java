package io.feedberg.admin.copy;

import io.feedberg.merge.Digest;
import io.feedberg.storage.Snapshots;
import io.feedberg.storage.StrictTransaction;
import io.feedberg.table.EntriesLayout;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;

/** The table properties that a copy carries, and those by which it knows its own tables. */
final class CopyProperties {
  /** Holds {@code UUID@VERSION}: the source's entries table, and the state that is copied. */
  static final String ORIGIN = "feedberg.copy-of";

  static final String FORMAT = "feedberg.format";

  /** No command takes an entries table of an unknown format, so none works on half a copy. */
  static final Map<String, String> UNFINISHED = Map.of(FORMAT, EntriesLayout.UNFINISHED_COPY);

  private static final String FIXED_IDS = "feedberg.fixed-columns";
  private static final Pattern ID_IN_FIXED_IDS = Pattern.compile("(?<==)\\d+");
  private static final Pattern ID_IN_KEY =
      Pattern.compile("(?<=^feedberg\\.column\\.|\\.widened\\.)\\d+");

  /** These name the source's files, folders or snapshots, or are set last. */
  private static final Set<String> LEFT_BEHIND =
      Set.of(
          ORIGIN,
          FORMAT,
          "feedberg.compacted-at",
          "feedberg.deliveries",
          "feedberg.first-deliveries",
          "feedberg.history",
          "feedberg.index",
          "feedberg.key-index",
          "feedberg.pending-changes",
          "location",
          "write.folder-storage.path",
          "write.object-storage.path",
          TableProperties.DEFAULT_NAME_MAPPING,
          TableProperties.WRITE_DATA_LOCATION,
          TableProperties.WRITE_LOCATION_PROVIDER_IMPL,
          TableProperties.WRITE_METADATA_LOCATION);

  private CopyProperties() {}

  static Map<String, String> carried(Table source, FieldIds ids) {
    Map<String, String> carried = new HashMap<>();
    source.properties().forEach((key, value) -> carried.put(ids.in(key, ID_IN_KEY), value));
    carried.computeIfPresent(FIXED_IDS, (key, value) -> ids.in(value, ID_IN_FIXED_IDS));
    carried.keySet().removeAll(LEFT_BEHIND);
    if (carried.keySet().removeIf(key -> key.startsWith("nessie."))) {
      carried.remove(TableProperties.GC_ENABLED);
    }
    return carried;
  }

  /** Changes whenever there is something else to copy from one of the two. */
  static String origin(Table entries, Table table) {
    return entries.uuid() + "@" + Digest.of(state(entries) + state(table)).hex();
  }

  private static String state(Table table) {
    Map<String, String> own = new TreeMap<>(table.properties());
    own.keySet().removeIf(key -> !key.startsWith("feedberg."));
    return table.uuid() + " " + Snapshots.currentId(table) + " " + table.schema().schemaId() + own;
  }

  static String originOf(Table copy) {
    return copy.properties().getOrDefault(ORIGIN, "");
  }

  static boolean isUnfinished(Table entries) {
    return entries.properties().entrySet().containsAll(UNFINISHED.entrySet());
  }

  static void finish(Table sourceEntries, StrictTransaction targetEntries) {
    String format = sourceEntries.properties().get(FORMAT);
    if (format == null) {
      targetEntries.table().updateProperties().remove(FORMAT).commit();
    } else {
      targetEntries.setProperty(FORMAT, format);
    }
  }
}
