package io.feedberg.parse.records;

import io.feedberg.config.Limits;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Tells a header from a file's first record, which would be lost if it were taken for one. */
final class HeaderLikeness {
  private static final Pattern DIGITS = Pattern.compile("\\d+");
  private static final Pattern DECIMAL = Pattern.compile("[-+]?\\d+([.,]\\d+)?");
  private static final Pattern YEAR = Pattern.compile("(19|20)\\d\\d");
  private static final Pattern ADDRESS =
      Pattern.compile("https?://\\S++|[^\\s@]++@[\\w-]++\\.\\S++");

  private HeaderLikeness() {}

  static boolean isRecord(CsvRow first, List<CsvRow> below) {
    List<CsvRow> records =
        below.stream().filter(row -> !row.cells().equals(first.cells())).toList();
    return CsvRow.isNumber(first.cell(0))
        || IntStream.range(0, Math.min(first.cells().size(), Limits.FIELDS))
            .anyMatch(column -> isValue(first.cell(column), values(records, column)));
  }

  private static List<String> values(List<CsvRow> rows, int column) {
    return rows.stream().map(row -> row.cell(column)).filter(cell -> !cell.isEmpty()).toList();
  }

  /** A name may have digits, as {@code q1} or {@code 2025} has, but not as its values have them. */
  private static boolean isValue(String cell, List<String> column) {
    if (cell.isEmpty() || column.isEmpty()) {
      return false;
    }
    String shape = shapeOf(cell);
    long alike = column.stream().filter(value -> shapeOf(value).equals(shape)).count();
    return 2 * alike > column.size() || (alike > 1 && shape.equals(cell));
  }

  private static String shapeOf(String cell) {
    if (ADDRESS.matcher(cell).matches()) {
      return "@";
    }
    if (YEAR.matcher(cell).matches()) {
      return "yyyy";
    }
    return DECIMAL.matcher(cell).matches() ? "0" : DIGITS.matcher(cell).replaceAll("0");
  }
}
