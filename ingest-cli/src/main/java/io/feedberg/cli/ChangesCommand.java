package io.feedberg.cli;

import io.feedberg.admin.PastRows;
import io.feedberg.catalog.TableException;
import io.feedberg.changelog.ChangeLog;
import io.feedberg.changelog.ChangeReader;
import io.feedberg.changelog.LoggedChange;
import io.feedberg.cli.output.ChangePrinter;
import io.feedberg.cli.output.RowPrinter;
import io.feedberg.config.CatalogSettings;
import io.feedberg.config.ConfigException;
import io.feedberg.config.FeedsFile;
import io.feedberg.table.IngestTables;
import java.util.stream.Stream;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "changes",
    header = "Show inserts, updates and deletes, oldest first.",
    description =
        "Without --after it shows the last ones. A job keeps the last cursor that it has read, and passes it the next time. A table shows what changed, and the other formats whole rows.",
    footer = {
      "  feedberg changes --feed stock --id A-17",
      "  feedberg changes --run last",
      "  feedberg changes --after 1200 --all --format jsonl"
    })
final class ChangesCommand extends FeedTablesCommand {
  @Option(
      names = "--after",
      converter = WholeNumber.class,
      order = 1,
      paramLabel = "CURSOR",
      description = "Only those after this one; 0 for all.")
  private @Nullable Long after;

  @Option(names = "--feed", order = 2, paramLabel = "NAME", description = "Only this feed's.")
  private @Nullable String feed;

  @Option(names = "--id", order = 3, paramLabel = "ID", description = "Only this entry's.")
  private @Nullable String id;

  @Option(names = "--run", order = 4, paramLabel = "RUN", description = "Only this run's.")
  private @Nullable String run;

  @Mixin private final ListingOptions listing = new ListingOptions();

  ChangesCommand(Invocation invocation) {
    super(invocation);
  }

  @Override
  int run(CatalogSettings settings, FeedsFile file) {
    long most = listing.most();
    RowPrinter.Format style =
        listing.format(json ? RowPrinter.Format.JSON : RowPrinter.Format.TABLE);
    try (IngestTables tables = IngestTables.look(tableOf(feed, settings, file))) {
      Table entries = tables.existingEntries();
      Expression filter =
          Stream.of(
                  equal("feed", feed),
                  equal("id", id),
                  equal(
                      LoggedChange.RUN_ID,
                      run == null ? null : RunsCommand.find(tables, run).runId()))
              .reduce(Expressions::and)
              .orElseThrow();
      ChangeReader log = new ChangeReader(entries, new ChangeLog(tables));
      PastRows past = new PastRows(entries, log, name -> settingsOf(name, file));
      ChangePrinter printer = new ChangePrinter(terminal, style);
      log.forEach(
          filter,
          after != null
              ? checked(after, log)
              : listing.wantsAll() ? 0 : log.beforeLast(filter, most),
          most,
          change -> printer.print(past.upgrade(change)));
      long shown = printer.finish();
      if (shown == 0 && after == null) {
        terminal.note("No changes match.");
      } else if (listing.reachedDefaultLimit(shown)) {
        terminal.note(
            "These are the "
                + (after == null ? "last " : "next ")
                + ListingOptions.DEFAULT_LIMIT
                + ". For more, add --limit or --all.");
      }
    }
    return Exit.OK;
  }

  private static Expression equal(String column, @Nullable String value) {
    return value == null ? Expressions.alwaysTrue() : Expressions.equal(column, value);
  }

  private static long checked(long cursor, ChangeReader log) {
    if (cursor < 0 || cursor > log.last()) {
      throw new ConfigException("there is no cursor " + cursor + "; the last is " + log.last());
    } else if (cursor < log.droppedThrough()) {
      throw new TableException(
          "the changes up to cursor "
              + log.droppedThrough()
              + " are no longer kept, so some after "
              + cursor
              + " would be missing; read the whole table, and go on from cursor "
              + log.last());
    }
    return cursor;
  }
}
