package io.feedberg.parse.records;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * One row of a delimited file.
 *
 * @param number as a spreadsheet shows it, from 1
 * @param cells trimmed, and without the empty ones at the end
 * @param width how many cells the row has in the file
 */
record CsvRow(long number, Utf8Cells cells, int width, @Nullable String fault) {
  private static final Pattern TOTAL =
      Pattern.compile(
          "(?i)((grand|sub|net|gross|overall|page)[ -]?)?(total[es]?|totaal|sum|summe|gesamt)"
              + "( (net|gross|due|amount|(in|ex)cl.*|\\(.*\\)))?:?");
  private static final Pattern BESIDE_TOTAL =
      Pattern.compile("(?i)(average|avg|mean|median|count|min|max|tax|vat)( .*)?:?");
  private static final Pattern TRAILER =
      Pattern.compile("(?i)(trailer|trl|eof|(record|row)[ _]?count):?");
  private static final Pattern NUMBER =
      Pattern.compile("[-+(]?\\p{Sc}? ?\\d[\\d.,:/'\\h\\p{Sc}%)-]*");

  /** A figure, an amount or a date in digits: a value, and seldom a column's name. */
  static boolean isNumber(String cell) {
    return !cell.isEmpty() && !Character.isLetter(cell.charAt(0)) && NUMBER.matcher(cell).matches();
  }

  String cell(int index) {
    return index < cells.size() ? cells.get(index) : "";
  }

  /** The word Total, and after it only figures. */
  boolean readsLikeTotals() {
    return isFiguresAfter(TOTAL, "gnopst");
  }

  /** What often stands with a total, such as an average or a tax. */
  boolean readsLikeStatistics() {
    return isFiguresAfter(BESIDE_TOTAL, "acmtv");
  }

  /** The first letters spare most rows the pattern. */
  private boolean isFiguresAfter(Pattern word, String initials) {
    int first = 0;
    while (first < cells.size() && cells.isEmpty(first)) {
      first++;
    }
    return isLetter(cells.byteAt(first, 1))
        && isLetter(cells.byteAt(first, 2))
        && initials.indexOf(cells.byteAt(first, 0) | 0x20) >= 0
        && word.matcher(cell(first)).matches()
        && cells.stream().skip(first + 1L).allMatch(cell -> cell.isEmpty() || isNumber(cell));
  }

  private static boolean isLetter(int ascii) {
    return (ascii | 0x20) >= 'a' && (ascii | 0x20) <= 'z';
  }

  /** A word such as TRAILER, and the number of rows, with or without the header and itself. */
  boolean isTrailerAfter(long records) {
    return cells.size() == 2
        && "TtEeRr".indexOf(cells.byteAt(0, 0)) >= 0
        && TRAILER.matcher(cell(0)).matches()
        && LongStream.rangeClosed(records, records + 2)
            .anyMatch(count -> cell(1).matches("0*" + count));
  }

  /** The dashes with which database shells underline a header. */
  boolean isRule() {
    return cells.stream().allMatch(cell -> cell.matches("--[-+]*|-")) && !cell(0).equals("-");
  }

  /** Whether an empty row lies between it and the row above. */
  boolean isSetOffFrom(CsvRow above) {
    return number > above.number + 1;
  }

  CsvRow withFault(String why) {
    return new CsvRow(number, cells, width, why);
  }

  /** What it takes to hold, in characters. */
  long size() {
    return cells.stream().mapToLong(cell -> cell.length() + EntrySize.OVERHEAD).sum();
  }

  /** The commonest measure, and the largest of those that are equally common. */
  static int usual(List<CsvRow> rows, ToIntFunction<CsvRow> measure) {
    Map<Integer, Long> counts =
        rows.stream().collect(Collectors.groupingBy(measure::applyAsInt, Collectors.counting()));
    Comparator<Map.Entry<Integer, Long>> byCount = Map.Entry.comparingByValue();
    return counts.isEmpty()
        ? 0
        : Collections.max(counts.entrySet(), byCount.thenComparing(Map.Entry::getKey)).getKey();
  }

  int filled() {
    int filled = 0;
    for (int cell = 0; cell < cells.size(); cell++) {
      filled += cells.isEmpty(cell) ? 0 : 1;
    }
    return filled;
  }
}
