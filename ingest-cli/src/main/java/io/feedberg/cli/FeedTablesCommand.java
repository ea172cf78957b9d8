package io.feedberg.cli;

import io.feedberg.cli.output.Terminal;
import io.feedberg.config.CatalogSettings;
import io.feedberg.config.ConfigException;
import io.feedberg.config.Feed;
import io.feedberg.config.FeedNames;
import io.feedberg.config.FeedTables;
import io.feedberg.config.FeedsFile;
import io.feedberg.table.IngestTables;
import java.io.Console;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** A command that finds its tables from the feeds file, unless {@code --table} names one. */
abstract class FeedTablesCommand extends TableCommand {
  @CommandLine.Spec private CommandLine.Model.@Nullable CommandSpec spec;

  FeedTablesCommand(Invocation invocation) {
    super(invocation);
  }

  /** Each table, with its feeds. */
  final Map<CatalogSettings, List<Feed>> tablesWithFeeds(CatalogSettings settings, FeedsFile file) {
    Map<CatalogSettings, List<Feed>> tables =
        FeedTables.of(settings, file.feeds(), invocation.environment());
    boolean isNamed =
        Objects.requireNonNull(spec).commandLine().getParseResult().hasMatchedOption("--table");
    return isNamed ? Map.of(settings, tables.getOrDefault(settings, List.of())) : tables;
  }

  /** Visits each table that exists. If none does, it visits the first, which then says so. */
  final void forEachTable(CatalogSettings settings, FeedsFile file, Consumer<IngestTables> action) {
    try (IngestTables catalog = IngestTables.look(settings)) {
      List<IngestTables> all =
          tablesWithFeeds(settings, file).keySet().stream()
              .map(table -> catalog.forTable(table.table()))
              .toList();
      List<IngestTables> existing =
          all.stream()
              .filter(tables -> tables.find("").isPresent() || tables.find("_runs").isPresent())
              .toList();
      (existing.isEmpty() ? all.subList(0, 1) : existing).forEach(action);
    }
  }

  /** The table of this feed, or else the only one. */
  final CatalogSettings tableOf(@Nullable String feed, CatalogSettings settings, FeedsFile file) {
    Map<CatalogSettings, List<Feed>> tables = tablesWithFeeds(settings, file);
    for (Map.Entry<CatalogSettings, List<Feed>> table : tables.entrySet()) {
      if (tables.size() == 1
          || table.getValue().stream()
              .anyMatch(
                  known ->
                      Objects.requireNonNullElseGet(
                              known.name(), () -> FeedNames.ofUrl(known.source()))
                          .equals(feed))) {
        return table.getKey();
      }
    }
    if (tables.containsKey(settings)) {
      if (feed == null) {
        terminal.note(
            "This is "
                + settings.table()
                + ". For another of the feeds file's tables, add --feed or --table.");
      }
      return settings;
    }
    throw new ConfigException(
        "the feeds file has the tables "
            + tables.keySet().stream().map(CatalogSettings::table).collect(Collectors.joining(", "))
            + "; choose one with --feed or --table");
  }

  /** What {@code --limit} and {@code --all} come to. */
  /** Asks on a terminal. Anywhere else only {@code --yes} will do. */
  @SuppressWarnings("SystemConsoleNull") // From JDK 22 on, the width alone tells a pipe.
  final void confirm(String question) {
    Console console = System.console();
    if (console == null || terminal.width() == Terminal.UNLIMITED) {
      throw new ConfigException("nothing was changed; add --yes to do this");
    }
    terminal.flush();
    String answer = console.readLine("%s [y/N] ", question);
    if (answer == null || !answer.strip().matches("(?i)y|yes")) {
      throw new ConfigException("nothing was changed");
    }
  }

  /** A feed's settings, or the defaults for one that the file lacks. */
  static Feed settingsOf(String name, FeedsFile file) {
    return FeedNames.resolve(file.feeds()).stream()
        .filter(feed -> name.equals(feed.name()))
        .findFirst()
        .orElse(file.defaults());
  }
}
