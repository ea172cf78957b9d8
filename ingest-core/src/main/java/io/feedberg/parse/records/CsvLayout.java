package io.feedberg.parse.records;

import io.feedberg.config.FeedException;
import io.feedberg.config.Limits;
import io.feedberg.parse.Label;
import io.feedberg.parse.Text;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * How the start of a file reads with one delimiter: where its header is, and what lies below.
 *
 * @param namesKey whether the header has one of the feed's key fields, which leaves no doubt
 * @param body the first rows below the header
 */
record CsvLayout(char delimiter, CsvRow header, boolean namesKey, List<CsvRow> body) {
  private static final int SAMPLE_ROWS = 200;

  /** Excel's way of stating the delimiter, on the first line. */
  static final Pattern SEP_LINE = Pattern.compile("(?i)\"?sep=([^\r\n\"])\"?\\1*[\r\n]");

  private static final Pattern UNIT = Pattern.compile("\\D{1,12}");
  private static final Pattern SENTENCE = Pattern.compile("(\\S+ ){5}|\\w [^.]*[.!]$");

  /**
   * Reads the first rows.
   *
   * @throws FeedException if not even one can be read with this delimiter
   */
  static CsvLayout of(Text text, char delimiter) {
    List<CsvRow> rows = sample(text, delimiter);
    KeyNames key = KeyNames.of(text.feed());
    int index = keyedHeader(rows, key);
    boolean namesKey = index >= 0;
    if (!namesKey) {
      index = likelyHeader(rows);
    }
    return new CsvLayout(
        delimiter, rows.get(index), namesKey, rows.subList(index + 1, rows.size()));
  }

  boolean splits() {
    return header.width() > 1;
  }

  /** Higher, the more rows are as wide as the header. */
  int fit() {
    int regular = (int) body.stream().filter(this::isRegular).count();
    return regular - 2 * (body.size() - regular);
  }

  /** The width of most rows, which is more than the header's if each ends in a delimiter. */
  int usualWidth() {
    return Math.max(header.width(), usual(body, CsvRow::width));
  }

  /** How many cells of a row can have a value. A spreadsheet may pad it with thousands more. */
  int span() {
    return Math.min(header.width(), Limits.FIELDS + 1);
  }

  /** The columns to load: those with a name, and those without one that hold values. */
  int[] columns() {
    return IntStream.range(0, span())
        .filter(i -> !header.cell(i).isEmpty() || holdsValues(i))
        .toArray();
  }

  /** Whether the first row has only short words or signs, each over a column of figures. */
  boolean startsWithUnits() {
    if (body.size() < 3 || body.get(0).filled() < 2) {
      return false;
    }
    CsvRow first = body.get(0);
    return IntStream.range(0, first.cells().size())
        .filter(column -> !first.cell(column).isEmpty())
        .allMatch(column -> UNIT.matcher(first.cell(column)).matches() && holdsFigures(column));
  }

  private boolean holdsFigures(int column) {
    return body.stream().skip(1).allMatch(row -> CsvRow.isNumber(row.cell(column)));
  }

  /** An error page in plain text splits into cells too, and must not pass for an empty file. */
  boolean isTable(Text text) {
    if (namesKey) {
      return true;
    }
    boolean prose = SENTENCE.matcher(String.join(" ", header.cells())).find();
    if (!splits()) {
      return Label.saysTable(text) && !body.isEmpty() && !prose;
    }
    if (body.isEmpty()) {
      return Label.saysTable(text) && header.cells().stream().noneMatch(c -> c.contains(" "));
    }
    return Label.saysTable(text) ? body.stream().anyMatch(this::isRegular) : fit() > 0;
  }

  private boolean isRegular(CsvRow row) {
    return row.width() >= header.cells().size() && row.cells().size() <= header.width();
  }

  private boolean holdsValues(int column) {
    return body.stream()
        .anyMatch(row -> row.width() <= header.width() && !row.cell(column).isEmpty());
  }

  private static List<CsvRow> sample(Text text, char delimiter) {
    List<CsvRow> rows = new ArrayList<>();
    EntrySize size = new EntrySize();
    try {
      CsvRows.scan(
          text,
          delimiter,
          row -> {
            rows.add(row);
            int chars = row.cells().stream().mapToInt(String::length).sum();
            return size.admits(chars) && rows.size() < SAMPLE_ROWS;
          });
    } catch (CsvRows.BadQuotes e) {
      // If this delimiter is chosen all the same, the scan meets the quote again and reports it.
      if (rows.isEmpty()) {
        throw e;
      }
    }
    if (!rows.isEmpty() && SEP_LINE.matcher(text.head()).lookingAt()) {
      rows.remove(0);
    }
    if (rows.isEmpty()) {
      throw new FeedException("the document is empty: it has no header");
    }
    return rows;
  }

  /** A title may have the key's name in it too, but it is narrower than the header. */
  private static int keyedHeader(List<CsvRow> rows, KeyNames key) {
    int extent = usual(rows, row -> row.cells().size());
    int first = -1;
    for (int i = 0; i < rows.size(); i++) {
      List<String> cells = rows.get(i).cells();
      if (cells.stream().anyMatch(cell -> isName(cell) && key.includes(cell))) {
        if (cells.size() >= extent) {
          return i;
        }
        first = first < 0 ? i : first;
      }
    }
    return first;
  }

  private static boolean isName(String cell) {
    return !cell.isEmpty() && cell.length() < 200;
  }

  /** The first row that spans the table and is not a caption. */
  private static int likelyHeader(List<CsvRow> rows) {
    List<CsvRow> split = rows.stream().filter(row -> row.cells().size() > 1).toList();
    int extent = usual(split, row -> row.cells().size());
    int filled = usual(split, CsvRow::filled);
    for (int i = 0; i < rows.size(); i++) {
      CsvRow row = rows.get(i);
      CsvRow below = i + 1 < rows.size() ? rows.get(i + 1) : null;
      if (row.cells().size() >= extent && 2 * row.filled() >= filled && !isCaption(row, below)) {
        return i;
      }
    }
    return 0;
  }

  /** As in {@code Exported:, 2026-03-01}, or a line with a date that is set off from the table. */
  private static boolean isCaption(CsvRow row, @Nullable CsvRow below) {
    if (below == null || below.cells().stream().anyMatch(CsvRow::isNumber)) {
      return false;
    }
    boolean setOff = below.number() > row.number() + 1;
    boolean dated = row.cells().stream().anyMatch(cell -> cell.matches("(?s).*\\d{4}.*"));
    return row.cell(0).startsWith("# ")
        || (row.cell(0).endsWith(":") && dated)
        || (setOff && dated);
  }

  /** The commonest measure, and the largest of those that are equally common. */
  private static int usual(List<CsvRow> rows, ToIntFunction<CsvRow> measure) {
    Map<Integer, Long> counts =
        rows.stream().collect(Collectors.groupingBy(measure::applyAsInt, Collectors.counting()));
    Comparator<Map.Entry<Integer, Long>> byCount = Map.Entry.comparingByValue();
    return counts.isEmpty()
        ? 0
        : Collections.max(counts.entrySet(), byCount.thenComparing(Map.Entry::getKey)).getKey();
  }
}
