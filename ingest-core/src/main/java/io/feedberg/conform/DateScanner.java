package io.feedberg.conform;

import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Takes a date's text apart in one pass, whatever the order of its parts. Trying formatters in turn
 * would cost more than parsing the rest of the entry. Each method returns false on nonsense.
 */
final class DateScanner {
  private static final int LONGEST = 100;
  private static final String PUNCTUATION = ",./-–|@'’";
  private static final String CJK_UNITS = "年月日년월일号";

  private final String text;
  private final char[] letters;
  private final ZoneId home;
  private final DateParts parts = new DateParts();
  private int at;
  private int hour = -1;
  private int minute;
  private int second;
  private int nano;
  private int halfDay = -1;
  private int strangeWords;
  private @Nullable ZoneId namedZone;
  private @Nullable ZoneId offset;

  private DateScanner(String text, ZoneId home) {
    this.text = text;
    this.letters = text.toCharArray();
    this.home = home;
  }

  /** The feed's own zone, {@code home}, decides what an abbreviation such as IST stands for. */
  static @Nullable WrittenDate scan(String text, ZoneId home) {
    String stripped = text.strip();
    boolean possible = stripped.length() <= LONGEST && hasTwoDigitsInARow(stripped);
    return possible ? new DateScanner(stripped, home).scan() : null;
  }

  /** Any year has them, and most other text does not. */
  private static boolean hasTwoDigitsInARow(String text) {
    for (int i = 1; i < text.length(); i++) {
      if (Character.isDigit(text.charAt(i)) && Character.isDigit(text.charAt(i - 1))) {
        return true;
      }
    }
    return false;
  }

  private @Nullable WrittenDate scan() {
    int digits = digitsAt(0);
    if (digits > 8 && digits != 14 && !(digits == 12 && text.startsWith("20"))) {
      return epoch(digits);
    }
    while (at < letters.length) {
      if (!token()) {
        return null;
      }
    }
    // A word before a date with a month's name is taken for a weekday in some other language.
    return strangeWords > (parts.namesMonth() ? 2 : 0) ? null : assemble();
  }

  /** Seconds, milliseconds or microseconds, told apart by their size. */
  private @Nullable WrittenDate epoch(int digits) {
    int secondDigits = digits % 3 == 0 ? 9 : 10;
    if (digits > 16 || digits % 3 == 2) {
      return null;
    }
    long seconds = Long.parseLong(text, 0, secondDigits, 10);
    at = secondDigits + (peek(secondDigits) == '.' ? 1 : 0);
    fraction();
    LocalDateTime utc = LocalDateTime.ofEpochSecond(seconds, nano, ZoneOffset.UTC);
    return at < letters.length
        ? null
        : WrittenDate.of(utc.toLocalDate(), utc.toLocalTime(), ZoneOffset.UTC);
  }

  private boolean token() {
    char c = letters[at];
    if (digitsAt(at) > 0) {
      return number();
    }
    if (Character.isLetter(c)) {
      return word();
    }
    if (c == '(' || c == '[' || c == '（') {
      return comment();
    }
    boolean sign = c == '+' || c == '-' || c == '−';
    if (sign && digitsAt(at + 1) > 0 && (hour >= 0 || parts.isComplete())) {
      return offset();
    }
    at++;
    return Character.isSpaceChar(c) || Character.isWhitespace(c) || PUNCTUATION.indexOf(c) >= 0;
  }

  private boolean number() {
    int width = digitsAt(at);
    if (hour < 0 && width <= 2 && (parts.isComplete() || peek(at + width) == ':')) {
      return time();
    }
    if (hour < 0 && parts.isComplete()) {
      return compactTime(width);
    }
    if (width == 4 && parts.isComplete() && text.startsWith("0000", at)) {
      // An offset that has lost its plus sign.
      at += width;
      offset = ZoneOffset.UTC;
      return true;
    }
    if (width >= 8 && !parts.hasNumber()) {
      return parts.addNumber(take(4), 4, '-')
          && parts.addNumber(take(2), 2, '-')
          && parts.addNumber(take(2), 2, '-');
    }
    if (width > 4 || !parts.addNumber(take(width), width, peek(at))) {
      return false;
    }
    char next = peek(at);
    // The colon is that of a web server's log: 02/Mar/2026:09:00:00.
    skipIf(CJK_UNITS.indexOf(next) >= 0 || next == (parts.isComplete() ? ':' : '-'));
    return true;
  }

