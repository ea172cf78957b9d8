package io.feedberg.conform;

import java.time.Instant;
import java.time.LocalDate;
import java.time.Year;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/** Reads ISO 8601's usual forms from bytes. Any other text is left to {@link DateScanner}. */
public final class IsoTimes {
  /** No time, or text that has another form. */
  public static final long NONE = Long.MIN_VALUE;

  static final int DATE_LENGTH = 10;

  private static final long MICROS = 1_000_000;
  private static final int[] DAYS_BEFORE_MONTH = {
    0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365
  };

  /** The years that are read. They lie within those that {@link WrittenDate} takes for real. */
  private static final int FIRST_YEAR = 1900;

  private static final int[] FIRST_DAYS = firstDays(300);

  private IsoTimes() {}

  private static int[] firstDays(int years) {
    int[] days = new int[years + 1];
    days[0] = (int) LocalDate.of(FIRST_YEAR, 1, 1).toEpochDay();
    for (int i = 0; i < years; i++) {
      days[i + 1] = days[i] + (Year.isLeap(FIRST_YEAR + i) ? 366 : 365);
    }
    return days;
  }

  /** In microseconds since 1970. Iceberg's own conversion goes through two calendar dates. */
  public static long micros(@Nullable Instant time) {
    return time == null ? NONE : time.getEpochSecond() * MICROS + time.getNano() / 1_000;
  }

  public static @Nullable Instant instant(long micros) {
    return micros == NONE ? null : Instant.ofEpochSecond(micros / MICROS, micros % MICROS * 1_000);
  }

  /** The day since 1970 of ten bytes such as {@code 2026-03-04}. */
  static long day(byte[] text, int at) {
    int year = pair(text, at) * 100 + pair(text, at + 2) - FIRST_YEAR;
    int month = pair(text, at + 5);
    int day = pair(text, at + 8);
    if (text[at + 4] != '-'
        || text[at + 7] != '-'
        || year < 0
        || year >= FIRST_DAYS.length - 1
        || month < 1
        || month > 12
        || day < 1) {
      return NONE;
    }
    int leapDay = FIRST_DAYS[year + 1] - FIRST_DAYS[year] - 365;
    int ofYear = DAYS_BEFORE_MONTH[month - 1] + (month > 2 ? leapDay : 0) + day;
    return ofYear > DAYS_BEFORE_MONTH[month] + (month > 1 ? leapDay : 0)
        ? NONE
        : FIRST_DAYS[year] + ofYear - 1;
  }

  /** The microseconds of a date, which {@code T} or a blank and a time may follow, as if in UTC. */
  static long local(byte[] text, int start, int end) {
    int length = end - start;
    long day = length < DATE_LENGTH ? NONE : day(text, start);
    if (day == NONE || length == DATE_LENGTH) {
      return day == NONE ? NONE : day * 86_400 * MICROS;
    } else if (length < 16
        || (text[start + 10] != 'T' && text[start + 10] != ' ')
        || text[start + 13] != ':') {
      return NONE;
    }
    int hour = pair(text, start + 11);
    int minute = pair(text, start + 14);
    int second =
        length == 16 ? 0 : length >= 19 && text[start + 16] == ':' ? pair(text, start + 17) : -1;
    int fraction =
        length <= 19 ? 0 : text[start + 19] == '.' ? fraction(text, start + 20, end) : -1;
    return (hour | minute | second | fraction) < 0 || hour > 23 || minute > 59 || second > 59
        ? NONE
        : (day * 86_400 + hour * 3_600L + minute * 60L + second) * MICROS + fraction;
  }

  /**
   * The same with {@code Z} or {@code +01:00} after the time.
   *
   * @param home the offset of a time without any, if that is the same all year
   */
  static long zoned(byte[] text, int start, int end, @Nullable ZoneOffset home) {
    int zone = end;
    int seconds;
    if (end - start > 16 && text[end - 1] == 'Z') {
      zone -= 1;
      seconds = 0;
    } else if (end - start > 21
        && (text[end - 6] == '+' || text[end - 6] == '-')
        && text[end - 3] == ':') {
      zone -= 6;
      int hours = pair(text, end - 5);
      int minutes = pair(text, end - 2);
      if ((hours | minutes) < 0 || hours > 17 || minutes > 59) {
        return NONE;
      }
      seconds = (text[zone] == '+' ? 60 : -60) * (hours * 60 + minutes);
    } else if (home != null) {
      seconds = home.getTotalSeconds();
    } else {
      return NONE;
    }
    long local = local(text, start, zone);
    return local == NONE ? NONE : local - seconds * MICROS;
  }

  /** Far below 0 unless they are two digits. */
  private static int pair(byte[] text, int at) {
    int tens = text[at] - '0';
    int ones = text[at + 1] - '0';
    return (tens | ones | (9 - tens) | (9 - ones)) < 0 ? -100_000 : tens * 10 + ones;
  }

  private static int fraction(byte[] text, int start, int end) {
    int micros = 0;
    for (int at = start; at < start + 6; at++) {
      int digit = at < end ? text[at] - '0' : 0;
      if (digit < 0 || digit > 9) {
        return -1;
      }
      micros = micros * 10 + digit;
    }
    return end > start && end <= start + 6 ? micros : -1;
  }
}
