package io.feedberg.conform;

import io.feedberg.config.FeedException;
import org.jspecify.annotations.Nullable;

/** Reads one field's numbers, letting the plain ones settle what those like 1,234 mean. */
final class NumberColumn {
  private final String name;
  private final @Nullable Character decimalMark;
  private final @Nullable Character usualMark;
  private final Runnable survey;
  private boolean hasPoints;
  private boolean hasCommas;

  /**
   * Running {@code survey} has every value of the field shown to {@link #witness}.
   *
   * @param usualMark how the format writes a fraction, if it has one way
   */
  NumberColumn(
      String name,
      @Nullable Character decimalMark,
      @Nullable Character usualMark,
      Runnable survey) {
    this.name = name;
    this.decimalMark = decimalMark;
    this.usualMark = usualMark;
    this.survey = survey;
  }

  void witness(String text) {
    boolean withPoint = Numerals.plain(text, '.') != null;
    boolean withComma = Numerals.plain(text, ',') != null;
    hasPoints |= withPoint && !withComma;
    hasCommas |= withComma && !withPoint;
  }

  /**
   * Returns the number as JSON writes it, or null for text that is none.
   *
   * @throws FeedException if it could be either of two numbers
   */
  @Nullable String read(String text, String position) {
    if (decimalMark != null) {
      return Numerals.plain(text, decimalMark);
    }
    // Only a point before three digits can be between thousands.
    if (!text.startsWith(".", text.length() - 4)
        && text.indexOf('e') < 0
        && text.indexOf('E') < 0
        && Values.isNumber(text)) {
      return text;
    }
    String withPoint = Numerals.plain(text, '.');
    String withComma = Numerals.plain(text, ',');
    if (withPoint == null || withComma == null || withPoint.equals(withComma)) {
      return withPoint == null ? withComma : withPoint;
    }
    survey.run();
    if (hasPoints != hasCommas) {
      return hasPoints ? withPoint : withComma;
    }
    if (usualMark != null && !hasCommas && text.indexOf(usualMark) >= 0) {
      return withPoint;
    }
    throw new FeedException(
        "%s: %s is %s, which may be %s or %s, and its other values do not settle it; set decimal_mark to \".\" or \",\""
            .formatted(position, name, JsonText.excerpt(text), withPoint, withComma));
  }
}
