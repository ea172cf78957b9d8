package io.feedberg.parse.records;

import io.feedberg.config.FeedException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.dhatim.fastexcel.reader.Cell;

/** Writes a workbook's values as text: dates in ISO form, and numbers to Excel's 15 digits. */
final class CellTexts {
  static final LocalDate EPOCH_1900 = LocalDate.of(1899, 12, 30);
  static final LocalDate EPOCH_1904 = LocalDate.of(1904, 1, 1);

  private static final MathContext SHOWN = new MathContext(15);
  private static final long DAY_MILLIS = 86_400_000;
  private static final int LAST_DAY = 2_958_465;

  /** The day that Excel counts as 29 February 1900, which never was. */
  private static final int FALSE_LEAP_DAY = 60;

  private static final Pattern ESCAPE = Pattern.compile("_x(\\p{XDigit}{4})_");

  private final LocalDate epoch;
  private final char decimalMark;
  private final Map<Integer, CellFormat> formats = new ConcurrentHashMap<>();

  CellTexts(LocalDate epoch, char decimalMark) {
    this.epoch = epoch;
    this.decimalMark = decimalMark;
  }

  String of(Cell cell) {
    Object value = cell.getValue();
    if (value instanceof BigDecimal number) {
      return Double.isFinite(number.doubleValue())
          ? number(number, formatOf(cell))
          : cell.getRawValue();
    } else if (value instanceof Boolean truth) {
      return truth ? "TRUE" : "FALSE";
    }
    String text = Objects.requireNonNullElse(cell.getRawValue(), "");
    return CsvRowBuilder.withUnixLineBreaks(text.contains("_x") ? unescaped(text) : text);
  }

  private CellFormat formatOf(Cell cell) {
    try {
      int id = Objects.requireNonNullElse(cell.getDataFormatId(), 0);
      return formats.computeIfAbsent(id, unused -> CellFormat.of(id, cell.getDataFormatString()));
    } catch (NumberFormatException e) {
      throw new FeedException(
          "the workbook cannot be read: the format of " + cell.getAddress() + " is damaged", e);
    }
  }

  private String number(BigDecimal stored, CellFormat format) {
    double days = stored.doubleValue();
    if (format.kind() == CellFormat.Kind.NUMBER || days < 0 || days >= LAST_DAY + 1) {
      return padded(new BigDecimal(days, SHOWN).stripTrailingZeros(), format)
          .replace('.', decimalMark);
    }
    Duration time = Duration.ofMillis(Math.round(days * DAY_MILLIS));
    if (format.kind() == CellFormat.Kind.ELAPSED) {
      return time.toHours()
          + DateTimeFormatter.ISO_LOCAL_TIME.format(LocalTime.MIDNIGHT.plus(time)).substring(2);
    }
    boolean early = epoch.equals(EPOCH_1900) && days < FALSE_LEAP_DAY;
    LocalDateTime moment = epoch.plusDays(early ? 1 : 0).atStartOfDay().plus(time);
    if (format.kind() == CellFormat.Kind.TIME && days < 1) {
      return DateTimeFormatter.ISO_LOCAL_TIME.format(moment);
    }
    boolean wholeDay = format.kind() == CellFormat.Kind.DATE && time.toMillis() % DAY_MILLIS == 0;
    return (wholeDay ? DateTimeFormatter.ISO_LOCAL_DATE : DateTimeFormatter.ISO_LOCAL_DATE_TIME)
        .format(moment);
  }

  /** Adds the zeros that the format shows, as in a post code or a price, and never rounds to it. */
  private static String padded(BigDecimal number, CellFormat format) {
    String digits =
        number.abs().setScale(Math.max(number.scale(), format.decimals())).toPlainString();
    int whole = digits.contains(".") ? digits.indexOf('.') : digits.length();
    return (number.signum() < 0 ? "-" : "")
        + "0".repeat(Math.max(0, format.wholeDigits() - whole))
        + digits;
  }

  private static String unescaped(String text) {
    return ESCAPE
        .matcher(text)
        .replaceAll(
            code ->
                Matcher.quoteReplacement(Character.toString(Integer.parseInt(code.group(1), 16))));
  }
}
