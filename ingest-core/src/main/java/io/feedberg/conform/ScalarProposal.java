package io.feedberg.conform;

import io.feedberg.config.Feed;
import io.feedberg.config.FieldType;
import io.feedberg.parse.Placeholders;
import java.math.BigDecimal;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** The type that one field's texts suggest. In doubt they stay text. */
final class ScalarProposal {
  private static final Pattern CODE_NAME =
      Pattern.compile(
          "(.*_)?(id|sku|key|ref|no|nr|number|ean|gtin|upc|isbn|iban|zip|phone|\\w*code)");
  private static final Pattern DURATION_NAME =
      Pattern.compile(".*(duration|elapsed|length|runtime).*");
  private static final Pattern CODE =
      Pattern.compile("\\+.*|-?0\\d.*|\\d+[eE]\\d+|\\d{16,}|\\d+( \\d+)+");
  private static final Pattern TRUTH = Pattern.compile("(?i)true|false|yes|no");
  private static final int LONGEST = 64;
  private static final int MOST_PLACEHOLDERS = 8;

  private final String name;
  private final Feed feed;
  private final Set<String> placeholders = new TreeSet<>();
  private final Map<Character, Digits> numbers = new TreeMap<>();
  private final Digits most = new Digits();
  private final Set<String> orders = new HashSet<>();
  private boolean hasValues;
  private boolean areTruths = true;
  private boolean areNumbers = true;
  private boolean areDurations;
  private boolean areDates = true;
  private boolean hasColons;
  private boolean hasTimes;
  private boolean hasZones;
  private boolean hasOpenDates;
  private boolean hasOpenNumbers;
  private @Nullable String doubt;

  /** The most digits before and after one decimal mark. */
  private static final class Digits {
    int whole;
    int fraction;
  }

  ScalarProposal(String name, Feed feed) {
    this.name = name;
    this.feed = feed;
    areDurations = DURATION_NAME.matcher(name).matches();
    startDocument();
  }

  private void startDocument() {
    orders.clear();
    hasOpenDates = false;
    hasOpenNumbers = false;
    for (char mark : feed.decimalMark() == null ? List.of('.', ',') : List.of(feed.decimalMark())) {
      numbers.put(mark, new Digits());
    }
  }

  void add(String raw) {
    if (raw.length() <= LONGEST
        && Placeholders.isUsual(raw)
        && placeholders.size() < MOST_PLACEHOLDERS) {
      placeholders.add(raw);
      return;
    }
    String text = raw.strip();
    hasValues = true;
    hasColons |= text.contains(":");
    areTruths = areTruths && TRUTH.matcher(text).matches();
    areDurations = areDurations && Durations.seconds(text) != null;
    areDates = areDates && text.length() <= LONGEST && addDate(text);
    if (areNumbers && !numbers.isEmpty()) {
      addNumber(text);
    }
  }

  private void addNumber(String text) {
    Set<String> readings = new HashSet<>();
    numbers
        .entrySet()
        .removeIf(
            mark -> {
              String plain = text.length() > LONGEST ? null : Numerals.plain(text, mark.getKey());
              if (plain != null) {
                BigDecimal number = new BigDecimal(plain);
                Digits digits = mark.getValue();
                digits.whole = Math.max(digits.whole, number.precision() - number.scale());
                digits.fraction = Math.max(digits.fraction, number.scale());
                readings.add(plain);
              }
              return plain == null;
            });
    hasOpenNumbers |= readings.size() > 1;
    if (!numbers.isEmpty() && CODE.matcher(text).matches()) {
      numbers.clear();
      doubt = "codes, which a number would spoil";
    }
  }

  private boolean addDate(String text) {
    WrittenDate written =
        feed.dateFormat() != null
            ? new DatePattern(feed.dateFormat()).read(text, feed.timezone())
            : Values.isNumber(text) ? null : DateScanner.scan(text, feed.timezone());
    if (written == null
        || written.partial()
        || (written.date() == null && written.readings().isEmpty())) {
      return false;
    }
    hasTimes |= written.time() != null;
    hasZones |= written.zone() != null;
    hasOpenDates |= written.date() == null;
    if (written.date() != null && !written.readings().isEmpty()) {
      orders.add(
          Objects.requireNonNullElse(written.evidence(), WrittenDate.Order.DAY_FIRST).name());
    }
    return true;
  }

  /** Each document must settle its own notation, as it must under a contract. */
  void endDocument() {
    if (areDates && (orders.size() > 1 || (hasOpenDates && orders.isEmpty()))) {
      areDates = false;
      doubt = "dates, but set date_format to say whether the day or the month comes first";
    }
    if (hasOpenNumbers && numbers.size() > 1) {
      numbers.clear();
      doubt = "numbers, but set decimal_mark to say what 1,234 means";
    }
    areNumbers &= !numbers.isEmpty();
    for (Digits digits : numbers.values()) {
      most.whole = Math.max(most.whole, digits.whole);
      most.fraction = Math.max(most.fraction, digits.fraction);
    }
    startDocument();
  }

  FieldType type() {
    if (!hasValues) {
      return FieldType.string();
    } else if (areTruths) {
      return FieldType.of(Types.BooleanType.get());
    } else if (areDurations && hasColons) {
      return FieldType.Logical.DURATION;
    } else if (areDates) {
      return FieldType.of(
          hasZones
              ? Types.TimestampType.withZone()
              : hasTimes ? Types.TimestampType.withoutZone() : Types.DateType.get());
    }
    return !areNumbers || CODE_NAME.matcher(name).matches() ? FieldType.string() : numberType(most);
  }

  /** With room for values that are some thousand times larger. */
  private static FieldType numberType(Digits digits) {
    int scale = Math.max(2, digits.fraction);
    int precision = digits.whole + 4 + scale;
    if (digits.fraction == 0 && digits.whole <= 15) {
      return FieldType.of(Types.LongType.get());
    }
    return precision > 38
        ? FieldType.string()
        : FieldType.of(Types.DecimalType.of(precision > 18 ? 38 : 18, scale));
  }

  Set<String> placeholders() {
    return placeholders;
  }

  /** Why values that look like numbers or dates stay text. */
  @Nullable String doubt() {
    return type().equals(FieldType.string()) ? doubt : null;
  }
}
