package io.feedberg.parse.records;

import io.feedberg.config.Feed;
import io.feedberg.config.FileLayout;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the header among a file's first rows, where no setting gives its place. A row above it is
 * skipped only if it cannot be a row of the table.
 */
final class HeaderSearch {
  private static final Pattern DATED = Pattern.compile("\\d{4}");

  private final List<CsvRow> rows;
  private final Feed feed;
  private final int keyed;
  private final int index;

  HeaderSearch(List<CsvRow> rows, Feed feed) {
    this.rows = rows;
    this.feed = feed;
    keyed = keyedHeader(KeyNames.of(feed));
    index = keyed >= 0 ? keyed : likelyHeader();
  }

  int index() {
    return index;
  }

  /** Why the row that was found may not be the header, if so. */
  @Nullable String doubt() {
    CsvRow header = rows.get(index);
    for (int i = 0; i < index; i++) {
      if (mayBelongToTable(i)) {
        return ("the header may be row %1$d or row %2$d: set `header: %2$d` to skip the rows above that, or else `header: %1$d`"
                + " and `key` to one of that row's names")
            .formatted(rows.get(firstAsWideAs(i)).number(), header.number());
      }
    }
    if (keyed < 0 && HeaderLikeness.isRecord(header, below(index))) {
      return ("the file has no header: row %1$d has values where the columns' names should be (set `header: none` and `columns`,"
              + " or `header: %1$d` if those are the names)")
          .formatted(header.number());
    }
    return null;
  }

  private int firstAsWideAs(int at) {
    return IntStream.rangeClosed(0, at)
        .filter(i -> rows.get(i).filled() >= rows.get(at).filled())
        .findFirst()
        .orElse(at);
  }

  private boolean mayBelongToTable(int above) {
    CsvRow row = rows.get(above);
    CsvRow header = rows.get(index);
    boolean title = row.filled() == 1 && header.cells().size() > 1;
    if (title || row.cell(0).startsWith("#") || row.cell(0).endsWith(":") || row.isRule()) {
      return false;
    }
    List<CsvRow> body = below(index);
    if (HeaderLikeness.isRecord(header, body)) {
      return true;
    }

    boolean spans =
        row.cells().size() == header.cells().size() && 2 * row.filled() > header.filled();
    if (HeaderLikeness.namesFigures(header, body)) {
      return spans && HeaderLikeness.isRecord(row, body);
    }
    return spans
        ? !(isSetOff(index) && above + 1 == index && (above == 0 || isDated(row)))
        : keyed < 0 && !isSetOff(index);
  }

  /** A title may have the key's name in it too, but it is narrower than the header. */
  private int keyedHeader(KeyNames key) {
    int extent = CsvRow.usual(rows, row -> row.cells().size());
    int first = -1;
    for (int i = 0; i < rows.size(); i++) {
      if (key.isIn(rows.get(i))) {
        if (rows.get(i).cells().size() >= extent) {
          return i;
        }
        first = first < 0 ? i : first;
      }
    }
    return first;
  }

  /** The first row that spans the table and is not a caption. */
  private int likelyHeader() {
    List<CsvRow> split = rows.stream().filter(row -> row.cells().size() > 1).toList();
    int extent = CsvRow.usual(split, row -> row.cells().size());
    int filled = CsvRow.usual(split, CsvRow::filled);
    for (int i = 0; i < rows.size(); i++) {
      CsvRow row = rows.get(i);
      if (row.cells().size() >= extent && 2 * row.filled() >= filled && !isCaption(i)) {
        return i;
      }
    }
    return 0;
  }

  /** As in {@code Exported:, 2026-03-01}, or a line that is set off from a likelier header. */
  private boolean isCaption(int at) {
    if (at + 1 == rows.size() || rows.get(at + 1).cells().stream().anyMatch(CsvRow::isNumber)) {
      return false;
    }
    CsvRow row = rows.get(at);
    boolean wider =
        feed.layout().shortRows() == FileLayout.ShortRows.REJECT
            && below(at).stream().allMatch(other -> other.width() < row.cells().size());
    return row.cell(0).startsWith("# ")
        || (row.cell(0).endsWith(":") && isDated(row))
        || (isSetOff(at + 1)
            && (isDated(row)
                || wider
                || HeaderLikeness.namesFigures(rows.get(at + 1), below(at + 1))));
  }

  /** In a file with an empty row after every row, none is set off. */
  private boolean isSetOff(int at) {
    return rows.get(at).isSetOffFrom(rows.get(at - 1))
        && (at + 1 == rows.size() || !rows.get(at + 1).isSetOffFrom(rows.get(at)));
  }

  private static boolean isDated(CsvRow row) {
    return row.cells().stream().anyMatch(cell -> DATED.matcher(cell).find());
  }

  private List<CsvRow> below(int at) {
    return rows.subList(at + 1, rows.size());
  }
}
