package io.feedberg.cli.output;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Rows as RFC 4180 CSV, in which no text is a formula to a spreadsheet. */
final class CsvRows implements RowPrinter {
  private static final Pattern NUMBER = Pattern.compile("[-+]?\\d[\\d.]*");

  private final Terminal terminal;

  CsvRows(Terminal terminal, List<String> columns) {
    this.terminal = terminal;
    print(columns);
  }

  @Override
  public void print(List<?> row) {
    terminal.write(row.stream().map(this::cell).collect(Collectors.joining(",", "", "\n")));
  }

  private String cell(@Nullable Object value) {
    String text = JsonOutput.cell(value);
    String start = text.stripLeading();
    if (value instanceof String
        && !start.isEmpty()
        && "=+-@".indexOf(start.charAt(0)) >= 0
        && !NUMBER.matcher(start).matches()) {
      text = "'" + text;
    }
    text = terminal.width() == Terminal.UNLIMITED ? text : Text.printable(text);
    // Some spreadsheets split on semicolons or tabs, and would find a formula after one.
    boolean needsQuotes = text.chars().anyMatch(c -> c == ',' || c == '"' || c == ';' || c < ' ');
    return needsQuotes ? '"' + text.replace("\"", "\"\"") + '"' : text;
  }
}
