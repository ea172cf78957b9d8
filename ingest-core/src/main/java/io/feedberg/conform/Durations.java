package io.feedberg.conform;

import java.time.DateTimeException;
import java.time.Duration;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a length of time as whole seconds. */
final class Durations {
  private static final Pattern CLOCK = Pattern.compile("\\d{1,12}(:[0-5]?\\d){0,2}");

  private Durations() {}

  /** Of {@code 01:54:09}, {@code 28:49}, {@code 3079} or {@code PT28M49S}; else null. */
  static @Nullable String seconds(String text) {
    if (CLOCK.matcher(text).matches()) {
      long seconds = 0;
      for (String part : text.split(":", -1)) {
        seconds = seconds * 60 + Long.parseLong(part);
      }
      return Long.toString(seconds);
    }
    try {
      Duration duration = Duration.parse(text);
      return duration.getNano() == 0 && !duration.isNegative()
          ? Long.toString(duration.getSeconds())
          : null;
    } catch (DateTimeException other) {
      return null;
    }
  }
}
