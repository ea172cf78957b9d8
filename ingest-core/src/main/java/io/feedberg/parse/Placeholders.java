package io.feedberg.parse;

import java.util.regex.Pattern;

/**
 * Recognises what people and programs write for a missing value. It only informs, and never empties
 * one.
 */
public final class Placeholders {
  private static final Pattern USUAL =
      Pattern.compile(
          "(?i)\\(?(null|nil|none|nan|unknown|tb[acd])\\)?|#?n[./]?a\\.?|\\\\N|[-\u2013\u2014.?]+");

  private Placeholders() {}

  public static boolean isUsual(String text) {
    return USUAL.matcher(text).matches();
  }
}
