package io.feedberg.parse.records;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a cell's number format says of its value. A workbook has no other sign of a date.
 *
 * @param wholeDigits the fewest digits that it shows before the decimal mark
 * @param decimals the fewest after it
 */
record CellFormat(Kind kind, int wholeDigits, int decimals) {
  enum Kind {
    NUMBER,
    DATE,
    TIME,
    DATE_AND_TIME,
    ELAPSED
  }

  /** Excel's own limit. */
  private static final int LONGEST_CODE = 255;

  private static final Pattern ELAPSED = Pattern.compile("\\[(h+|m+|s+)]");
  private static final Pattern DECORATION =
      Pattern.compile("\"[^\"]*\"|\\[[^\\]]*]|[\\\\_*].|general|am/pm|a/p");
  private static final Pattern ZEROS = Pattern.compile("[^0%/]*(0+)(?:\\.(0*)#*)?[^0%/]*");

  static CellFormat of(int id, @Nullable String code) {
    if (code == null) {
      return new CellFormat(builtIn(id), 0, 0);
    }
    String lower =
        code.substring(0, Math.min(code.length(), LONGEST_CODE)).toLowerCase(Locale.ROOT);
    String letters = DECORATION.matcher(lower).replaceAll("").split(";", -1)[0];
    Matcher zeros = ZEROS.matcher(letters);
    Kind kind = ELAPSED.matcher(lower).find() ? Kind.ELAPSED : kindOf(letters);
    return kind == Kind.NUMBER && zeros.matches()
        ? new CellFormat(
            kind, zeros.group(1).length(), zeros.group(2) == null ? 0 : zeros.group(2).length())
        : new CellFormat(kind, 0, 0);
  }

  /** An m is a month, unless hours or seconds make it a minute. */
  private static Kind kindOf(String letters) {
    boolean date = letters.contains("y") || letters.contains("d");
    if (letters.contains("h") || letters.contains("s")) {
      return date ? Kind.DATE_AND_TIME : Kind.TIME;
    }
    return date || letters.contains("m") ? Kind.DATE : Kind.NUMBER;
  }

  /** The formats of East Asian and Thai editions, whose codes no file spells out. */
  private static Kind builtIn(int id) {
    if ((id >= 32 && id <= 35) || (id >= 75 && id <= 80 && id != 77)) {
      return Kind.TIME;
    }
    return (id >= 27 && id <= 36) || (id >= 50 && id <= 58) || (id >= 71 && id <= 81)
        ? Kind.DATE
        : Kind.NUMBER;
  }
}
