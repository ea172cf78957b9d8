package io.feedberg.cli.output;

import io.feedberg.changelog.ChangeReader;
import io.feedberg.changelog.LoggedChange;
import io.feedberg.changelog.RowChange;
import io.feedberg.merge.Effect;
import io.feedberg.storage.RowJson;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.data.Record;
import org.jspecify.annotations.Nullable;

/** Prints changes: as whole rows for programs, and for people as what differs. */
public final class ChangePrinter {
  private static final List<String> COLUMNS =
      List.of("cursor", "op", "feed", "id", "run_id", "changed_at", "source", "before", "after");
  private static final int NEW_VALUES_SHOWN = 4;
  private static final int LONGEST_VALUE = 60;

  private final Terminal terminal;
  private final @Nullable RowPrinter rows;
  private String run = "";
  private long printed;

  public ChangePrinter(Terminal terminal, RowPrinter.Format format) {
    this.terminal = terminal;
    rows = format == RowPrinter.Format.TABLE ? null : RowPrinter.of(format, terminal, COLUMNS);
  }

  public void print(ChangeReader.Whole whole) {
    LoggedChange logged = whole.logged();
    RowChange change = logged.change();
    printed++;
    if (rows != null) {
      rows.print(
          Arrays.asList(
              logged.cursor(),
              Words.value(change.op()),
              change.feed(),
              change.id(),
              logged.runId(),
              logged.changedAt(),
              change.source(),
              whole.before(),
              whole.after()));
      return;
    }
    if (!run.equals(logged.runId())) {
      run = logged.runId();
      terminal.heading(
          "Run " + run + (logged.undoes() == null ? "" : ", which undid " + logged.undoes()));
    }
    describe(
        terminal,
        "%7d  ".formatted(logged.cursor()),
        new Effect.Sample(
            change.op(), change.feed(), change.id(), cells(whole.before()), cells(whole.after())),
        change.source());
  }

  private static Map<String, String> cells(@Nullable Record row) {
    return row == null ? Map.of() : RowJson.cells(row);
  }

  /** One line for the change, and one for each column that an update changed. */
  static void describe(
      Terminal terminal, String lead, Effect.Sample change, @Nullable String source) {
    terminal.hanging(
        lead + Words.value(change.op()) + "  ",
        change.feed() + "  " + change.id() + (source == null ? "" : "  (" + source + ")"));
    String indent = " ".repeat(lead.length() + "update  ".length());
    List<String> columns =
        Stream.concat(change.before().keySet().stream(), change.after().keySet().stream())
            .distinct()
            .filter(
                name ->
                    name.equals("_extra")
                        || !(name.startsWith("_") || name.equals("feed") || name.equals("id")))
            .toList();
    if (change.op() == RowChange.Op.UPDATE && !change.after().isEmpty()) {
      columns.stream()
          .filter(name -> !Objects.equals(change.before().get(name), change.after().get(name)))
          .forEach(
              name ->
                  terminal.hanging(
                      indent,
                      name
                          + ": "
                          + WordDiff.of(change.before().get(name), change.after().get(name))));
    } else if (!columns.isEmpty()) {
      Map<String, String> row = change.after().isEmpty() ? change.before() : change.after();
      terminal.hanging(
          indent,
          columns.stream()
              .filter(name -> !name.equals("guid"))
              .limit(NEW_VALUES_SHOWN)
              .map(name -> name + ": " + Text.cut(row.getOrDefault(name, ""), LONGEST_VALUE))
              .collect(Collectors.joining(", ")));
    }
  }

  /** Returns how many it has printed. */
  public long finish() {
    if (rows != null) {
      rows.finish();
    }
    return printed;
  }
}