  private boolean time() {
    hour = take(digitsAt(at));
    if (!clockSeparator(":.h時时点시")) {
      // An hour alone needs something to show that it is one: 9 PM, 9 Uhr or 9時.
      boolean marked = at < letters.length;
      skipIf("時时点시".indexOf(peek(at)) >= 0);
      return marked;
    }
    minute = take(Math.min(2, digitsAt(at)));
    if (clockSeparator(":.分분")) {
      second = take(Math.min(2, digitsAt(at)));
      secondFraction();
    }
    skipIf("分분秒초".indexOf(peek(at)) >= 0);
    return digitsAt(at) == 0;
  }

  private boolean clockSeparator(String separators) {
    char c = peek(at);
    int next = at + (c > 127 && peek(at + 1) == ' ' ? 2 : 1);
    if (separators.indexOf(c) < 0 || digitsAt(next) == 0) {
      return false;
    }
    at = next;
    return true;
  }

  private boolean compactTime(int width) {
    if (width != 4 && width != 6) {
      return false;
    }
    hour = take(2);
    minute = take(2);
    second = take(width - 4);
    secondFraction();
    return true;
  }

  private void secondFraction() {
    if (clockSeparator(".,:")) {
      fraction();
    }
  }

  private void fraction() {
    for (int unit = 100_000_000; digitsAt(at) > 0; unit /= 10) {
      nano += take(1) * unit;
    }
  }

  private boolean offset() {
    int sign = letters[at++] == '+' ? 1 : -1;
    int width = digitsAt(at);
    if (width > 4 || offset != null) {
      return false;
    }
    int hours = take(width > 2 ? width - 2 : width);
    skipIf(width <= 2 && peek(at) == ':');
    int minutes = take(Math.min(2, digitsAt(at)));
    if (minutes > 59 || hours * 60 + minutes > 18 * 60) {
      return false;
    }
    offset = ZoneOffset.ofHoursMinutes(sign * hours, sign * minutes);
    return true;
  }

  /** A comment counts only where it is a zone, and the date has no other. */
  private boolean comment() {
    int start = ++at;
    while (at < letters.length && ")]）".indexOf(letters[at]) < 0) {
      at++;
    }
    if (namedZone == null && offset == null) {
      namedZone = ZoneNames.find(text.substring(start, at), home);
    }
    return at++ < text.length();
  }

  private boolean word() {
    int start = at;
    while (Character.isLetter(peek(at))) {
      at++;
    }
    String word = text.substring(start, at).toLowerCase(Locale.ROOT);
    if ((word.equals("a") || word.equals("p")) && text.regionMatches(true, at, ".m", 0, 2)) {
      at += 2;
      word += "m";
    }
    if (DateWords.halfDay(word) >= 0) {
      halfDay = DateWords.halfDay(word);
      return true;
    }
    if (DateWords.isFiller(word)) {
      return true;
    }
    int month = DateWords.month(word);
    if (month > 0) {
      boolean added = parts.addMonth(month);
      skipIf(peek(at) == '-');
      return added;
    }
    if (!parts.hasNumber() && hour < 0) {
      return ++strangeWords <= 2;
    }
    return zone(start);
  }

  private boolean zone(int start) {
    if (peek(at) == '/') {
      while (at < letters.length && peek(at) != ' ') {
        at++;
      }
    }
    namedZone = ZoneNames.find(text.substring(start, at), home);
    return namedZone != null || offset != null;
  }

  private @Nullable WrittenDate assemble() {
    ZoneId zone = offset == null ? namedZone : offset;
    if (hour < 0) {
      return parts.resolve(null, zone);
    }
    if (hour == 24 && minute == 0 && second == 0 && nano == 0) {
      WrittenDate eve = parts.resolve(LocalTime.MIDNIGHT, zone);
      return eve == null || eve.date() == null
          ? null
          : WrittenDate.of(eve.date().plusDays(1), LocalTime.MIDNIGHT, zone);
    }
    if (hour > 23 || minute > 59 || second > 60) {
      return null;
    }
    int hourOfDay = halfDay >= 0 && hour <= 12 ? hour % 12 + halfDay * 12 : hour;
    return parts.resolve(LocalTime.of(hourOfDay, minute, Math.min(second, 59), nano), zone);
  }

  private void skipIf(boolean condition) {
    at += condition ? 1 : 0;
  }

  private char peek(int index) {
    return index < letters.length ? letters[index] : '\0';
  }

  private int digitsAt(int index) {
    int end = index;
    while (end < letters.length && letters[end] >= '0' && letters[end] <= '9') {
      end++;
    }
    return end - index;
  }

  private int take(int width) {
    int value = 0;
    for (int i = 0; i < width; i++) {
      value = value * 10 + letters[at++] - '0';
    }
    return value;
  }
}
