package io.feedberg.cli;

import io.feedberg.admin.Renames;
import io.feedberg.cli.output.JsonOutput;
import io.feedberg.cli.output.RowPrinter;
import io.feedberg.cli.output.Words;
import io.feedberg.cli.report.FeedHealth;
import io.feedberg.cli.report.FeedSurvey;
import io.feedberg.config.CatalogSettings;
import io.feedberg.config.ConfigException;
import io.feedberg.config.FeedsFile;
import io.feedberg.run.RunRecord;
import io.feedberg.table.IngestTables;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "feeds",
    header = "Show each feed's health, or one feed's deliveries; rename one.",
    customSynopsis = "feedberg feeds [NAME | rename OLD NEW] [OPTIONS]",
    description = {
      "  NAME            the feed's record files, in the order in which they apply",
      "  rename OLD NEW  move a feed's rows to a new name, in one commit"
    },
    footer = {
      "  feedberg feeds --failing",
      "  feedberg feeds rename old.example/feed new.example/feed"
    })
final class FeedsCommand extends FeedTablesCommand {
  @Option(
      names = "--failing",
      order = 1,
      description = "Only those that are failing, rejecting or silent.")
  private boolean failing;

  @Parameters(hidden = true)
  private List<String> words = new ArrayList<>();

  FeedsCommand(Invocation invocation) {
    super(invocation);
  }

  @Override
  int run(CatalogSettings settings, FeedsFile file) {
    if (words.size() > 1 && !(words.size() == 3 && words.get(0).equals("rename"))) {
      throw new ConfigException("expected feeds [NAME | rename OLD NEW]");
    }
    if (words.isEmpty()) {
      list(settings, file);
      return Exit.OK;
    } else if (failing) {
      throw new ConfigException("--failing chooses among all feeds, so it takes no name");
    }
    // The feeds file may have the old name or the new one.
    String feed =
        words.size() == 1
                || file.feeds().stream()
                    .anyMatch(known -> words.get(words.size() - 1).equals(known.name()))
            ? words.get(words.size() - 1)
            : words.get(1);
    try (IngestTables tables = IngestTables.look(tableOf(feed, settings, file))) {
      if (words.size() == 1) {
        new DeliveryList(terminal, json ? RowPrinter.Format.JSON : RowPrinter.Format.TABLE)
            .print(tables, words.get(0));
      } else {
        rename(tables, words.get(1), words.get(2));
      }
    }
    return Exit.OK;
  }

  private void rename(IngestTables tables, String from, String to) {
    RunRecord run = new Renames(tables, invocation.clock()).feed(from, to);
    if (json) {
      terminal.json(JsonOutput.fields(run));
    } else {
      terminal.line(
          "Moved "
              + Words.count(run.updated(), "row")
              + " from "
              + from
              + " to "
              + to
              + ". Use the new name from now on.");
    }
  }

  private void list(CatalogSettings settings, FeedsFile file) {
    Instant now = invocation.clock().instant();
    List<FeedHealth> found = new ArrayList<>();
    forEachTable(settings, file, tables -> found.addAll(new FeedSurvey(tables, now).feeds()));
    List<FeedHealth> all = FeedHealth.troubleFirst(found);
    FeedList list = new FeedList(terminal, now);
    List<FeedHealth> shown =
        all.stream().filter(feed -> !failing || feed.status().isFault()).toList();
    if (json) {
      list.printJson(shown);
    } else {
      list.printTable(shown);
      list.printTotals(all);
    }
  }
}
