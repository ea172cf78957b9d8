package io.feedberg.cli;

import io.feedberg.admin.FeedActivity;
import io.feedberg.cli.output.Grid;
import io.feedberg.cli.output.RowPrinter;
import io.feedberg.cli.output.Terminal;
import io.feedberg.cli.output.Words;
import io.feedberg.cli.report.FeedHealth;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Each feed's health, as the feeds command prints it. */
record FeedList(Terminal terminal, Instant now) {
  private static final String RECENT = "last_" + FeedActivity.DAYS + "_days";

  void printJson(List<FeedHealth> feeds) {
    RowPrinter rows =
        RowPrinter.of(
            RowPrinter.Format.JSON,
            terminal,
            List.of(
                "feed",
                "status",
                "entries",
                "last_success",
                "last_news",
                RECENT,
                "error",
                "newest_post",
                "table"));
    for (FeedHealth feed : feeds) {
      rows.print(
          Arrays.asList(
              feed.name(),
              Words.value(feed.status()),
              feed.entries(),
              feed.lastSuccess(),
              feed.lastNews(),
              feed.recent(),
              feed.fault(),
              feed.newestPost(),
              feed.table()));
    }
    rows.finish();
  }

  void printTable(List<FeedHealth> feeds) {
    if (feeds.isEmpty()) {
      return;
    }
    Grid grid =
        new Grid(
                terminal,
                "feed",
                "status",
                "entries",
                "last_success",
                "last_news",
                "newest_post",
                RECENT)
            .sparing("last_success", RECENT, "last_news");
    for (FeedHealth feed : feeds) {
      grid.add(
          feed.name(),
          feed.status(),
          feed.entries(),
          ago(feed.lastSuccess()),
          ago(feed.lastNews()),
          ago(feed.newestPost()),
          Words.sparkline(feed.recent()));
    }
    grid.finish();
    feeds.forEach(
        feed -> terminal.paragraph(feed.name(), Stream.ofNullable(feed.fault()).toList()));
    terminal.line("");
  }

  void printTotals(List<FeedHealth> feeds) {
    terminal.line(
        Words.count(feeds.size(), "feed")
            + FeedHealth.totals(feeds).stream()
                .map(total -> ", " + total)
                .collect(Collectors.joining()));
    long entries = feeds.stream().mapToLong(FeedHealth::entries).sum();
    terminal.line(Words.number(entries) + (entries == 1 ? " entry" : " entries"));
  }

  private @Nullable String ago(@Nullable Instant time) {
    return time == null ? null : Words.ago(Duration.between(time, now));
  }
}
