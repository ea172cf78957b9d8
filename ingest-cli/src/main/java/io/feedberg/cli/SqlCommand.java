package io.feedberg.cli;

import io.feedberg.cli.output.RowPrinter;
import io.feedberg.config.CatalogSettings;
import io.feedberg.config.FeedsFile;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "sql",
    header = "Run Spark SQL on the catalog.",
    footer = {
      "  feedberg sql 'SELECT feed, count(*) FROM ingest.feed_entries GROUP BY feed'",
      "  feedberg sql --format csv 'SELECT * FROM ingest.feed_entries_runs'"
    })
final class SqlCommand extends TableCommand {
  @Parameters(paramLabel = "QUERY", description = "One statement.")
  private String query = "";

  @Option(
      names = "--format",
      order = 1,
      paramLabel = "table|jsonl|csv",
      description = "How to print the rows.")
  private RowPrinter.Format format = RowPrinter.Format.TABLE;

  SqlCommand(Invocation invocation) {
    super(invocation);
  }

  @Override
  int run(CatalogSettings settings, FeedsFile file) {
    SparkSupport.load()
        .sql(
            settings,
            query,
            columns -> RowPrinter.of(json ? RowPrinter.Format.JSON : format, terminal, columns));
    return Exit.OK;
  }
}
