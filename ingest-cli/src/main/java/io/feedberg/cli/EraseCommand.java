package io.feedberg.cli;

import io.feedberg.admin.Erase;
import io.feedberg.cli.output.JsonOutput;
import io.feedberg.cli.output.Words;
import io.feedberg.config.CatalogSettings;
import io.feedberg.config.ConfigException;
import io.feedberg.config.FeedsFile;
import io.feedberg.run.RunRecord;
import io.feedberg.state.FeedStateTable;
import io.feedberg.table.FeedRows;
import io.feedberg.table.IngestTables;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "erase",
    header = "Remove rows for good, also from history.",
    description =
        "They leave the entries, the change log, the rejects and all of their files, and no source brings them back. That gives up all time travel so far.",
    footer = "  feedberg erase --feed customers --id C-17 C-18")
final class EraseCommand extends FeedTablesCommand {
  @Option(
      names = "--feed",
      required = true,
      order = 1,
      paramLabel = "NAME",
      description = "The rows' feed.")
  private String feed = "";

  @Option(
      names = "--id",
      required = true,
      arity = "1..*",
      order = 2,
      paramLabel = "ID",
      description = "The rows' ids.")
  private List<String> ids = new ArrayList<>();

  @Option(names = "--yes", order = 3, description = "Do not ask.")
  private boolean yes;

  EraseCommand(Invocation invocation) {
    super(invocation);
  }

  @Override
  int run(CatalogSettings settings, FeedsFile file) {
    try (IngestTables tables = IngestTables.look(tableOf(feed, settings, file))) {
      if (!FeedRows.exist(tables.existingEntries(), feed)
          && !new FeedStateTable(tables).read().containsKey(feed)) {
        throw new ConfigException(
            "no feed is named " + feed + "; `feedberg feeds` lists the names");
      }
      Erase erase = new Erase(tables, invocation.clock(), feed, Set.copyOf(ids));
      Erase.Extent extent = erase.dryRun();
      terminal.note(
          "This erases %s, %s and %s of %s."
              .formatted(
                  Words.count(extent.rows(), "row"),
                  Words.count(extent.changes(), "logged change"),
                  Words.count(extent.rejects(), "reject"),
                  feed));
      if (extent.since() != null) {
        terminal.note(
            "It gives up time travel and rollback to %s of %s, back to %s, and a stream of its change log has to start anew."
                .formatted(
                    Words.count(extent.snapshots(), "snapshot"),
                    tables.name(),
                    extent.since().truncatedTo(ChronoUnit.SECONDS)));
      }
      if (!yes) {
        confirm("Erase them? That cannot be undone.");
      }
      RunRecord record = erase.commit();
      if (json) {
        terminal.json(JsonOutput.fields(record));
      } else {
        terminal.line(
            "Erased "
                + Words.count(record.deleted(), "row")
                + " and "
                + Words.count(extent.changes(), "logged change")
                + ". No source will bring back "
                + (ids.size() == 1 ? "that id." : "those ids."));
      }
    }
    return Exit.OK;
  }
}
