package io.feedberg.cli;

import io.feedberg.admin.FeedActivity;
import io.feedberg.admin.Renames;
import io.feedberg.cli.output.JsonOutput;
import io.feedberg.cli.output.RowPrinter;
import io.feedberg.cli.output.Words;
import io.feedberg.config.CatalogSettings;
import io.feedberg.config.ConfigException;
import io.feedberg.config.FeedsFile;
import io.feedberg.run.RunRecord;
import io.feedberg.state.FeedStateTable;
import io.feedberg.state.FeedStatus;
import io.feedberg.table.IngestTables;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "feeds",
    header = "Show each feed's health, or one feed's deliveries; rename one.",
    customSynopsis = "feedberg feeds [NAME | rename OLD NEW] [OPTIONS]",
    description = {
      "  NAME            the feed's record files, in the order in which they apply",
      "  rename OLD NEW  move a feed's rows to a new name, in one commit"
    },
    footer = {"  feedberg feeds", "  feedberg feeds rename old.example/feed new.example/feed"})
final class FeedsCommand extends FeedTablesCommand {
  private static final String RECENT = "last_" + FeedActivity.DAYS + "_days";
  private static final List<String> COLUMNS =
      List.of("feed", "status", "entries", "last_success", "last_news", RECENT, "error");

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
    Map<String, FeedStatus> statuses = new HashMap<>();
    Map<String, FeedActivity> activity = new HashMap<>();
    forEachTable(
        settings,
        file,
        tables -> {
          Map<String, FeedStatus> ofTable = new FeedStateTable(tables).read();
          ofTable.forEach(
              (feed, status) ->
                  statuses.merge(
                      feed,
                      status,
                      BinaryOperator.maxBy(Comparator.comparing(FeedStatus::lastPolled))));
          FeedActivity.of(
                  tables.existingEntries(),
                  ofTable.keySet(),
                  LocalDate.ofInstant(now, ZoneOffset.UTC))
              .forEach(
                  (feed, rows) -> {
                    if (Objects.equals(statuses.get(feed), ofTable.get(feed))) {
                      activity.put(feed, rows);
                    }
                  });
        });

    SortedSet<String> names = new TreeSet<>(activity.keySet());
    names.addAll(statuses.keySet());
    List<String> columns = json ? COLUMNS : COLUMNS.subList(0, COLUMNS.indexOf("error"));
    RowPrinter printer =
        RowPrinter.of(json ? RowPrinter.Format.JSON : RowPrinter.Format.TABLE, terminal, columns)
            .sparing("last_success", RECENT);
    for (String name : names) {
      FeedActivity of = activity.getOrDefault(name, new FeedActivity());
      FeedStatus status = statuses.get(name);
      List<@Nullable Object> row =
          Arrays.asList(
              name,
              health(status),
              of.entries(),
              status == null ? null : when(status.lastSuccess(), now),
              status == null ? null : when(status.lastNews(), now),
              json ? of.recent() : Words.sparkline(of.recent()),
              status == null ? null : error(status));
      printer.print(row.subList(0, columns.size()));
    }
    printer.finish();
    if (!json) {
      new TreeMap<>(statuses)
          .forEach(
              (name, status) ->
                  terminal.paragraph(name, Stream.ofNullable(error(status)).toList()));
    }
  }

  private static @Nullable String error(FeedStatus status) {
    return status.health().error() != null ? status.health().error() : status.silence();
  }

  private static String health(@Nullable FeedStatus status) {
    if (status == null) {
      return "unknown";
    } else if (status.health().error() != null) {
      return "failing";
    }
    return status.silence() != null ? "silent" : status.health().deferred() ? "deferred" : "ok";
  }

  private @Nullable Object when(@Nullable Instant time, Instant now) {
    return json || time == null ? time : Words.ago(Duration.between(time, now));
  }
}
