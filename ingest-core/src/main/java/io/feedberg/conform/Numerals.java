package io.feedberg.conform;

import org.jspecify.annotations.Nullable;

/** Numbers as people and spreadsheets write them. */
final class Numerals {
  private static final String GROUP_SEPARATORS = ".,'’ \u00a0\u202f\u2009";

  private Numerals() {}

  /**
   * Rewrites {@code 1.234,50} or {@code (7)} as a JSON number, or returns null if the text is no
   * number with that decimal mark.
   */
  static @Nullable String plain(String text, char decimalMark) {
    String digits = text;
    String sign = "-";
    if (text.startsWith("(") && text.endsWith(")")) {
      digits = text.substring(1, text.length() - 1);
    } else if (text.startsWith("-") || text.startsWith("−")) {
      digits = text.substring(1);
    } else if (text.endsWith("-")) {
      digits = text.substring(0, text.length() - 1);
    } else {
      digits = text.startsWith("+") ? text.substring(1) : digits;
      sign = "";
    }
    int end = endOfWhole(digits, decimalMark);
    String whole = ungrouped(digits.substring(0, end));
    String rest = digits.substring(end);
    boolean fractional = !rest.isEmpty() && rest.charAt(0) == decimalMark;
    if (whole == null || (end == 0 && !fractional)) {
      return null;
    }
    String plain = sign + whole + (fractional ? "." + rest.substring(1) : rest);
    return Values.isNumber(plain) ? plain : null;
  }

  private static int endOfWhole(String text, char decimalMark) {
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == decimalMark || c == 'e' || c == 'E') {
        return i;
      }
    }
    return text.length();
  }

  /** Groups have three digits, or in India two before the last three. */
  private static @Nullable String ungrouped(String whole) {
    StringBuilder digits = new StringBuilder(whole.length());
    char separator = 0;
    int group = 0;
    for (int i = 0; i < whole.length(); i++) {
      char c = whole.charAt(i);
      if (c >= '0' && c <= '9') {
        group++;
        if (c != '0' || !digits.isEmpty()) {
          digits.append(c);
        }
        continue;
      }
      boolean fits =
          separator == 0
              ? GROUP_SEPARATORS.indexOf(c) >= 0 && group >= 1 && whole.charAt(0) != '0'
              : c == separator && group >= 2;
      if (!fits || group > 3) {
        return null;
      }
      separator = c;
      group = 0;
    }
    if (separator != 0 && group != 3) {
      return null;
    }
    return digits.isEmpty() ? "0" : digits.toString();
  }
}
