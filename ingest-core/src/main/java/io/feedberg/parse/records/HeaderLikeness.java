package io.feedberg.parse.records;

import io.feedberg.config.Limits;
import io.feedberg.parse.Placeholders;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Tells a header from a file's first record, which would be lost if it were taken for one. Only
 * figures and addresses are evidence: a word may be a name or a value.
 */
final class HeaderLikeness {
  private static final String WORDS = "words";
  private static final Pattern DIGITS = Pattern.compile("\\d+");
  private static final Pattern DECIMAL = Pattern.compile("[-+]?\\d+([.,]\\d+)?");
  private static final Pattern YEAR = Pattern.compile("(19|20)\\d\\d");
  private static final Pattern ADDRESS =
      Pattern.compile("https?://\\S++|[^\\s@]++@[\\w-]++\\.\\S++");

  private HeaderLikeness() {}

  /** Whether some cell is shaped like the values below it, and none stands out as their name. */
  static boolean isRecord(CsvRow first, List<CsvRow> below) {
    if (CsvRow.isNumber(first.cell(0))) {
      return true;
    }
    boolean fits = false;
    for (int column = 0; column < Math.min(first.cells().size(), Limits.FIELDS); column++) {
      String own = shapeOf(first.cell(column));
      List<String> shapes = shapes(below, column);
      if (!own.equals(WORDS)) {
        fits |= areMostly(own, shapes);
      } else if (!first.cell(column).isEmpty() && !shapes.isEmpty() && !shapes.contains(WORDS)) {
        return false;
      }
    }
    return fits && !countsUp(first);
  }

  /** Whether a word stands over a column of figures, and no figure is like those below it. */
  static boolean namesFigures(CsvRow row, List<CsvRow> below) {
    List<CsvRow> records =
        below.stream()
            .filter(other -> other.filled() > 1 || row.filled() == 1)
            .filter(other -> !other.readsLikeTotals())
            .toList();
    boolean names = false;
    for (int column = 0; column < Math.min(row.cells().size(), Limits.FIELDS); column++) {
      String cell = row.cell(column);
      String own = shapeOf(cell);
      List<String> shapes = shapes(records, column);
      if (!own.equals(WORDS) && areMostly(own, shapes) && !countsUp(row)) {
        return false;
      }
      names |=
          own.equals(WORDS)
              && !cell.isEmpty()
              && !Placeholders.isUsual(cell)
              && 4 * Collections.frequency(shapes, WORDS) < shapes.size();
    }
    return names;
  }

  private static List<String> shapes(List<CsvRow> rows, int column) {
    return rows.stream()
        .map(row -> row.cell(column))
        .filter(cell -> !cell.isEmpty())
        .map(HeaderLikeness::shapeOf)
        .toList();
  }

  private static boolean areMostly(String shape, List<String> shapes) {
    return 2 * Collections.frequency(shapes, shape) > shapes.size();
  }

  /** Weeks, sizes and months make columns named 1, 2, 3. */
  private static boolean countsUp(CsvRow row) {
    List<Long> numbers =
        row.cells().stream().filter(cell -> cell.matches("\\d{1,9}")).map(Long::valueOf).toList();
    return numbers.size() > 1 && numbers.equals(numbers.stream().sorted().distinct().toList());
  }

  private static String shapeOf(String cell) {
    if (ADDRESS.matcher(cell).matches()) {
      return "address";
    } else if (YEAR.matcher(cell).matches()) {
      return "year";
    } else if (DECIMAL.matcher(cell).matches()) {
      return "0";
    }
    return DIGITS.matcher(cell).find() ? DIGITS.matcher(cell).replaceAll("0") : WORDS;
  }
}
