package io.feedberg.storage.parquet;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.DateTimeUtil;

/** The types whose values Parquet stores as a whole number of up to eight bytes. */
public final class StoredNumbers {
  private StoredNumbers() {}

  public static boolean covers(Type type) {
    return width(type) > 0;
  }

  /** In bytes, or 0 for another type. */
  static int width(Type type) {
    return switch (type.typeId()) {
      case BOOLEAN -> 1;
      case INTEGER, DATE -> Integer.BYTES;
      case LONG, TIMESTAMP -> Long.BYTES;
      case DECIMAL -> {
        int precision = ((Types.DecimalType) type).precision();
        yield precision <= 9 ? Integer.BYTES : precision <= 18 ? Long.BYTES : 0;
      }
      default -> 0;
    };
  }

  /** The number for one of Iceberg's generic values. */
  public static long of(Type type, Object value) {
    if (value instanceof OffsetDateTime time) {
      return Math.multiplyExact(time.toEpochSecond(), 1_000_000) + time.getNano() / 1_000;
    } else if (value instanceof LocalDateTime time) {
      return of(type, time.atOffset(ZoneOffset.UTC));
    } else if (value instanceof LocalDate date) {
      return date.toEpochDay();
    } else if (value instanceof Boolean truth) {
      return truth ? 1 : 0;
    } else if (value instanceof BigDecimal number) {
      Types.DecimalType decimal = (Types.DecimalType) type;
      if (number.scale() != decimal.scale() || number.precision() > decimal.precision()) {
        throw new IllegalArgumentException(number + " is no " + type);
      }
      return number.scaleByPowerOfTen(number.scale()).longValue();
    }
    return ((Number) value).longValue();
  }

  /** The way back. */
  static Object value(Type type, long stored) {
    return switch (type.typeId()) {
      case BOOLEAN -> stored != 0;
      case INTEGER -> (int) stored;
      case DATE -> LocalDate.ofEpochDay(stored);
      case DECIMAL -> BigDecimal.valueOf(stored, ((Types.DecimalType) type).scale());
      case TIMESTAMP ->
          ((Types.TimestampType) type).shouldAdjustToUTC()
              ? DateTimeUtil.timestamptzFromMicros(stored)
              : DateTimeUtil.timestampFromMicros(stored);
      default -> stored;
    };
  }
}
