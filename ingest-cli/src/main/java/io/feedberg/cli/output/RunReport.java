package io.feedberg.cli.output;

import io.feedberg.drift.Drift;
import io.feedberg.poll.PollResult;
import io.feedberg.run.RunRecord;
import io.feedberg.run.RunRecord.FeedOutcome;
import io.feedberg.runlog.RejectTable;
import io.feedberg.table.SchemaChange;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A run's record, for people. */
public record RunReport(Terminal terminal, RunRecord run) {
  private static final int FEEDS_LISTED = 10;
  private static final int COLUMNS_LISTED = 6;
  private static final int LONGEST_ENTRY = 300;

  public enum Kind {
    REAL,
    DRY_RUN
  }

  public static String schemaIds(RunRecord run) {
    return Objects.equals(run.schemaIdBefore(), run.schemaIdAfter())
        ? Words.value(run.schemaIdAfter())
        : run.schemaIdBefore() + " → " + run.schemaIdAfter();
  }

  /** Failures, notes and drift, on standard error. */
  public void warnings() {
    for (FeedOutcome feed : run.feeds()) {
      Map<String, String> about = Map.of("run_id", run.runId(), "feed", feed.name());
      if (feed.status() == PollResult.Status.FAILED) {
        terminal.log("error", feed.name() + ": " + feed.error(), about);
      }
      feed.notes().forEach(note -> terminal.log("warning", feed.name() + ": " + note, about));
    }
    for (Drift drift : run.drift()) {
      terminal.log(
          "warning",
          drift.feed() + ": drift: " + drift.field() + " " + Words.drift(drift),
          Map.of("run_id", run.runId(), "feed", drift.feed()));
    }
    if (run.error() != null) {
      terminal.log("error", run.error(), Map.of("run_id", run.runId()));
    }
    if (terminal.logsJson()) {
      Map<String, @Nullable Object> details = JsonOutput.fields(run);
      details.keySet().removeAll(List.of("feeds", "drift", "arguments"));
      terminal.log("info", counts(), details);
    }
  }

  /** A few lines that say what changed and where the table is. */
  public void summary(String place, Kind kind) {
    if (terminal.logsJson()) {
      return;
    }
    List<FeedOutcome> changed =
        run.feeds().stream().filter(feed -> feed.counts().changed() > 0).toList();
    terminal.heading((kind == Kind.DRY_RUN ? "Dry run, nothing written: " : "") + counts());
    if (run.feeds().size() > 1 && changed.size() <= FEEDS_LISTED) {
      changed.forEach(
          feed ->
              fact(
                  "",
                  feed.name()
                      + ": "
                      + tally(feed.inserted(), feed.updated())
                      + ifAny(feed.deleted(), "deleted")));
    }
    fact("Feeds", feedTally());
    if (run.tables().isEmpty() && !run.schemaChanges().isEmpty()) {
      fact("Schema", schemaIds(run) + ", " + columns(run));
    }
    run.tables()
        .forEach(
            (table, each) ->
                fact(
                    "Schema",
                    each.schemaChanges().isEmpty()
                        ? null
                        : table + " " + schemaIds(each) + ", " + columns(each)));
    fact(run.tables().isEmpty() ? "Table" : "Tables", place);
    if (!run.samples().isEmpty()) {
      terminal.line("");
      terminal.heading(
          run.samples().size() < run.counts().changed() ? "Some of the changes" : "The changes");
      run.samples().forEach(sample -> ChangePrinter.describe(terminal, "  ", sample, null));
    }
    if (kind == Kind.REAL) {
      fact("Run", run.runId() + ", " + Words.value(run.status()) + " in " + took());
    }
  }

