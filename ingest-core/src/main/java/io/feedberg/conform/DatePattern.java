package io.feedberg.conform;

import io.feedberg.config.FeedException;
import io.feedberg.conform.WrittenDate.Order;
import java.text.Format;
import java.text.ParsePosition;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A feed's {@code date_format}. */
final class DatePattern {
  private final DateTimeFormatter formatter;
  private final Format quietFormatter;
  private final @Nullable Order order;

  DatePattern(String pattern) {
    try {
      formatter =
          new DateTimeFormatterBuilder()
              .parseCaseInsensitive()
              .appendPattern(pattern)
              // Strict resolving wants an era with "yyyy".
              .parseDefaulting(ChronoField.ERA, 1)
              .toFormatter(Locale.US)
              .withResolverStyle(ResolverStyle.STRICT);
    } catch (IllegalArgumentException e) {
      throw new FeedException(
          "date_format " + JsonText.excerpt(pattern) + " is not a pattern: " + e.getMessage(), e);
    }
    quietFormatter = formatter.toFormat();
    order = orderOf(pattern);
  }

  private static @Nullable Order orderOf(String pattern) {
    int day = pattern.indexOf('d');
    int month = pattern.indexOf('M');
    int year = Math.max(pattern.indexOf('y'), pattern.indexOf('u'));
    if (day < 0 || month < 0 || year < day) {
      return null;
    }
    return day < month ? Order.DAY_FIRST : Order.MONTH_FIRST;
  }

  /**
   * One setting serves all of a feed's columns, so text of another form is read as usual, with the
   * day and the month in the pattern's order.
   */
  @Nullable WrittenDate read(String text, ZoneId home) {
    ParsePosition position = new ParsePosition(0);
    if (quietFormatter.parseObject(text, position) instanceof TemporalAccessor parsed
        && position.getIndex() == text.length()) {
      return written(parsed);
    }
    WrittenDate written = hasForm(text) ? null : DateScanner.scan(text, home);
    if (written == null || written.readings().isEmpty()) {
      return written;
    }
    return order == null ? null : written.in(order);
  }

  private boolean hasForm(String text) {
    ParsePosition position = new ParsePosition(0);
    return formatter.parseUnresolved(text, position) != null
        && position.getIndex() == text.length();
  }

  private static @Nullable WrittenDate written(TemporalAccessor parsed) {
    LocalDate date = parsed.query(TemporalQueries.localDate());
    LocalTime time = parsed.query(TemporalQueries.localTime());
    boolean lacksHalfDay = time == null && parsed.isSupported(ChronoField.HOUR_OF_AMPM);
    return date == null || lacksHalfDay
        ? null
        : WrittenDate.of(date, time, parsed.query(TemporalQueries.zone()));
  }
}
