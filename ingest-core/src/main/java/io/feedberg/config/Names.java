package io.feedberg.config;

import java.text.Normalizer;
import java.util.Locale;

/** The one spelling of a field's name, which settings, contracts and columns all use. */
public final class Names {
  private static final int LONGEST = 100;

  private Names() {}

  /**
   * Turns {@code Post Code} into {@code post_code}, and {@code media:thumbnail@url} into {@code
   * media_thumbnail_url}. The result never starts with an underscore, as bookkeeping columns do.
   */
  public static String of(String field) {
    boolean isAscii = field.chars().allMatch(c -> c < 0x80);
    String lower =
        (isAscii ? field : Normalizer.normalize(field, Normalizer.Form.NFKC))
            .toLowerCase(Locale.ROOT);
    StringBuilder name = new StringBuilder();
    boolean afterSeparator = false;
    for (int at = 0, length = 0; at < lower.length() && length < LONGEST; ) {
      int c = lower.codePointAt(at);
      at += Character.charCount(c);
      boolean isSeparator = !isPartOfWord(c);
      if (!isSeparator) {
        name.append(afterSeparator && !name.isEmpty() ? "_" : "").appendCodePoint(c);
      }
      length += isSeparator && afterSeparator ? 0 : 1;
      afterSeparator = isSeparator;
    }
    return name.isEmpty() ? "field" : name.toString();
  }

  private static boolean isPartOfWord(int c) {
    int type = Character.getType(c);
    return Character.isLetterOrDigit(c)
        || type == Character.NON_SPACING_MARK
        || type == Character.COMBINING_SPACING_MARK
        || type == Character.ENCLOSING_MARK;
  }
}
