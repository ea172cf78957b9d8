package io.feedberg.cli;

import io.feedberg.admin.Renames;
import io.feedberg.admin.Retype;
import io.feedberg.cli.output.JsonOutput;
import io.feedberg.cli.output.RowPrinter;
import io.feedberg.cli.output.Words;
import io.feedberg.config.CatalogSettings;
import io.feedberg.config.ConfigException;
import io.feedberg.config.FeedsFile;
import io.feedberg.config.FieldType;
import io.feedberg.runlog.RunRows;
import io.feedberg.table.ColumnMapping;
import io.feedberg.table.Columns;
import io.feedberg.table.ContractDraft;
import io.feedberg.table.IngestTables;
import io.feedberg.table.SchemaChange;
import io.feedberg.table.SchemaHistory;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "schema",
    header = "Show the columns and their history; rename or retype one; draft a contract.",
    customSynopsis = "feedberg schema [ACTION] [OPTIONS]",
    description = {
      "Without an action it lists the columns. The actions are:",
      "",
      "  history             every Iceberg schema ID with its date, run, feed and change",
      "  diff ID ID          what differs between two schemas",
      "  rename OLD NEW      rename a column; its field goes on filling it",
      "  retype COLUMN TYPE  convert a column's values to another type",
      "  contract FEED       draft a contract from what the feed has delivered"
    },
    footer = {
      "  feedberg schema history --feed claims",
      "  feedberg schema diff 0 3",
      "  feedberg schema retype price 'decimal(9,2)' --dry-run",
      "  feedberg schema contract claims > contracts/claims.yaml"
    })
final class SchemaCommand extends FeedTablesCommand {
  @Parameters(hidden = true)
  private List<String> words = new ArrayList<>();

  @Option(
      names = "--feed",
      order = 1,
      paramLabel = "NAME",
      description = "This feed's table. With history: only its changes, and its drift.")
  private @Nullable String feed;

  @Option(
      names = "--dry-run",
      order = 2,
      description = "With retype: try every value, and change nothing.")
  private boolean dryRun;

  SchemaCommand(Invocation invocation) {
    super(invocation);
  }

  @Override
  int run(CatalogSettings settings, FeedsFile file) {
    if (dryRun && words.indexOf("retype") != 0) {
      throw new ConfigException("--dry-run goes only with retype");
    }
    Consumer<IngestTables> action =
        switch (words.isEmpty() ? "" : words.get(0) + "/" + (words.size() - 1)) {
          case "" -> tables -> columns(tables.existingEntries());
          case "history/0" -> this::history;
          case "diff/2" ->
              tables ->
                  changes(SchemaHistory.diff(tables.existingEntries(), schemaId(1), schemaId(2)));
          case "rename/2" ->
              tables ->
                  changes(
                      new Renames(tables, invocation.clock())
                          .column(words.get(1), words.get(2))
                          .schemaChanges());
          case "retype/2" -> tables -> retype(tables, file);
          case "contract/1" -> tables -> contract(tables.existingEntries(), file);
          default ->
              throw new ConfigException(
                  "expected schema [history | diff ID ID | rename OLD NEW | retype COLUMN TYPE | contract FEED]");
        };
    String owner = words.indexOf("contract") == 0 ? words.get(1) : feed;
    try (IngestTables tables = IngestTables.look(tableOf(owner, settings, file))) {
      action.accept(tables);
    }
    return Exit.OK;
  }

  private int schemaId(int word) {
    try {
      return Integer.parseInt(words.get(word));
    } catch (NumberFormatException e) {
      throw new ConfigException("a schema ID is a number, not '" + words.get(word) + "'", e);
    }
  }

  private void columns(Table table) {
    Columns columns = new Columns(table);
    List<String> names = List.of("field_id", "column", "type", "source_field", "feed");
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (int position = 0; position < table.schema().columns().size(); position++) {
      Types.NestedField column = columns.at(position);
      ColumnMapping mapping = columns.mapping(position);
      rows.add(
          Arrays.asList(
              column.fieldId(),
              column.name(),
              Words.type(column.type()),
              mapping == null ? null : mapping.field(),
              mapping == null ? null : mapping.feed()));
    }
    if (json) {
      terminal.json(
          JsonOutput.object(
              List.of("schema_id", "columns"),
              List.of(
                  table.schema().schemaId(),
                  rows.stream().map(row -> JsonOutput.object(names, row)).toList())));
    } else {
      print(names, rows, "field_id", "source_field");
      terminal.line("");
      terminal.line("Schema " + table.schema().schemaId() + " of " + IngestTables.nameOf(table));
    }
  }

  private void history(IngestTables tables) {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (SchemaTimeline.Event event : SchemaTimeline.of(tables, feed)) {
      rows.add(
          Arrays.asList(
              event.schemaId(),
              event.at(),
              event.runId(),
              event.feed(),
              event.column(),
              event.change()));
    }
    print(
        List.of("schema_id", "date", "run_id", "feed", "column", "change"), rows, "run_id", "date");
  }

  private void changes(List<SchemaChange> changes) {
    if (json) {
      terminal.json(changes.stream().map(RunRows.SCHEMA_CHANGE::toRow).toList());
    } else if (changes.isEmpty()) {
      terminal.line("The schemas have the same columns.");
    } else {
      print(
          List.of("column", "change", "feed"),
          changes.stream()
              .map(
                  change ->
                      Arrays.<@Nullable Object>asList(
                          change.column(), Words.change(change), change.feed()))
              .toList());
    }
  }

  private void retype(IngestTables tables, FeedsFile file) {
    Retype retype = new Retype(tables, invocation.clock(), name -> settingsOf(name, file));
    FieldType type = FieldType.parse(words.get(2));
    Retype.Result result =
        dryRun ? retype.dryRun(words.get(1), type) : retype.run(words.get(1), type);
    changes(result.changes());
    if (!json) {
      terminal.line("");
      terminal.line(
          Words.count(result.values(), "value")
              + (dryRun ? " would be converted. Nothing was changed." : " converted."));
    }
  }

  private void contract(Table table, FeedsFile file) {
    String name = words.get(1);
    String yaml =
        ContractDraft.of(table, name, settingsOf(name, file), LocalDate.now(invocation.clock()));
    if (json) {
      terminal.json(Map.of("contract", yaml));
    } else {
      yaml.lines().forEach(terminal::line);
    }
  }

  private void print(List<String> names, List<List<@Nullable Object>> rows, String... spare) {
    RowPrinter printer =
        RowPrinter.of(json ? RowPrinter.Format.JSON : RowPrinter.Format.TABLE, terminal, names)
            .sparing(spare);
    rows.forEach(printer::print);
    printer.finish();
  }
}
