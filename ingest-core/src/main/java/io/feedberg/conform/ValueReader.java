package io.feedberg.conform;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.feedberg.config.Feed;
import io.feedberg.config.FieldType;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * Reads one field of one document as a person would, and never rounds. It may be used on many
 * threads.
 */
final class ValueReader {
  private final ZoneId home;
  private final @Nullable ZoneOffset homeOffset;
  private final boolean hasDateFormat;
  private final @Nullable Character decimalMark;
  private final DateColumn dates;
  private final NumberColumn numbers;

  /** Running {@code survey} has every value of the field shown to {@link #witness}. */
  ValueReader(
      String name,
      Feed feed,
      DocumentSchema.Kind kind,
      @Nullable Character usualDecimalMark,
      Runnable survey) {
    this.home = feed.timezone();
    this.homeOffset = home.normalized() instanceof ZoneOffset fixed ? fixed : null;
    this.hasDateFormat = feed.dateFormat() != null;
    this.decimalMark = feed.decimalMark();
    this.dates = new DateColumn(name, feed, kind, survey);
    this.numbers = new NumberColumn(name, feed.decimalMark(), usualDecimalMark, survey);
  }

  static boolean isNumeric(@Nullable Type type) {
    return type != null
        && switch (type.typeId()) {
          case INTEGER, LONG, FLOAT, DOUBLE, DECIMAL -> true;
          default -> false;
        };
  }

  /** Learns from a value how the field writes its numbers, or else its dates. */
  void witness(@Nullable Type type, String text) {
    if (isNumeric(type)) {
      numbers.witness(text.strip());
    } else {
      dates.witness(text);
    }
  }

  @Nullable Instant publication(String text, String position) {
    long micros = text.startsWith("-", 4) ? iso(text.getBytes(UTF_8)) : IsoTimes.NONE;
    if (micros != IsoTimes.NONE) {
      return IsoTimes.instant(micros);
    }
    WrittenDate written = dates.read(text, position);
    return written == null ? null : written.publication(home);
  }

  /** The same from UTF-8, in microseconds or as {@link IsoTimes#NONE}. */
  long publication(byte[] text, int start, int end) {
    long micros = iso(text, start, end);
    return micros != IsoTimes.NONE
        ? micros
        : IsoTimes.micros(publication(new String(text, start, end - start, UTF_8), ""));
  }

  private long iso(byte[] text) {
    return iso(text, 0, text.length);
  }

  private long iso(byte[] text, int start, int end) {
    return hasDateFormat ? IsoTimes.NONE : IsoTimes.zoned(text, start, end, homeOffset);
  }

  /**
   * Knows text that {@link #canonical} leaves as it is; null where a setting or another value has a
   * say in that.
   */
  @Nullable CanonicalBytes unchanged(FieldType type) {
    Type stored = type.stored();
    boolean isInDoubt =
        stored instanceof Types.DecimalType decimal
            ? decimal.scale() > 0
                && (decimalMark == null ? decimal.scale() == 3 : decimalMark != '.')
            : hasDateFormat
                && (stored instanceof Types.DateType || stored instanceof Types.TimestampType);
    return isInDoubt || !(type instanceof FieldType.Primitive) ? null : CanonicalBytes.of(stored);
  }

  /** For any type that is not taken whole. */
  @Nullable String canonical(FieldType type, String raw, String position) {
    return type == FieldType.Logical.DURATION
        ? Durations.seconds(raw.strip())
        : canonical(type.stored().asPrimitiveType(), raw, position);
  }

  /** Returns the canonical text, or null where the value is not of the type. */
  @Nullable String canonical(Type.PrimitiveType type, String raw, String position) {
    if (type instanceof Types.StringType) {
      return raw;
    }
    String text = raw.strip();
    if (isNumeric(type)) {
      String plain = Values.isNonFinite(text) ? text : numbers.read(text, position);
      return plain == null ? null : number(type, plain);
    }
    return switch (type.typeId()) {
      case BOOLEAN -> truth(text);
      case DATE -> date(dates.read(text, position));
      case TIME -> time(text);
      case TIMESTAMP -> timestamp((Types.TimestampType) type, dates.read(text, position));
      default -> Values.canonical(type, text);
    };
  }

  /** Fits a number that is written as in JSON to a numeric type: 7.0 is a good integer. */
  static @Nullable String number(Type.PrimitiveType type, String plain) {
    String canonical = Values.canonical(type, plain);
    return canonical != null || !Values.isNumber(plain)
        ? canonical
        : Values.canonical(type, new BigDecimal(plain).stripTrailingZeros().toPlainString());
  }

  private static @Nullable String truth(String text) {
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "true", "t", "yes", "y", "on", "1", "wahr", "ja", "vrai", "oui" -> "true";
      case "false", "f", "no", "n", "off", "0", "falsch", "nein", "faux", "non" -> "false";
      default -> null;
    };
  }

  /** Spreadsheets add midnight to a date. Any other time would be lost. */
  private static @Nullable String date(@Nullable WrittenDate written) {
    if (written == null || written.partial() || written.date() == null) {
      return null;
    }
    boolean whole = written.time() == null || written.time().equals(LocalTime.MIDNIGHT);
    return whole ? written.date().toString() : null;
  }

  private @Nullable String time(String text) {
    WrittenDate written = DateScanner.scan("2000-01-01 " + text, home);
    return written == null || written.time() == null || written.zone() != null
        ? null
        : written.time().truncatedTo(ChronoUnit.MICROS).toString();
  }

  private @Nullable String timestamp(Types.TimestampType type, @Nullable WrittenDate written) {
    if (written == null || written.partial()) {
      return null;
    }
    // A wall-clock time stays as written, even one that the feed's zone skips in spring.
    boolean asWritten = !type.shouldAdjustToUTC() && written.zone() == null;
    ZoneId zone = asWritten ? ZoneOffset.UTC : home;
    ZonedDateTime moment = written.moment(zone);
    if (moment == null) {
      return null;
    }
    String text =
        type.shouldAdjustToUTC()
            ? moment.toInstant().toString()
            : moment.withZoneSameInstant(zone).toLocalDateTime().toString();
    return text.startsWith("+") ? null : text;
  }
}
