package io.feedberg.conform;

import java.math.BigDecimal;
import java.math.MathContext;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import java.util.UUID;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Reads canonical text: JSON's numbers and booleans, and ISO 8601's dates and times. */
public final class Values {
  /** With three digits of exponent at most, no number is costly to expand. */
  private static final int EXPONENT_DIGITS = 3;

  private static final int NUMBER_CHARS = 400;

  private Values() {}

  /** Returns Iceberg's generic value, or null where the type cannot hold the text without loss. */
  public static @Nullable Object read(Type.PrimitiveType type, String text) {
    return switch (type.typeId()) {
      case STRING -> text;
      case BOOLEAN -> (text.equals("true") || text.equals("false")) ? Boolean.valueOf(text) : null;
      case INTEGER -> readInteger(text);
      case LONG -> readLong(text);
      case FLOAT -> isFloating(text) ? ifExact(Float.valueOf(text), text) : null;
      case DOUBLE -> isFloating(text) ? ifExact(Double.valueOf(text), text) : null;
      case DECIMAL -> readDecimal((Types.DecimalType) type, text);
      case DATE, TIME, TIMESTAMP -> readTemporal(type, text);
      case UUID -> readUuid(text);
      default -> null;
    };
  }

  /** The one spelling of the value that the text stands for, or null where it does not fit. */
  static @Nullable String canonical(Type.PrimitiveType type, String text) {
    Object value = read(type, text);
    if (value instanceof BigDecimal decimal) {
      return decimal.toPlainString();
    }
    return value == null ? null : value.toString();
  }

  private static @Nullable Integer readInteger(String text) {
    Long value = readLong(text);
    return value != null && value == value.intValue() ? Integer.valueOf(value.intValue()) : null;
  }

  private static @Nullable Long readLong(String text) {
    if (text.length() > 20 || endOfInteger(text) != text.length()) {
      return null;
    }
    boolean fits = text.length() < 19 || new BigDecimal(text).toBigInteger().bitLength() < 64;
    return fits ? Long.valueOf(text) : null;
  }

  private static @Nullable BigDecimal readDecimal(Types.DecimalType type, String text) {
    if (!isNumber(text)) {
      return null;
    }
    BigDecimal value = new BigDecimal(text);
    if (value.scale() > type.scale() && value.stripTrailingZeros().scale() > type.scale()) {
      return null;
    }
    BigDecimal scaled = value.setScale(type.scale());
    return scaled.precision() <= type.precision() ? scaled : null;
  }

  private static boolean isFloating(String text) {
    return isNumber(text) || isNonFinite(text);
  }

  static boolean isNonFinite(String text) {
    return text.equals("NaN") || text.equals("Infinity") || text.equals("-Infinity");
  }

  /** A binary fraction is exact enough if it gives back every digit that was written. */
  private static @Nullable Number ifExact(Number value, String text) {
    if (value.toString().equals(text)) {
      return value;
    }
    if (!Double.isFinite(value.doubleValue())) {
      return null;
    }
    BigDecimal written = new BigDecimal(text).stripTrailingZeros();
    boolean exact =
        new BigDecimal(value.toString()).compareTo(written) == 0
            || new BigDecimal(value.doubleValue())
                    .round(new MathContext(written.precision()))
                    .compareTo(written)
                == 0;
    return exact ? value : null;
  }

  static boolean isNumber(String text) {
    int end = text.length() > NUMBER_CHARS ? -1 : endOfInteger(text);
    if (text.startsWith(".", end)) {
      end = endOfDigits(text, end + 1);
    }
    if (text.startsWith("e", end) || text.startsWith("E", end)) {
      int start = end + (text.startsWith("-", end + 1) || text.startsWith("+", end + 1) ? 2 : 1);
      end = text.length() - start > EXPONENT_DIGITS ? -1 : endOfDigits(text, start);
    }
    return end == text.length();
  }

  /** Leading zeros would be lost, so {@code 007} is no integer. */
  private static int endOfInteger(String text) {
    int start = text.startsWith("-") ? 1 : 0;
    return text.startsWith("0", start) ? start + 1 : endOfDigits(text, start);
  }

  /** Returns -1 where there is no digit. */
  private static int endOfDigits(String text, int start) {
    int end = start;
    while (end < text.length() && text.charAt(end) >= '0' && text.charAt(end) <= '9') {
      end++;
    }
    return end > start ? end : -1;
  }

  private static @Nullable Temporal readTemporal(Type.PrimitiveType type, String text) {
    boolean likely =
        type instanceof Types.TimeType
            ? text.startsWith(":", 2)
            : text.startsWith("-", 4) && text.startsWith("-", 7);
    if (!likely) {
      return null;
    }
    try {
      if (type instanceof Types.DateType) {
        return text.length() == 10 ? LocalDate.parse(text) : null;
      }
      Temporal value =
          type instanceof Types.TimestampType timestamp
              ? readTimestamp(timestamp, text)
              : LocalTime.parse(text);
      return value != null && value.get(ChronoField.NANO_OF_SECOND) % 1000 == 0 ? value : null;
    } catch (DateTimeException e) {
      return null;
    }
  }

  private static @Nullable Temporal readTimestamp(Types.TimestampType type, String text) {
    if (!text.startsWith("T", 10)) {
      return null;
    }
    return type.shouldAdjustToUTC()
        ? OffsetDateTime.parse(text).withOffsetSameInstant(ZoneOffset.UTC)
        : LocalDateTime.parse(text);
  }

  private static @Nullable UUID readUuid(String text) {
    if (text.length() != 36) {
      return null;
    }
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      boolean dash = i == 8 || i == 13 || i == 18 || i == 23;
      if (dash ? c != '-' : (c > 'f' || Character.digit(c, 16) < 0)) {
        return null;
      }
    }
    return UUID.fromString(text);
  }
}
