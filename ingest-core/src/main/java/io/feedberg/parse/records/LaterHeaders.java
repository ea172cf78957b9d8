package io.feedberg.parse.records;

import io.feedberg.config.FeedException;
import io.feedberg.config.Names;
import io.feedberg.parse.Placeholders;
import java.util.BitSet;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Watches a table's rows for another header, below which rows would land in the wrong columns. */
final class LaterHeaders {
  private final CsvLayout layout;
  private final CsvRow header;
  private final Set<String> headings;

  /** Their first bytes, which spare most rows a look at them. */
  private final BitSet initials = new BitSet();

  /** The columns that have had a figure, and those that have had another value. */
  private final BitSet withFigures = new BitSet();

  private final BitSet withWords = new BitSet();
  private int learnt;
  private CsvRow above;
  private boolean afterGap;
  private @Nullable CsvRow suspect;

  LaterHeaders(CsvLayout layout) {
    this.layout = layout;
    header = layout.header();
    above = header;
    headings = header.cells().stream().filter(cell -> !cell.isEmpty()).collect(Collectors.toSet());
    IntStream.range(0, header.cells().size())
        .forEach(cell -> initials.set(header.cells().byteAt(cell, 0)));
  }

  /** Files that were joined, and printed reports, repeat the header. */
  boolean isRepeat(CsvRow row) {
    int last = header.cells().size() - 1;
    int one = row.cells().byteAt(last, 0);
    int other = header.cells().byteAt(last, 0);
    return row.cells().size() == last + 1
        && ((one | 0x20) == (other | 0x20) || (one | other) > 0x7F)
        && row.cell(last).equalsIgnoreCase(header.cell(last))
        && IntStream.range(0, last)
            .allMatch(i -> Names.of(row.cell(i)).equals(Names.of(header.cell(i))));
  }

  /**
   * Takes each row below the header.
   *
   * @param loads whether a row would load as a record
   * @throws FeedException once a second table has begun
   */
  void check(CsvRow row, Predicate<CsvRow> loads) {
    if (rearrangesHeader(row) && !layout.settings().takesEveryRow()) {
      throw secondHeader(row);
    } else if (suspect != null && row.filled() > 1 && loads.test(row)) {
      throw secondHeader(suspect);
    }
    // A title may stand between the gap and the header.
    afterGap = row.isSetOffFrom(above) || (afterGap && above.filled() == 1);
    above = row;
    suspect = learnt > 0 && readsLikeNames(row) ? row : null;
    if (suspect == null
        && learnt < CsvLayout.SAMPLE_ROWS
        && row.filled() > 1
        && !row.readsLikeTotals()) {
      learn(row);
    }
  }

  private static FeedException secondHeader(CsvRow row) {
    return new FeedException(
        ("row %d is a second header, with other columns than the first: load its part as a file of its own, or leave it out with"
                + " `skip_footer` (if it is a record, set `skip_footer: 0`)")
            .formatted(row.number()));
  }

  private boolean rearrangesHeader(CsvRow row) {
    if (!initials.get(row.cells().byteAt(0, 0))
        || !headings.contains(row.cell(0))
        || CsvRow.isNumber(row.cell(0))) {
      return false;
    }
    long known = row.cells().stream().filter(headings::contains).distinct().count();
    return known > 1 && 4 * known >= 3L * Math.min(row.filled(), headings.size());
  }

  /** Different words, where the table has had figures, or after a gap and under the same name. */
  private boolean readsLikeNames(CsvRow row) {
    if (layout.settings().takesEveryRow()
        || (!afterGap && withFigures.isEmpty())
        || row.cells().hasDigit()) {
      return false;
    }
    int overFigures = 0;
    boolean sharesName = false;
    for (int column = 0; column < row.cells().size(); column++) {
      String cell = row.cell(column);
      if (Placeholders.isUsual(cell) || layout.settings().nullValues().contains(cell)) {
        return false;
      } else if (!cell.isEmpty()) {
        overFigures += holdsFigures(column) ? 1 : 0;
        sharesName |= cell.equalsIgnoreCase(header.cell(column));
      }
    }
    int signs = overFigures + (sharesName ? 1 : 0) + (afterGap ? 1 : 0);
    return signs > 1
        && row.filled() > 1
        && row.cells().stream().filter(cell -> !cell.isEmpty()).distinct().count() == row.filled();
  }

  private void learn(CsvRow row) {
    learnt++;
    for (int column = 0; column < row.cells().size(); column++) {
      String cell = row.cell(column);
      if (!cell.isEmpty() && !withWords.get(column)) {
        (CsvRow.isNumber(cell) ? withFigures : withWords).set(column);
      }
    }
  }

  private boolean holdsFigures(int column) {
    return withFigures.get(column) && !withWords.get(column);
  }
}
