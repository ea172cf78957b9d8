package io.feedberg.cli.output;

import java.util.ArrayList;
import java.util.List;

/** Text as a terminal shows it. */
public final class Text {
  private Text() {}

  /** Whatever could move the cursor, recolour the screen or reorder a line. */
  static boolean isControl(int c) {
    return Character.isISOControl(c)
        || (c >= 0x2028 && c <= 0x202E)
        || (c >= 0x2066 && c <= 0x2069);
  }

  public static String printable(String text) {
    StringBuilder safe = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      safe.append(!isControl(c) ? c : Character.isWhitespace(c) ? ' ' : '\uFFFD');
    }
    return safe.toString();
  }

  static int width(String text) {
    return text.codePoints().map(Text::width).sum();
  }

  /** Cuts the text to fit, and marks the cut. */
  public static String cut(String text, int width) {
    if (width(text) <= width) {
      return text;
    }
    int end = 0;
    for (int used = 0;
        used + width(text.codePointAt(end)) < width;
        end = text.offsetByCodePoints(end, 1)) {
      used += width(text.codePointAt(end));
    }
    return text.substring(0, end) + "…";
  }

  /** Breaks the text at spaces only, so that a long path or URL can still be copied. */
  static List<String> wrap(String text, int width) {
    if (width(text) <= width) {
      return List.of(text);
    }
    List<String> lines = new ArrayList<>();
    for (String word : text.split(" ", -1)) {
      int last = lines.size() - 1;
      if (last >= 0 && width(lines.get(last)) + width(word) < width) {
        lines.set(last, lines.get(last) + " " + word);
      } else {
        lines.add(word);
      }
    }
    return lines;
  }

  private static int width(int c) {
    if (c < 0x300) {
      return 1;
    }
    int type = Character.getType(c);
    if (type == Character.NON_SPACING_MARK
        || type == Character.ENCLOSING_MARK
        || type == Character.FORMAT) {
      return 0;
    }
    boolean isWide =
        (c >= 0x1100 && c <= 0x115F)
            || (c >= 0x2E80 && c <= 0xA4CF)
            || (c >= 0xAC00 && c <= 0xD7A3)
            || (c >= 0xF900 && c <= 0xFAFF)
            || (c >= 0xFF00 && c <= 0xFF60)
            || (c >= 0x1F300 && c <= 0x1FAFF)
            || (c >= 0x20000 && c <= 0x3FFFD);
    return isWide ? 2 : 1;
  }
}
