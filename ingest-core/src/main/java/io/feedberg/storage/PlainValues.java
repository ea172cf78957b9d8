package io.feedberg.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Objects;
import org.apache.avro.util.Utf8;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.io.api.Binary;
import org.jspecify.annotations.Nullable;

/** Texts, or numbers of four or eight bytes, in Parquet's plain encoding. */
final class PlainValues {
  /** How a column's values are stored. */
  enum Kind {
    TEXT,
    INT32,
    INT64;

    /** Null for a type that is none of them. */
    static @Nullable Kind of(Type type) {
      return switch (type.typeId()) {
        case STRING -> TEXT;
        case INTEGER, DATE -> INT32;
        case LONG, TIMESTAMP -> INT64;
        case DECIMAL -> {
          int precision = ((Types.DecimalType) type).precision();
          yield precision <= 9 ? INT32 : precision <= 18 ? INT64 : null;
        }
        default -> null;
      };
    }
  }

  private final Type type;
  private final Kind kind;
  private ByteBuffer buffer = ByteBuffer.allocate(256).order(ByteOrder.LITTLE_ENDIAN);

  PlainValues(Type type) {
    this.type = type;
    kind = Objects.requireNonNull(Kind.of(type));
  }

  /** One of Iceberg's generic values as it is stored: a text's bytes, or a number. */
  Object stored(Object value) {
    if (kind == Kind.TEXT) {
      return value instanceof Utf8 text
          ? Arrays.copyOf(text.getBytes(), text.getByteLength())
          : value.toString().getBytes(UTF_8);
    } else if (value instanceof OffsetDateTime time) {
      return Math.multiplyExact(time.toEpochSecond(), 1_000_000) + time.getNano() / 1_000;
    } else if (value instanceof LocalDateTime time) {
      return stored(time.atOffset(ZoneOffset.UTC));
    } else if (value instanceof LocalDate date) {
      return date.toEpochDay();
    } else if (value instanceof BigDecimal number) {
      Types.DecimalType decimal = (Types.DecimalType) type;
      if (number.scale() != decimal.scale() || number.precision() > decimal.precision()) {
        throw new IllegalArgumentException(number + " is no " + type);
      }
      return number.scaleByPowerOfTen(number.scale()).longValue();
    }
    return value;
  }

  void add(Object stored) {
    int needed = Long.BYTES + (stored instanceof byte[] text ? text.length : 0);
    if (buffer.remaining() < needed) {
      buffer =
          ByteBuffer.allocate(Math.max(2 * buffer.capacity(), size() + needed))
              .order(ByteOrder.LITTLE_ENDIAN)
              .put(buffer.flip());
    }
    if (stored instanceof byte[] text) {
      buffer.putInt(text.length).put(text);
    } else if (kind == Kind.INT32) {
      buffer.putInt(((Number) stored).intValue());
    } else {
      buffer.putLong(((Number) stored).longValue());
    }
  }

  void widen(Statistics<?> bounds, Object stored) {
    if (stored instanceof byte[] text) {
      bounds.updateStats(Binary.fromConstantByteArray(text));
    } else if (kind == Kind.INT32) {
      bounds.updateStats(((Number) stored).intValue());
    } else {
      bounds.updateStats(((Number) stored).longValue());
    }
  }

  int size() {
    return buffer.position();
  }

  /** Empties it. The bytes are valid until the next value is added. */
  BytesInput take() {
    BytesInput bytes = BytesInput.from(buffer.array(), buffer.arrayOffset(), size());
    buffer.clear();
    return bytes;
  }
}
