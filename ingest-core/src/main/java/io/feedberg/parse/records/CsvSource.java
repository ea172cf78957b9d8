package io.feedberg.parse.records;

import io.feedberg.config.FileLayout;
import java.util.function.Predicate;

/** The rows of a table: delimited text, or a workbook's sheet. */
interface CsvSource {
  /** Hands over each row that is not empty, until the visitor returns false. */
  void scan(Predicate<CsvRow> visitor);

  /** Whether a number may be written for its owner's locale, with points between its thousands. */
  default boolean hasLocalNumbers() {
    return true;
  }

  /** The same without the last rows that {@code skip_footer} counts. */
  default void scanAboveFooter(FileLayout settings, Predicate<CsvRow> visitor) {
    Integer footer = settings.skipFooter();
    scan(footer == null ? visitor : new RowDelay(footer, visitor));
  }
}
