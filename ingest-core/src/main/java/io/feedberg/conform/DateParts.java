package io.feedberg.conform;

import io.feedberg.conform.WrittenDate.Order;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.Month;
import java.time.Year;
import java.time.ZoneId;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Works out which of a date's numbers is the year, which the month and which the day. */
final class DateParts {
  private final int[] numbers = new int[3];
  private final int[] widths = new int[3];
  private int count;
  private int namedMonth;
  private char separator;

  /** Returns false where there is no room for it. */
  boolean addNumber(int value, int width, char next) {
    if (isComplete() || width == 3 || width > 4) {
      return false;
    }
    if (count == 0) {
      separator = next;
    }
    numbers[count] = value;
    widths[count++] = width;
    return true;
  }

  /** A second month replaces "mar", which is also Tuesday in French, Italian and Spanish. */
  boolean addMonth(int month) {
    boolean room = namedMonth == 0 || namedMonth == Month.MARCH.getValue();
    namedMonth = month;
    return room && count < 3;
  }

  boolean hasNumber() {
    return count > 0;
  }

  boolean namesMonth() {
    return namedMonth != 0;
  }

  boolean isComplete() {
    return count == (namesMonth() ? 2 : 3);
  }

  @Nullable WrittenDate resolve(@Nullable LocalTime time, @Nullable ZoneId zone) {
    if (!isComplete()) {
      return time == null ? partial(zone) : null;
    }
    LocalDate date;
    if (namesMonth()) {
      int year = widths[0] == 4 ? 0 : 1;
      date = date(year(year), namedMonth, numbers[1 - year]);
    } else if (widths[0] == 4) {
      date = date(numbers[0], numbers[1], numbers[2]);
    } else {
      return yearLast(time, zone);
    }
    return date == null ? null : WrittenDate.of(date, time, zone);
  }

  private @Nullable WrittenDate partial(@Nullable ZoneId zone) {
    if (widths[0] != 4 || (count == 2 && separator == '.')) {
      return null;
    }
    LocalDate first = date(numbers[0], namesMonth() ? namedMonth : count == 2 ? numbers[1] : 1, 1);
    return first == null ? null : new WrittenDate(first, Map.of(), null, zone, true);
  }

  private @Nullable WrittenDate yearLast(@Nullable LocalTime time, @Nullable ZoneId zone) {
    // 26-03-02 is as likely to start with its year as to end with it.
    if (widths[2] < 4 && separator != '/' && separator != '.') {
      return null;
    }
    LocalDate dayFirst = date(year(2), numbers[1], numbers[0]);
    LocalDate monthFirst = date(year(2), numbers[0], numbers[1]);
    Map<Order, LocalDate> readings;
    LocalDate date;
    if (dayFirst == null) {
      if (monthFirst == null) {
        return null;
      }
      readings = Map.of(Order.MONTH_FIRST, monthFirst);
      date = monthFirst;
    } else if (monthFirst == null) {
      readings = Map.of(Order.DAY_FIRST, dayFirst);
      date = dayFirst;
    } else if (dayFirst.equals(monthFirst)) {
      return WrittenDate.of(dayFirst, time, zone);
    } else {
      readings = Map.of(Order.DAY_FIRST, dayFirst, Order.MONTH_FIRST, monthFirst);
      date = separator == '.' ? dayFirst : null;
    }
    return new WrittenDate(date, readings, time, zone, false);
  }

  /** Two digits are a year from 1950 to 2049, as in RFC 5322. */
  private int year(int index) {
    return switch (widths[index]) {
      case 4 -> numbers[index];
      case 2 -> numbers[index] + (numbers[index] < 50 ? 2000 : 1900);
      default -> 0;
    };
  }

  private static @Nullable LocalDate date(int year, int month, int day) {
    boolean exists =
        year >= 1
            && month >= 1
            && month <= 12
            && day >= 1
            && day <= Month.of(month).length(Year.isLeap(year));
    return exists ? LocalDate.of(year, month, day) : null;
  }
}
