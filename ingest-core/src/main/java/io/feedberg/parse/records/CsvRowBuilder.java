package io.feedberg.parse.records;

import io.feedberg.config.Limits;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Collects one row's cells, within the limits on an entry. */
final class CsvRowBuilder {
  private final List<String> cells;
  private final EntrySize size = new EntrySize();
  private boolean tooWide;

  CsvRowBuilder(int expectedCells) {
    cells = new ArrayList<>(expectedCells);
  }

  /** Cells come from left to right. */
  void add(int index, String cell) {
    int start = 0;
    int end = cell.length();
    while (start < end && isPadding(cell.charAt(start))) {
      start++;
    }
    while (start < end && isPadding(cell.charAt(end - 1))) {
      end--;
    }
    if (start == end) {
      return;
    }
    tooWide |= index > Limits.FIELDS;
    if (!tooWide && size.admits(end - start)) {
      while (cells.size() < index) {
        cells.add("");
      }
      cells.add(cell.substring(start, end));
    }
  }

  int extent() {
    return cells.size();
  }

  boolean isEmpty() {
    return cells.isEmpty() && fault() == null;
  }

  CsvRow build(long number, int width) {
    return new CsvRow(number, Utf8Cells.of(cells), Math.max(width, cells.size()), fault());
  }

  private @Nullable String fault() {
    return tooWide ? "it has more than " + Limits.FIELDS + " cells" : size.fault();
  }

  /** Saving a file on another system must not count as an edit of its rows. */
  static String withUnixLineBreaks(String cell) {
    return cell.indexOf('\r') < 0 ? cell : cell.replace("\r\n", "\n").replace('\r', '\n');
  }

  /** Also the no-break space of pasted text, and the byte order mark of files that were joined. */
  static boolean isPadding(int c) {
    return c <= ' ' || c == '\u00A0' || c == '\uFEFF';
  }
}
