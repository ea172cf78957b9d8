package io.feedberg.cli;

import io.feedberg.admin.copy.Copy;
import io.feedberg.cli.output.Words;
import io.feedberg.config.CatalogSettings;
import io.feedberg.config.ConfigException;
import io.feedberg.config.FeedsFile;
import io.feedberg.config.Secrets;
import io.feedberg.config.Variables;
import io.feedberg.storage.LocalFileIO;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "copy",
    header = "Copy the tables to another folder or catalog.",
    description =
        "It carries the rows, schemas, logs and deliveries, so that runs go on there where they stopped here. The source is only read. Run it again to resume.",
    footer = {
      "  feedberg copy --to-warehouse /data/lake",
      "  feedberg copy -c feeds.yaml --to-catalog https://catalog.example.com --to-property 'token=$${TOKEN}'"
    })
final class CopyCommand extends FeedTablesCommand {
  @Option(
      names = "--to-warehouse",
      order = 1,
      paramLabel = "DIR|NAME",
      description = "The target's folder; or with --to-catalog, its name for a warehouse.")
  private @Nullable String toWarehouse;

  @Option(
      names = "--to-catalog",
      order = 2,
      paramLabel = "URL",
      description = "The target's Iceberg REST catalog.")
  private @Nullable String toCatalog;

  @Option(
      names = "--to-property",
      order = 3,
      paramLabel = "KEY=VALUE",
      description = "An Iceberg catalog property of the target.")
  private Map<String, String> toProperties = new LinkedHashMap<>();

  CopyCommand(Invocation invocation) {
    super(invocation);
  }

  @Override
  int run(CatalogSettings settings, FeedsFile file) {
    CatalogSettings target = target(settings);
    terminal.hide(Secrets.of(both(settings, target), file.feeds(), invocation.environment()));
    List<String> tables =
        tablesWithFeeds(settings, file).keySet().stream().map(CatalogSettings::table).toList();
    List<Map<String, Object>> report = new ArrayList<>();
    new Copy(settings, target, tables)
        .run(
            copied -> {
              report.add(Map.of("table", copied.table(), "rows", copied.rows()));
              if (!json) {
                terminal.line(
                    copied.table()
                        + ": "
                        + Words.count(copied.rows(), "row")
                        + " copied and checked");
                terminal.flush();
              }
            });
    if (json) {
      terminal.json(Map.of("tables", report));
    }
    terminal.note("The copy is complete. Point your runs at it; the source is as it was.");
    return Exit.OK;
  }

  private CatalogSettings target(CatalogSettings source) {
    String uri = toCatalog == null ? null : expanded(toCatalog);
    String place = toWarehouse == null ? null : expanded(toWarehouse);
    if (uri == null && (place == null || place.isBlank())) {
      throw new ConfigException("name the target with --to-warehouse or --to-catalog");
    } else if (uri == null
        && place != null
        && place.contains("://")
        && !LocalFileIO.isLocal(place)) {
      throw new ConfigException(
          "--to-warehouse alone takes a local folder; for "
              + place
              + ", name a REST catalog with --to-catalog");
    }
    Map<String, String> properties = Copy.sharedProperties(source, uri);
    toProperties.forEach((key, value) -> properties.put(key, expanded(value)));
    return new CatalogSettings(uri, place, Map.copyOf(properties), source.table());
  }

  /** Settings that have the secrets of both. A key that is doubled still reads as what it is. */
  private static CatalogSettings both(CatalogSettings source, CatalogSettings target) {
    Map<String, String> properties = new HashMap<>(target.properties());
    source.properties().forEach((key, value) -> properties.put(key + "." + key, value));
    properties.put("source-uri", String.valueOf(source.uri()));
    return new CatalogSettings(target.uri(), target.warehouse(), properties, target.table());
  }

  private String expanded(String text) {
    return Variables.expand(text, invocation.environment());
  }
}
