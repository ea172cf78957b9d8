package io.feedberg.parse.records;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * Holds back totals and notes, until it is known whether they end the table. Then they are faulty.
 */
final class Footer {
  private static final int MOST_ROWS = 10;

  private final CsvLayout layout;
  private final Predicate<CsvRow> visitor;
  private final List<CsvRow> held = new ArrayList<>();
  private CsvRow above;
  private long records;

  Footer(CsvLayout layout, Predicate<CsvRow> visitor) {
    this.layout = layout;
    this.visitor = visitor;
    above = layout.header();
  }

  boolean add(CsvRow row) {
    boolean belongs = !layout.settings().takesEveryRow() && (sumsUp(row) || isNote(row));
    above = row;
    if (!held.isEmpty() && (!belongs || held.size() == MOST_ROWS) && !release()) {
      return false;
    }
    if (belongs) {
      return held.add(row);
    }
    records++;
    return visitor.test(row);
  }

  void end() {
    held.replaceAll(
        row ->
            row.withFault(
                "it is %s below the table, not a record; `skip_footer` leaves it out"
                    .formatted(row.filled() > 1 || sumsUp(row) ? "a line of totals" : "a note")));
    release();
  }

  private boolean sumsUp(CsvRow row) {
    return row.readsLikeTotals() || row.isTrailerAfter(records);
  }

  private boolean isNote(CsvRow row) {
    if (!held.isEmpty()) {
      return row.filled() == 1 || row.readsLikeStatistics();
    }
    return row.isSetOffFrom(above)
        && layout.splits()
        && row.filled() == 1
        && row.cell(0).contains(" ");
  }

  private boolean release() {
    records += held.size();
    boolean wanted = held.stream().allMatch(visitor);
    held.clear();
    return wanted;
  }
}
