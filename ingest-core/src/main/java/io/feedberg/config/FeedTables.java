package io.feedberg.config;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sorts feeds into their tables. */
public final class FeedTables {
  /** What the names of an entries table and of the tables beside it end in. */
  public static final List<String> SUFFIXES =
      List.of("", "_runs", "_feeds", "_rejects", "_changes", "_alerts");

  private FeedTables() {}

  /**
   * Each table's settings and feeds, in the order of their first feeds.
   *
   * @param catalog names the table of the feeds that name none
   * @throws ConfigException if two tables' names collide, or the feeds of one disagree on its
   *     layout
   */
  public static Map<CatalogSettings, List<Feed>> of(
      CatalogSettings catalog, List<Feed> feeds, Map<String, String> environment) {
    Map<CatalogSettings, List<Feed>> tables = new LinkedHashMap<>();
    for (Feed feed : feeds) {
      String name = feed.table().name();
      tables
          .computeIfAbsent(
              name == null ? catalog : catalog.withTable(Variables.expand(name, environment)),
              absent -> new ArrayList<>())
          .add(feed);
    }
    tables.forEach(
        (table, ofTable) -> {
          layout(ofTable);
          SUFFIXES.stream()
              .filter(suffix -> !suffix.isEmpty())
              .map(ending -> table.withTable(table.table() + ending))
              .filter(tables::containsKey)
              .findAny()
              .ifPresent(
                  taken -> {
                    throw new ConfigException(
                        "the table "
                            + taken.table()
                            + " belongs to "
                            + table.table()
                            + "; give its feed another `table`");
                  });
        });
    return tables.isEmpty() ? Map.of(catalog, List.of()) : tables;
  }

  /** What the feeds of one table ask of its layout. */
  public static TableSettings layout(List<Feed> feeds) {
    return new TableSettings(
        null,
        agreed("partition_by", feeds, TableSettings::partitionBy),
        agreed("sort_by", feeds, TableSettings::sortBy));
  }

  private static @Nullable List<TableSettings.Term> agreed(
      String key,
      List<Feed> feeds,
      Function<TableSettings, @Nullable List<TableSettings.Term>> setting) {
    List<List<TableSettings.Term>> asked =
        feeds.stream()
            .flatMap(
                feed ->
                    Stream.ofNullable(setting.apply(feed.table()))
                        .map(terms -> inColumns(terms, feed)))
            .distinct()
            .toList();
    if (asked.size() > 1) {
      throw new ConfigException(
          "feeds of one table have `%s` %s and %s; make them agree, or give one a `table` of its own"
              .formatted(key, asked.get(0), asked.get(1)));
    }
    return asked.isEmpty() ? null : asked.get(0);
  }

  /** The fields that hold the two dates have no column under their own names. */
  private static List<TableSettings.Term> inColumns(List<TableSettings.Term> terms, Feed feed) {
    Map<String, String> dates = new HashMap<>();
    Optional.ofNullable(feed.updated()).ifPresent(field -> dates.put(Names.of(field), "updated"));
    Optional.ofNullable(feed.published())
        .ifPresent(field -> dates.put(Names.of(field), "published"));
    return terms.stream()
        .map(
            term ->
                new TableSettings.Term(
                    term.transform(),
                    dates.getOrDefault(term.column(), term.column()),
                    term.descending()))
        .toList();
  }
}