  public void inFull(List<RejectTable.Rejected> rejects) {
    terminal.heading("Run " + run.runId() + ": " + Words.value(run.status()));
    fact("Error", run.error());
    fact(
        "Started",
        Words.value(run.startedAt()) + " UTC, took " + took() + " (" + run.engine() + ")");
    fact(
        "Command",
        run.arguments().isEmpty() ? null : "feedberg " + String.join(" ", run.arguments()));
    fact("Entries", counts());
    fact(
        "Feeds",
        Words.number(run.feedsPolled())
            + " polled, "
            + Words.number(run.feedsFailed())
            + " failed");
    (run.tables().isEmpty() ? Map.of("", run) : run.tables())
        .forEach(
            (table, each) -> {
              fact("Table", table.isEmpty() ? null : table);
              fact("Schema", schemaIds(each));
              fact(
                  "Snapshot",
                  Objects.toString(each.snapshotIdBefore(), "none")
                      + " → "
                      + Objects.toString(each.snapshotIdAfter(), "none"));
            });
    section(
        run.feeds(),
        List.of("feed", "status", "inserted", "updated", "deleted", "rejected", "contract"),
        feed ->
            Arrays.asList(
                feed.name(),
                feed.status(),
                feed.inserted(),
                feed.updated(),
                feed.deleted(),
                feed.rejected(),
                feed.contractVersion()));
    run.feeds()
        .forEach(
            feed ->
                terminal.paragraph(
                    feed.name(),
                    Stream.concat(Stream.ofNullable(feed.error()), feed.notes().stream())
                        .toList()));
    section(
        run.schemaChanges(),
        List.of("column", "change", "feed"),
        change -> Arrays.asList(change.column(), Words.change(change), change.feed()));
    section(
        run.drift(),
        List.of("feed", "field", "drift"),
        drift -> List.of(drift.feed(), drift.field(), Words.drift(drift)));
    for (RejectTable.Rejected reject : rejects) {
      terminal.paragraph(
          "Rejected from "
              + reject.feed()
              + ": "
              + reject.document()
              + ", "
              + reject.position()
              + (reject.resolvedBy() == null
                  ? ""
                  : " (loaded since, by run " + reject.resolvedBy() + ")"),
          List.of(reject.reason(), Text.cut(reject.raw(), LONGEST_ENTRY)));
    }
  }

  private <T> void section(List<T> items, List<String> columns, Function<T, List<?>> row) {
    if (!items.isEmpty()) {
      terminal.line("");
      RowPrinter grid = RowPrinter.of(RowPrinter.Format.TABLE, terminal, columns);
      items.forEach(item -> grid.print(row.apply(item)));
      grid.finish();
    }
  }

  private void fact(String label, @Nullable String text) {
    if (text != null) {
      terminal.hanging("  " + label + " ".repeat(label.isEmpty() ? 0 : 10 - label.length()), text);
    }
  }

  private String took() {
    return Words.value(Duration.between(run.startedAt(), run.finishedAt()));
  }

  private String counts() {
    return tally(run.inserted(), run.updated())
        + ", "
        + Words.number(run.unchanged())
        + " unchanged"
        + ifAny(run.deleted(), "deleted")
        + ifAny(run.stale(), "stale")
        + ifAny(run.duplicates(), run.duplicates() == 1 ? "duplicate" : "duplicates")
        + ifAny(run.rejected(), "rejected")
        + ifAny(run.filtered(), "outside the dates");
  }

  private static String ifAny(long count, String what) {
    return count == 0 ? "" : ", " + Words.number(count) + " " + what;
  }

  private static String tally(long inserted, long updated) {
    return Words.number(inserted) + " inserted, " + Words.number(updated) + " updated";
  }

  private String feedTally() {
    List<String> parts = new ArrayList<>();
    for (PollResult.Status status : PollResult.Status.values()) {
      long feeds = run.feeds().stream().filter(feed -> feed.status() == status).count();
      if (feeds > 0) {
        parts.add(
            Words.number(feeds)
                + " "
                + (status == PollResult.Status.OK ? "read" : Words.value(status)));
      }
    }
    return parts.isEmpty() ? "none finished" : String.join(", ", parts);
  }

  private static String columns(RunRecord run) {
    List<SchemaChange> changes = run.schemaChanges();
    String listed =
        changes.stream()
            .limit(COLUMNS_LISTED)
            .map(
                change ->
                    change.kind() == SchemaChange.Kind.ADDED
                        ? "+" + change.column()
                        : change.column() + " " + Words.change(change))
            .collect(Collectors.joining(" "));
    return changes.size() <= COLUMNS_LISTED
        ? listed
        : listed + " and " + (changes.size() - COLUMNS_LISTED) + " more";
  }
}
