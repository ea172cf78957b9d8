package io.feedberg.conform;

import java.time.ZoneOffset;
import java.util.List;

/** What a value looks like. It serves to notice change, and never to type a column. */
public enum ValueKind {
  TEXT("text"),
  NUMBER("numbers"),
  DATE("dates"),
  URL("URLs"),
  BOOLEAN("booleans"),
  REPEATED("lists"),
  /** Written as a list, however many values it has. */
  ARRAY("lists");

  private static final int LONGEST_NUMBER = 40;

  public final String plural;

  ValueKind(String plural) {
    this.plural = plural;
  }

  static ValueKind of(List<String> values) {
    if (values.size() > 1) {
      return REPEATED;
    }
    String text = values.get(0);
    if (text.startsWith("https://") || text.startsWith("http://")) {
      return URL;
    }
    if (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false")) {
      return BOOLEAN;
    }
    if (text.length() <= LONGEST_NUMBER
        && (Numerals.plain(text, '.') != null || Numerals.plain(text, ',') != null)) {
      return NUMBER;
    }
    return DateScanner.scan(text, ZoneOffset.UTC) == null ? TEXT : DATE;
  }
}
