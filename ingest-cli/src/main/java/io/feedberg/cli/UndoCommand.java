package io.feedberg.cli;

import io.feedberg.admin.Undo;
import io.feedberg.cli.output.JsonOutput;
import io.feedberg.cli.output.Words;
import io.feedberg.config.CatalogSettings;
import io.feedberg.config.FeedsFile;
import io.feedberg.merge.Counts;
import io.feedberg.run.RunRecord;
import io.feedberg.table.IngestTables;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "undo",
    header = "Put back what a run changed.",
    description =
        "Rows that a later run changed stay. The run's files are not loaded again until their content changes.",
    footer = {
      "  feedberg undo last",
      "  feedberg undo 20260302-090000-3fa9c1d2 --feed stock --yes"
    })
final class UndoCommand extends FeedTablesCommand {
  private static final int KEPT_SHOWN = 20;

  @Parameters(paramLabel = "RUN", description = "A run's ID, its beginning, or `last`.")
  private String run = "";

  @Option(
      names = "--feed",
      order = 1,
      paramLabel = "NAME",
      description = "Only this feed's changes.")
  private @Nullable String feed;

  @Option(names = "--yes", order = 2, description = "Do not ask.")
  private boolean yes;

  UndoCommand(Invocation invocation) {
    super(invocation);
  }

  @Override
  int run(CatalogSettings settings, FeedsFile file) {
    Map<String, RunRecord> records =
        new TreeMap<>(RunsCommand.find(action -> forEachTable(settings, file, action), run));
    List<Object> results = new ArrayList<>();
    try (IngestTables catalog = IngestTables.look(settings)) {
      Map<String, Undo> undos = new TreeMap<>();
      records.forEach(
          (table, record) -> {
            Undo undo =
                new Undo(
                    catalog.forTable(table),
                    invocation.clock(),
                    record,
                    feed,
                    name -> settingsOf(name, file));
            Undo.Outcome planned = undo.dryRun();
            if (!planned.isEmpty()) {
              undos.put(table, undo);
            }
            if (!planned.isEmpty() || planned.kept() > 0) {
              show(table, record, planned);
            }
          });
      if (undos.isEmpty()) {
        terminal.note("There is nothing to undo.");
      } else if (!yes) {
        confirm("Undo it?");
      }
      undos.forEach((table, undo) -> results.add(report(table, undo.commit())));
    }
    if (json) {
      terminal.json(results);
    }
    return Exit.OK;
  }

  private void show(String table, RunRecord record, Undo.Outcome planned) {
    Counts counts = planned.counts();
    terminal.note(
        "Undoing run %s in %s puts back %s, restores %s and removes %s."
            .formatted(
                record.runId(),
                table,
                Words.count(counts.updated(), "changed row"),
                Words.count(counts.inserted(), "deleted row"),
                Words.count(counts.deleted(), "new row")));
    if (planned.deliveries() > 0) {
      terminal.note(
          Words.count(planned.deliveries(), "file")
              + " will not be loaded again until changed. Later files still apply.");
    }
    if (planned.kept() > 0) {
      terminal.note(
          "Changed again since, and left as they are: "
              + Words.count(planned.kept(), "row")
              + (planned.kept() > KEPT_SHOWN ? ", such as" : ""));
      planned.firstKept().stream()
          .limit(KEPT_SHOWN)
          .forEach(key -> terminal.note("  " + key.feed() + "  " + key.id()));
    }
  }

  private Map<String, @Nullable Object> report(String table, Undo.Outcome done) {
    RunRecord record = Objects.requireNonNull(done.record());
    if (!json) {
      terminal.line(
          "Undid "
              + Words.count(done.counts().changed(), "row")
              + " of "
              + table
              + ", as run "
              + record.runId()
              + ".");
    }
    Map<String, @Nullable Object> fields = JsonOutput.fields(record);
    fields.put("table", table);
    fields.put("kept", done.kept());
    fields.put(
        "kept_rows",
        done.firstKept().stream().map(key -> Map.of("feed", key.feed(), "id", key.id())).toList());
    return fields;
  }
}
