package io.feedberg.poll;

import io.feedberg.config.ApiSettings.Incremental;
import io.feedberg.config.FeedException;
import io.feedberg.conform.Dates;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the values of an incremental feed's field, and writes its parameter. */
record WatermarkFormat(Incremental settings, ZoneId zone) {
  private static final Pattern NUMBER = Pattern.compile("-?\\d{1,38}(\\.\\d{1,18})?");
  private static final Pattern UNIX = Pattern.compile("\\d{10}(\\.\\d+)?");
  private static final Pattern UNIX_MS = Pattern.compile("\\d{13}");
  private static final Pattern LOCAL = Pattern.compile("\\d{4}-\\d\\d-\\d\\d(?:([T ])[\\d:.]+)?");

  /** Where a value stands among the others; null if it is neither a number nor a time. */
  @Nullable BigDecimal rank(String value) {
    if (NUMBER.matcher(value).matches()) {
      return new BigDecimal(value);
    }
    Instant time = time(value);
    return time == null
        ? null
        : BigDecimal.valueOf(time.getEpochSecond()).add(BigDecimal.valueOf(time.getNano(), 9));
  }

  @Nullable Instant time(String value) {
    if (Incremental.NUMBER.equals(settings.format())) {
      return null;
    } else if (UNIX.matcher(value).matches()) {
      return Instant.ofEpochSecond(Long.parseLong(value, 0, 10, 10));
    } else if (UNIX_MS.matcher(value).matches()) {
      return Instant.ofEpochMilli(Long.parseLong(value));
    }
    return NUMBER.matcher(value).matches() ? null : Dates.parse(value, zone);
  }

  /** The parameter for a read that goes on from this watermark. */
  String after(String watermark) {
    boolean isAsWritten = settings.format() == null || settings.format().equals(Incremental.NUMBER);
    if (isAsWritten && settings.overlap().isZero()) {
      return watermark;
    }
    Instant time = time(watermark);
    if (time == null) {
      throw noTime("its `overlap` or `format`");
    }
    return write(time.minus(settings.overlap()), watermark);
  }

  /**
   * The parameter for a backfill. The watermark, if there is one, shows how the API writes times.
   */
  String since(Instant time, @Nullable String watermark) {
    if (Incremental.NUMBER.equals(settings.format())
        || (watermark != null && time(watermark) == null)) {
      throw noTime("--since");
    }
    return write(time, Objects.requireNonNullElse(watermark, ""));
  }

  private FeedException noTime(String what) {
    return new FeedException(
        "`incremental` goes by "
            + settings.field()
            + ", which is no time, so "
            + what
            + " cannot apply");
  }

  /** It only ever rounds down, so that nothing is missed. */
  private String write(Instant time, String example) {
    String format = Objects.requireNonNullElseGet(settings.format(), () -> formatOf(example));
    return switch (format) {
      case Incremental.ISO -> time.truncatedTo(ChronoUnit.SECONDS).toString();
      case Incremental.UNIX -> Long.toString(time.getEpochSecond());
      case Incremental.UNIX_MS -> Long.toString(time.toEpochMilli());
      default -> DateTimeFormatter.ofPattern(format, Locale.ENGLISH).format(time.atZone(zone));
    };
  }

  /** A time without a zone goes back without one, so that the API's own zone does not matter. */
  private static String formatOf(String example) {
    Matcher local = LOCAL.matcher(example);
    if (local.matches()) {
      return local.group(1) == null ? "uuuu-MM-dd" : "uuuu-MM-dd'" + local.group(1) + "'HH:mm:ss";
    } else if (UNIX.matcher(example).matches()) {
      return Incremental.UNIX;
    }
    return UNIX_MS.matcher(example).matches() ? Incremental.UNIX_MS : Incremental.ISO;
  }
}
