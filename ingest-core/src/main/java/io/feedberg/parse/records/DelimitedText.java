package io.feedberg.parse.records;

import io.feedberg.parse.Text;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Text as it reads with one delimiter. */
record DelimitedText(Text text, char delimiter) implements CsvSource {
  /** Excel's way of stating the delimiter, on the first line. */
  static final Pattern SEP_LINE = Pattern.compile("(?i)\"?sep=([^\r\n\"])\"?\\1*[\r\n]");

  @Override
  public void scan(Predicate<CsvRow> visitor) {
    Predicate<CsvRow> rows = row -> isSepLine(row) || visitor.test(row);
    long passed = RegularRows.scan(text, delimiter, rows);
    if (passed != RegularRows.DONE) {
      CsvRows.scan(text, delimiter, row -> row.number() <= passed || rows.test(row));
    }
  }

  private boolean isSepLine(CsvRow row) {
    return row.number() == 1
        && row.cell(0).regionMatches(true, 0, "sep=", 0, 4)
        && SEP_LINE.matcher(text.head()).lookingAt();
  }
}
