package io.feedberg.cli.output;

import java.util.List;

/** Rows as one JSON array, an object to a line. */
final class JsonArray implements RowPrinter {
  private final Terminal terminal;
  private final List<String> columns;
  private boolean started;

  JsonArray(Terminal terminal, List<String> columns) {
    this.terminal = terminal;
    this.columns = columns;
  }

  @Override
  public void print(List<?> row) {
    terminal.write((started ? ",\n" : "[") + JsonOutput.text(JsonOutput.object(columns, row)));
    started = true;
  }

  @Override
  public void finish() {
    terminal.write(started ? "]\n" : "[]\n");
  }
}
