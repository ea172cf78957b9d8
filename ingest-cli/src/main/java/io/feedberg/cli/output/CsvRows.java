package io.feedberg.cli.output;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategy;
import java.io.StringWriter;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Rows as RFC 4180 CSV, in which no text is a formula to a spreadsheet. */
final class CsvRows implements RowPrinter {
  private static final Pattern NUMBER = Pattern.compile("[-+]?\\d[\\d.]*");

  /** Some spreadsheets split on semicolons or tabs, and would find a formula after one. */
  private static final QuoteStrategy OTHER_SEPARATORS =
      new QuoteStrategy() {
        @Override
        public boolean quoteValue(int line, int field, String text) {
          return text.chars().anyMatch(c -> c == ';' || c < ' ');
        }
      };

  private final Terminal terminal;
  private final StringWriter line = new StringWriter();
  private final CsvWriter csv =
      CsvWriter.builder()
          .quoteStrategy(OTHER_SEPARATORS)
          .lineDelimiter(LineDelimiter.LF)
          .bufferSize(0)
          .build(line);

  CsvRows(Terminal terminal, List<String> columns) {
    this.terminal = terminal;
    print(columns);
  }

  @Override
  public void print(List<?> row) {
    csv.writeRecord(row.stream().map(this::cell).toList());
    terminal.write(line.toString());
    line.getBuffer().setLength(0);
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
    return terminal.width() == Terminal.UNLIMITED ? text : Text.printable(text);
  }
}
