package io.feedberg.cli.output;

import java.util.List;

/** Prints rows of plain Java values, lists, maps and Iceberg records as they come. */
public interface RowPrinter {

  enum Format {
    TABLE,
    JSONL,
    CSV,
    JSON
  }

  static RowPrinter of(Format format, Terminal terminal, List<String> columns) {
    return switch (format) {
      case TABLE -> new Grid(terminal, columns.toArray(String[]::new));
      case CSV -> new CsvRows(terminal, columns);
      case JSONL -> row -> terminal.json(JsonOutput.object(columns, row));
      case JSON -> new JsonArray(terminal, columns);
    };
  }

  /** Names the columns that a table leaves out on a narrow terminal, the least useful first. */
  default RowPrinter sparing(String... columns) {
    return this;
  }

  void print(List<?> row);

  /** Says that there are no more rows. */
  default void finish() {}
}
