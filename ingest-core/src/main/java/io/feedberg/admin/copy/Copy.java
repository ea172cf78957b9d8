package io.feedberg.admin.copy;

import io.feedberg.catalog.CatalogLoader;
import io.feedberg.config.CaFile;
import io.feedberg.config.CatalogSettings;
import io.feedberg.table.IngestTables;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Copies entries tables to another catalog, with all that their next run needs. The source is only
 * read. Doing it again goes on where an interrupted copy stopped.
 *
 * @param tables the entries tables; one that does not exist yet is passed over
 */
public record Copy(CatalogSettings from, CatalogSettings to, List<String> tables) {
  /** A table whose rows have been written and read back. */
  public record Copied(String table, long rows) {}

  /** The source's properties that a target takes. One catalog's login is never sent to another. */
  public static Map<String, String> sharedProperties(CatalogSettings from, @Nullable String toUri) {
    Map<String, String> properties = new HashMap<>(from.properties());
    if (from.uri() != null && !from.uri().equals(toUri)) {
      properties.keySet().removeIf(key -> !key.equals(CaFile.PROPERTY));
    }
    return properties;
  }

  /**
   * Copies, and reports each table when it has been checked.
   *
   * @throws io.feedberg.config.ConfigException before anything is created, if the target is not
   *     valid or already holds one of the tables
   */
  public void run(Consumer<Copied> progress) {
    String address = CatalogLoader.of(to).address();
    try (IngestTables source = IngestTables.look(CatalogLoader.readingOnly(from))) {
      List<EntriesCopy> left = left(existing(source), address);
      try (IngestTables target = IngestTables.open(to)) {
        left.forEach(copy -> copy.run(target.forTable(copy.name()), progress));
      }
    }
  }

  /** If no table exists, the first says so. */
  private List<EntriesCopy> existing(IngestTables source) {
    List<IngestTables> all = tables.stream().map(source::forTable).toList();
    List<IngestTables> existing = all.stream().filter(each -> each.find("").isPresent()).toList();
    return (existing.isEmpty() ? all : existing).stream().map(EntriesCopy::new).toList();
  }

  /** A finished table is in the way only if there is no other left to copy. */
  private List<EntriesCopy> left(List<EntriesCopy> all, String address) {
    try (IngestTables target = IngestTables.look(to)) {
      List<EntriesCopy> left =
          all.stream().filter(copy -> !copy.isDone(target.forTable(copy.name()))).toList();
      (left.isEmpty() ? all : left)
          .forEach(copy -> copy.requireRoom(target.forTable(copy.name()), address));
      return left;
    }
  }
}
