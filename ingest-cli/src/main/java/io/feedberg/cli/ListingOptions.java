package io.feedberg.cli;

import io.feedberg.cli.output.RowPrinter;
import io.feedberg.config.ConfigException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How many rows a command lists, and in which format. */
final class ListingOptions {
  static final int DEFAULT_LIMIT = 20;

  @Option(
      names = "--limit",
      converter = WholeNumber.class,
      order = 20,
      paramLabel = "N",
      description = "At most N, " + DEFAULT_LIMIT + " by default.")
  private @Nullable Long limit;

  @Option(names = "--all", order = 21, description = "No limit.")
  private boolean all;

  @Option(
      names = "--format",
      order = 22,
      paramLabel = "table|jsonl|csv",
      description = "How to print them.")
  private String format = "table";

  long most() {
    if (limit != null && (all || limit < 1)) {
      throw new ConfigException("give either --all or a --limit of at least 1");
    }
    return all ? Long.MAX_VALUE : limit == null ? DEFAULT_LIMIT : limit;
  }

  boolean wantsAll() {
    return all;
  }

  /** Whether a limit that nobody asked for may have hidden rows. */
  boolean reachedDefaultLimit(long shown) {
    return limit == null && shown == most();
  }

  /** The format, with this one in place of a table. */
  RowPrinter.Format format(RowPrinter.Format usual) {
    RowPrinter.Format chosen = TableCommand.choice("--format", format, RowPrinter.Format.class);
    return chosen == RowPrinter.Format.TABLE ? usual : chosen;
  }
}
