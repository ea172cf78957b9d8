package io.feedberg.parse.records;

import io.feedberg.config.Feed;
import io.feedberg.config.FeedException;
import io.feedberg.config.FileLayout;
import io.feedberg.config.Limits;
import io.feedberg.parse.Label;
import io.feedberg.parse.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * How the start of a table reads: where its header is, and what lies below.
 *
 * @param header for a table without one, its names as row 0
 * @param namesKey whether the header has one of the feed's key fields
 * @param body the first rows below the header
 * @param doubt why the header may be another row, or none
 */
record CsvLayout(
    CsvSource source,
    FileLayout settings,
    CsvRow header,
    boolean namesKey,
    List<CsvRow> body,
    Supplier<@Nullable String> doubt) {
  static final int SAMPLE_ROWS = 200;
  private static final Pattern UNIT = Pattern.compile("\\D{1,12}");
  private static final Pattern SENTENCE = Pattern.compile("(\\S+ ){5}|\\w [^.]*[.!]$");

  /**
   * Reads the first rows.
   *
   * @throws FeedException if not even one can be read
   */
  static CsvLayout of(CsvSource source, Feed feed) {
    FileLayout settings = feed.layout();
    List<CsvRow> rows = sample(source, settings);
    Integer stated = settings.header();
    if (stated != null && stated == FileLayout.NO_HEADER) {
      return new CsvLayout(
          source, settings, standInHeader(rows, settings), false, rows, () -> null);
    }
    HeaderSearch search = stated == null ? new HeaderSearch(rows, feed) : null;
    int index = search == null ? 0 : search.index();
    CsvRow header = rows.get(index);
    Supplier<@Nullable String> doubt = search == null ? () -> null : search::doubt;
    if (stated != null && header.number() != stated) {
      doubt =
          () ->
              "`header: %d` names an empty row; the next with values is row %d"
                  .formatted(stated, header.number());
    }
    return new CsvLayout(
        source,
        settings,
        header,
        KeyNames.of(feed).isIn(header),
        rows.subList(index + 1, rows.size()),
        doubt);
  }

  private static CsvRow standInHeader(List<CsvRow> rows, FileLayout settings) {
    List<String> names = settings.columns();
    if (names.isEmpty()) {
      int width =
          settings.shortRows() == FileLayout.ShortRows.PAD
              ? rows.stream().mapToInt(CsvRow::width).max().orElseThrow()
              : CsvRow.usual(rows, CsvRow::width);
      names =
          IntStream.range(0, Math.min(width, Limits.FIELDS + 1))
              .mapToObj(CsvLayout::unnamed)
              .toList();
    }
    return new CsvRow(0, Utf8Cells.of(names), names.size(), null);
  }

  static String unnamed(int column) {
    return "column_" + (column + 1);
  }

  /** What a column is called, by the setting or else by the header; empty for no name. */
  String nameOf(int column) {
    return column < settings.columns().size()
        ? settings.columns().get(column)
        : header.cell(column);
  }

  /** Fails unless the header is certain, and fits the names that stand in for it. */
  void checkHeader() {
    int names = settings.columns().size();
    String why = doubt.get();
    if (header.fault() != null) {
      throw new FeedException("the header cannot be read: " + header.fault());
    } else if (why != null) {
      throw new FeedException(why);
    } else if (names > 0 && (names < header.cells().size() || names > header.width())) {
      throw new FeedException(
          "`columns` has %d names, but the header has %d".formatted(names, header.cells().size()));
    }
  }

  /** Whether no row is as wide as the header, though they split into cells. */
  boolean hasOnlyMisfits() {
    return splits()
        && body.stream().noneMatch(this::isRegular)
        && body.stream().anyMatch(row -> row.width() > 1);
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
    return Math.max(header.width(), CsvRow.usual(body, CsvRow::width));
  }

  /** How many cells of a row can have a value. A spreadsheet may pad it with thousands more. */
  int span() {
    return Math.min(header.width(), Limits.FIELDS + 1);
  }

  /** The columns to load: those with a name, and those without one that hold values. */
  int[] columns() {
    return IntStream.range(0, span()).filter(i -> !nameOf(i).isEmpty() || holdsValues(i)).toArray();
  }

  /** Whether the first row has only short words or signs, each over a column of figures. */
  boolean startsWithUnits() {
    if (header.number() == 0 || body.size() < 3 || body.get(0).filled() < 2) {
      return false;
    }
    CsvRow first = body.get(0);
    return IntStream.range(0, first.cells().size())
        .filter(column -> !first.cell(column).isEmpty())
        .allMatch(column -> isUnit(first.cell(column)) && holdsFigures(column));
  }

  private boolean isUnit(String cell) {
    return UNIT.matcher(cell).matches() && !settings.nullValues().contains(cell);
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
    boolean padded = settings.shortRows() == FileLayout.ShortRows.PAD && row.width() > 1;
    return (padded || row.width() >= header.cells().size()) && row.cells().size() <= header.width();
  }

  private boolean holdsValues(int column) {
    return body.stream()
        .anyMatch(row -> row.width() <= header.width() && !row.cell(column).isEmpty());
  }

  private static List<CsvRow> sample(CsvSource source, FileLayout settings) {
    List<CsvRow> rows = new ArrayList<>();
    EntrySize size = new EntrySize();
    int first = Objects.requireNonNullElse(settings.header(), 0);
    try {
      source.scanAboveFooter(
          settings,
          row -> {
            if (row.number() < first) {
              return true;
            }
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

    if (rows.isEmpty()) {
      throw new FeedException(
          first > 1 || settings.skipFooter() != null
              ? "the document has no rows between those that `header` and `skip_footer` leave out"
              : "the document is empty: it has no header");
    }
    return rows;
  }
}
