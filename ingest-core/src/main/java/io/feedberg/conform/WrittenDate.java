package io.feedberg.conform;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a date's text says, and no more.
 *
 * @param date the day, or null where that depends on an order that is not settled
 * @param readings for a date like {@code 03/04/2026}, the day in each order that gives one
 * @param partial only a year or a month was named, and the day is its first
 */
record WrittenDate(
    @Nullable LocalDate date,
    Map<Order, LocalDate> readings,
    @Nullable LocalTime time,
    @Nullable ZoneId zone,
    boolean partial) {
  // Outside these years lie placeholders, such as 0001-01-01 and 9999-12-31, and slips.
  private static final int FIRST_YEAR = 1000;
  private static final int LAST_YEAR = 2200;

  enum Order {
    DAY_FIRST,
    MONTH_FIRST
  }

  static WrittenDate of(LocalDate date, @Nullable LocalTime time, @Nullable ZoneId zone) {
    return new WrittenDate(date, Map.of(), time, zone, false);
  }

  /** The order that this date proves its column to have, if any. */
  @Nullable Order evidence() {
    return readings.size() == 1 ? readings.keySet().iterator().next() : null;
  }

  /** Returns null where that order gives no day. */
  @Nullable WrittenDate in(Order order) {
    LocalDate day = readings.get(order);
    return day == null ? null : of(day, time, zone);
  }

  @Nullable ZonedDateTime moment(ZoneId home) {
    if (date == null) {
      return null;
    }
    LocalTime clock = time == null ? LocalTime.MIDNIGHT : time.truncatedTo(ChronoUnit.MICROS);
    return ZonedDateTime.of(date, clock, zone == null ? home : zone);
  }

  @Nullable Instant publication(ZoneId home) {
    ZonedDateTime moment = moment(home);
    return moment == null || moment.getYear() < FIRST_YEAR || moment.getYear() > LAST_YEAR
        ? null
        : moment.toInstant();
  }
}
