package io.feedberg.cli;

import io.feedberg.cli.output.RowPrinter;
import io.feedberg.cli.output.Terminal;
import io.feedberg.config.ConfigException;
import io.feedberg.state.Adoption;
import io.feedberg.state.Arrival;
import io.feedberg.state.Delivery;
import io.feedberg.state.FeedLog;
import io.feedberg.state.FeedStateTable;
import io.feedberg.state.FeedStatus;
import io.feedberg.table.IngestTables;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** One feed's delivery log, lowest rank first. */
record DeliveryList(Terminal terminal, RowPrinter.Format format) {
  private static final List<String> COLUMNS =
      List.of("rank", "name", "status", "run_id", "first_seen", "content_hash");

  void print(IngestTables tables, String feed) {
    Map<String, FeedStatus> statuses = new FeedStateTable(tables).read();
    FeedLog log = Adoption.preview(tables.existingEntries(), statuses, List.of()).feeds().get(feed);
    if (log == null && !statuses.containsKey(feed)) {
      throw new ConfigException("no feed is named " + feed + "; `feedberg feeds` lists the names");
    }
    RowPrinter printer =
        RowPrinter.of(format, terminal, COLUMNS).sparing("content_hash", "first_seen");
    int rank = 0;
    for (Delivery delivery : log == null ? List.<Delivery>of() : log.deliveries()) {
      Arrival file = delivery.arrival();
      boolean isFromBefore = delivery.runId().isEmpty();
      if (!delivery.isBaseline()) {
        printer.print(
            Arrays.asList(
                ++rank,
                file.path().isEmpty() ? null : file.path(),
                file.isFailed() ? "failed" : delivery.isUndone() ? "undone" : "applied",
                isFromBefore ? null : delivery.runId(),
                isFromBefore ? null : file.seen(),
                file.content()));
      }
    }
    printer.finish();
    if (log != null && log.watermark() != null) {
      terminal.note("The watermark is " + log.watermark().value() + ".");
    }
    if (rank == 0) {
      terminal.note(
          "It has no deliveries. Those are record files, reads of an API and a folder's files.");
    }
  }
}
