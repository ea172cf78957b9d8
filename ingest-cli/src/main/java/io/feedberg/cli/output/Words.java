package io.feedberg.cli.output;

import io.feedberg.config.FieldType;
import io.feedberg.drift.Drift;
import io.feedberg.table.SchemaChange;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;

/** Values in words, for people. */
public final class Words {
  private static final String BARS = "▁▂▃▄▅▆▇█";

  private Words() {}

  public static String value(@Nullable Object value) {
    if (value instanceof OffsetDateTime time) {
      return value(time.toInstant());
    } else if (value instanceof Instant time) {
      return time.truncatedTo(ChronoUnit.SECONDS).toString().replace('T', ' ').replace("Z", "");
    } else if (value instanceof Duration took) {
      return took.toSeconds() + "." + took.toMillisPart() / 100 + " s";
    }
    return value instanceof Enum<?> word
        ? word.name().toLowerCase(Locale.ROOT).replace('_', ' ')
        : JsonOutput.cell(value);
  }

  /** With thousands set apart. {@code String.format} would first load the locale's data. */
  public static String number(long value) {
    return value < 1_000
        ? String.valueOf(value)
        : number(value / 1_000) + "," + String.valueOf(1_000 + value % 1_000).substring(1);
  }

  public static String count(long value, String noun) {
    return number(value) + " " + noun + (value == 1 ? "" : "s");
  }

  public static String ago(Duration age) {
    if (age.toMinutes() < 1) {
      return "just now";
    } else if (age.toDays() >= 2 * 365) {
      return age.toDays() / 365 + " years ago";
    }
    return (age.toHours() < 2
            ? age.toMinutes() + " min"
            : age.toDays() < 2 ? age.toHours() + " h" : age.toDays() + " days")
        + " ago";
  }

  public static String sparkline(List<Long> counts) {
    long most = Collections.max(counts);
    return counts.stream()
        .map(
            count ->
                count == 0
                    ? "·"
                    : String.valueOf(BARS.charAt((int) ((count * BARS.length() - 1) / most))))
        .collect(Collectors.joining());
  }

  public static String type(Type type) {
    return FieldType.of(type).toString();
  }

  public static String change(SchemaChange change) {
    return switch (change.kind()) {
      case ADDED -> "added as " + change.type();
      case RENAMED -> "renamed from " + change.previous();
      case RETYPED -> "changed from " + change.previous() + " to " + change.type();
      case DROPPED -> "dropped";
    };
  }

  public static String drift(Drift drift) {
    return value(drift.kind()) + " (" + drift.detail() + ")";
  }
}
