package io.feedberg.cli;

import io.feedberg.catalog.TableException;
import io.feedberg.cli.output.EntryPrinter;
import io.feedberg.cli.output.RowPrinter;
import io.feedberg.config.CatalogSettings;
import io.feedberg.config.FeedsFile;
import io.feedberg.config.Window;
import io.feedberg.run.RunRecord;
import io.feedberg.storage.Snapshots;
import io.feedberg.table.Columns;
import io.feedberg.table.EntryQuery;
import io.feedberg.table.IngestTables;
import io.feedberg.table.SchemaHistory;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "entries",
    header = "Show the newest entries.",
    description = "A table shows a few columns; the other formats have them all.",
    footer = {
      "  feedberg entries --feed github.blog/engineering/feed/ --since 30d",
      "  feedberg entries --all --format csv > entries.csv",
      "  feedberg entries --as-of 20260302-090000-3fa9c1d2"
    })
final class EntriesCommand extends FeedTablesCommand {
  @Option(names = "--feed", order = 1, paramLabel = "NAME", description = "Only this feed's.")
  private @Nullable String feed;

  @Option(
      names = "--since",
      order = 2,
      paramLabel = "T",
      description = "Only those published at or after T.")
  private @Nullable String since;

  @Option(
      names = "--until",
      order = 3,
      paramLabel = "T",
      description = "Only those published before T.")
  private @Nullable String until;

  @Option(
      names = "--search",
      order = 4,
      paramLabel = "WORDS",
      description = "Only those with all these words in their text.")
  private @Nullable String search;

  @Option(
      names = "--as-of",
      order = 5,
      paramLabel = "RUN",
      description = "The table as this run left it.")
  private @Nullable String asOf;

  @Option(
      names = "--columns",
      order = 6,
      split = ",",
      paramLabel = "NAME",
      description = "The columns to show.")
  private List<String> chosen = new ArrayList<>();

  @Mixin private final ListingOptions listing = new ListingOptions();

  EntriesCommand(Invocation invocation) {
    super(invocation);
  }

  @Override
  int run(CatalogSettings settings, FeedsFile file) {
    RowPrinter.Format style =
        listing.format(json ? RowPrinter.Format.JSON : RowPrinter.Format.TABLE);
    Window window = window(since, until);
    long most = listing.most();
    try (IngestTables tables = IngestTables.look(tableOf(feed, settings, file))) {
      Table table = tables.existingEntries();
      print(
          style,
          asOf == null
              ? new EntryQuery(
                  table, Snapshots.currentId(table), table.schema(), feed, window, search, most)
              : asOf(table, RunsCommand.find(tables, asOf), window, most));
    }
    return Exit.OK;
  }

  private EntryQuery asOf(Table table, RunRecord run, Window window, long most) {
    long snapshotId = Objects.requireNonNullElse(run.snapshotIdAfter(), Snapshots.NONE);
    if (run.schemaIdAfter() == null
        || (snapshotId != Snapshots.NONE && table.snapshot(snapshotId) == null)) {
      throw new TableException(
          "the snapshot that run "
              + run.runId()
              + " left has expired; the table's history.expire.max-snapshot-age-ms says how long they are kept");
    }
    return new EntryQuery(
        table,
        snapshotId,
        SchemaHistory.schema(table, run.schemaIdAfter()),
        feed,
        window,
        search,
        most);
  }

  private void print(RowPrinter.Format style, EntryQuery query) {
    AtomicLong shown = new AtomicLong();
    EntryPrinter printer =
        new EntryPrinter(terminal, style, new Columns(query.table(), query.schema()), chosen);
    query.forEach(
        row -> {
          printer.print(row);
          shown.incrementAndGet();
        });
    printer.finish();
    if (shown.get() == 0 && search != null) {
      terminal.note("No entries match.");
    } else if (shown.get() == 0 && feed != null) {
      terminal.note("No entries match. `feedberg feeds` lists the feeds' names.");
    } else if (listing.reachedDefaultLimit(shown.get())) {
      terminal.note(
          "These are the newest "
              + ListingOptions.DEFAULT_LIMIT
              + ". For more, add --limit or --all.");
    }
  }
}
