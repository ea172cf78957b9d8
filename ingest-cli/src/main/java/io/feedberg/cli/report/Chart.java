package io.feedberg.cli.report;

import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * Bars for a row of days, each one unit wide and at most 100 high.
 *
 * @param top the value of a full bar, which is a round number
 */
record Chart(String title, String tone, long total, long top, List<Bar> bars) {
  private static final DateTimeFormatter DAY = DateTimeFormatter.ofPattern("d MMM", Locale.ENGLISH);
  private static final int LOWEST_BAR = 2;

  record Bar(int x, int y, int height, String day, long value) {}

  static Chart of(String title, String tone, List<Long> values, LocalDate lastDay) {
    long top = roundedUp(Collections.max(values));
    List<Bar> bars = new ArrayList<>();
    for (long value : values) {
      int height = value == 0 ? 0 : (int) Math.max(LOWEST_BAR, value * 100 / top);
      bars.add(
          new Bar(
              bars.size(),
              100 - height,
              height,
              DAY.format(lastDay.minusDays(values.size() - 1L - bars.size())),
              value));
    }
    return new Chart(title, tone, values.stream().mapToLong(Long::longValue).sum(), top, bars);
  }

  /** To an even number of units, so that the middle line has a whole number too. */
  private static long roundedUp(long value) {
    long step = 2;
    while (value > 10 * step) {
      step *= 10;
    }
    return Math.max(1, (value + step - 1) / step) * step;
  }

  long middle() {
    return top / 2;
  }

  int width() {
    return bars.size();
  }

  List<String> labels() {
    return Stream.of(0, width() / 2, width() - 1).map(day -> bars.get(day).day).toList();
  }
}
