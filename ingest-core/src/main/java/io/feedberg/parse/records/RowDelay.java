package io.feedberg.parse.records;

import io.feedberg.config.FeedException;
import io.feedberg.config.Limits;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Predicate;

/** Passes a row on only once a number of others have followed it, so the last ones never are. */
final class RowDelay implements Predicate<CsvRow> {
  private final int rows;
  private final Predicate<CsvRow> visitor;
  private final Deque<CsvRow> waiting = new ArrayDeque<>();
  private long chars;

  RowDelay(int rows, Predicate<CsvRow> visitor) {
    this.rows = rows;
    this.visitor = visitor;
  }

  @Override
  public boolean test(CsvRow row) {
    waiting.add(row);
    chars += row.size();
    if (chars > 4L * Limits.ENTRY_CHARS) {
      throw new FeedException(
          "row %d: the rows that `skip_footer` holds back have more than %d characters"
              .formatted(row.number(), 4L * Limits.ENTRY_CHARS));
    }
    if (waiting.size() <= rows) {
      return true;
    }
    chars -= waiting.element().size();
    return visitor.test(waiting.remove());
  }
}
