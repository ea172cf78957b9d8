package io.feedberg.conform;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.feedberg.storage.parquet.StoredNumbers;
import java.math.BigInteger;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * Reads the usual values of a type from their canonical text in UTF-8, as the numbers that a data
 * file stores. For any other text it has no answer, and {@link Values} has the last word.
 */
public final class CanonicalBytes {
  /** Text that is not canonical, or not usual. */
  public static final long NONE = IsoTimes.NONE;

  private static final byte[] TRUE = "true".getBytes(UTF_8);
  private static final byte[] FALSE = "false".getBytes(UTF_8);
  private static final int MOST_DIGITS = 18;

  private enum Form {
    NUMBER,
    BOOLEAN,
    DATE,
    INSTANT,
    LOCAL_TIMESTAMP
  }

  private final Form form;
  private final int scale;
  private final long largest;

  private CanonicalBytes(Form form, int scale, long largest) {
    this.form = form;
    this.scale = scale;
    this.largest = largest;
  }

  /** Null for a type that is not stored as a whole number. */
  public static @Nullable CanonicalBytes of(Type type) {
    if (!StoredNumbers.covers(type)) {
      return null;
    } else if (type instanceof Types.DecimalType decimal) {
      return new CanonicalBytes(
          Form.NUMBER, decimal.scale(), BigInteger.TEN.pow(decimal.precision()).longValue() - 1);
    } else if (type instanceof Types.TimestampType timestamp) {
      return new CanonicalBytes(
          timestamp.shouldAdjustToUTC() ? Form.INSTANT : Form.LOCAL_TIMESTAMP, 0, 0);
    }
    return switch (type.typeId()) {
      case BOOLEAN -> new CanonicalBytes(Form.BOOLEAN, 0, 0);
      case DATE -> new CanonicalBytes(Form.DATE, 0, 0);
      case INTEGER -> new CanonicalBytes(Form.NUMBER, 0, Integer.MAX_VALUE);
      default -> new CanonicalBytes(Form.NUMBER, 0, Long.MAX_VALUE);
    };
  }

  /** Takes text that is not empty. */
  public long read(byte[] text, int start, int end) {
    if (form == Form.NUMBER) {
      return number(text, start, end);
    } else if (form == Form.BOOLEAN) {
      return is(TRUE, text, start, end) ? 1 : is(FALSE, text, start, end) ? 0 : NONE;
    } else if (form == Form.DATE) {
      return end - start == IsoTimes.DATE_LENGTH ? IsoTimes.day(text, start) : NONE;
    } else if (form == Form.INSTANT) {
      return text[end - 1] == 'Z' && end - start > 19 ? timestamp(text, start, end - 1) : NONE;
    }
    // Without a zone, seconds are left out where they are 0.
    return end - start == 19 && text[end - 1] == '0' && text[end - 2] == '0'
        ? NONE
        : timestamp(text, start, end);
  }

  private static boolean is(byte[] word, byte[] text, int start, int end) {
    boolean isSame = end - start == word.length;
    for (int i = 0; isSame && i < word.length; i++) {
      isSame = text[start + i] == word[i];
    }
    return isSame;
  }

  private long number(byte[] text, int start, int end) {
    int first = text[start] == '-' ? start + 1 : start;
    int point = scale == 0 ? end : end - scale - 1;
    if (point <= first
        || end - first > MOST_DIGITS
        || (text[first] == '0' && point > first + 1)
        || (point < end && text[point] != '.')) {
      return NONE;
    }
    long value = 0;
    for (int at = first; at < end; at++) {
      int digit = text[at] - '0';
      if (digit >= 0 && digit <= 9) {
        value = value * 10 + digit;
      } else if (at != point) {
        return NONE;
      }
    }
    return value > largest || (value == 0 && first > start) ? NONE : first > start ? -value : value;
  }

  /** A fraction has three or six digits, of which the last three are not all 0. */
  private static long timestamp(byte[] text, int start, int end) {
    int length = end - start;
    boolean isCanonical =
        length == 16
            || length == 19
            || ((length == 23 || length == 26)
                && (text[end - 1] != '0' || text[end - 2] != '0' || text[end - 3] != '0'));
    return isCanonical && text[start + IsoTimes.DATE_LENGTH] == 'T'
        ? IsoTimes.local(text, start, end)
        : NONE;
  }
}
