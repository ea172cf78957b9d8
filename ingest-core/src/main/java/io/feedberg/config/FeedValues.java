package io.feedberg.config;

import java.nio.charset.Charset;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;

/**
 * Reads the values of a feed's settings, from the feeds file or the command line. Each method
 * throws {@link ConfigException} for a value that cannot work.
 */
public final class FeedValues {
  private FeedValues() {}

  /** Checks a source, and makes a path absolute against a folder. */
  public static String source(String text, Path folder) {
    String source = Variables.checked(text.strip());
    if (source.isEmpty()) {
      throw new ConfigException("a source cannot be empty");
    }
    if (source.chars().anyMatch(Character::isISOControl)) {
      throw new ConfigException("a source cannot have a line break or a control character in it");
    }
    TypedUrl url = TypedUrl.parse(source);
    if (url == null) {
      return source.equals("-") ? source : path(source, folder);
    }
    if (url.scheme().equals("file")) {
      return path(TypedUrl.decoded(url.path()), folder);
    }
    if (!url.isWeb() && Cloud.of(url.scheme() + "://").isEmpty()) {
      throw new ConfigException(
          url.scheme()
              + ":// is not supported: a source is a path, an http(s) URL, or in "
              + Cloud.SCHEMES);
    }
    if (url.host().isEmpty()) {
      throw new ConfigException("the URL " + Secrets.NONE.redact(source) + " has no host");
    }
    return url.scheme() + source.substring(url.scheme().length());
  }

  static String path(String text, Path folder) {
    if (Variables.leads(text)) {
      return text;
    }
    try {
      String path =
          text.startsWith("~/") ? System.getProperty("user.home") + text.substring(1) : text;
      return folder.resolve(path).toAbsolutePath().normalize().toString();
    } catch (InvalidPathException e) {
      throw new ConfigException("not a path on this system: " + e.getReason());
    }
  }

  public static String name(String text) {
    if (text.isBlank() || text.chars().anyMatch(Character::isISOControl)) {
      throw new ConfigException("a feed's name must be one line of text");
    }
    if (!Variables.names(text).isEmpty()) {
      throw new ConfigException("a feed's name is stored, so it cannot have a variable in it");
    }
    return text.strip();
  }

  public static List<String> key(List<String> fields) {
    if (fields.stream().anyMatch(String::isBlank)) {
      throw new ConfigException("a key is a list of fields' names, and none can be empty");
    }
    if (fields.contains("*") && fields.size() > 1) {
      throw new ConfigException("key: \"*\" means every field, so it stands alone");
    }
    return fields.stream().map(String::strip).toList();
  }

  public static ZoneId timezone(String text) {
    try {
      String id =
          ZoneId.getAvailableZoneIds().stream()
              .filter(text::equalsIgnoreCase)
              .findAny()
              .orElse(text);
      return ZoneId.of(id).normalized();
    } catch (DateTimeException e) {
      throw new ConfigException(
          "'" + text + "' is not a time zone such as UTC, Europe/Berlin or +02:00", e);
    }
  }

  static char decimalMark(String text) {
    return switch (text.toLowerCase(Locale.ROOT)) {
      case ".", "point", "dot" -> '.';
      case ",", "comma" -> ',';
      default -> throw new ConfigException("a decimal mark is \".\" or \",\"");
    };
  }

  public static String encoding(String text) {
    try {
      return Charset.forName(text).name();
    } catch (IllegalArgumentException e) {
      throw new ConfigException(
          "'" + text + "' is not an encoding such as UTF-8, windows-1252 or UTF-16LE", e);
    }
  }

  public static char delimiter(String text) {
    String delimiter =
        switch (text.toLowerCase(Locale.ROOT)) {
          case "tab", "\\t" -> "\t";
          case "comma" -> ",";
          case "semicolon" -> ";";
          case "pipe" -> "|";
          case "space" -> " ";
          default -> text;
        };
    if (delimiter.length() != 1 || "\"'\r\n".contains(delimiter)) {
      throw new ConfigException("a delimiter is `tab`, or one character other than a quote");
    }
    return delimiter.charAt(0);
  }

  static char quote(String text) {
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "double", "\"" -> '"';
      case "single", "'" -> '\'';
      case "none" -> FileLayout.NO_QUOTE;
      default -> throw new ConfigException("a quote is `double`, `single` or `none`");
    };
  }

  /** Also refuses patterns that are valid but misread dates, as {@code DD/mm/YYYY} would. */
  public static String dateFormat(String text) {
    String letters = text.replaceAll("'[^']*'", "");
    boolean month = letters.contains("M") || letters.contains("L");
    boolean usable =
        !letters.contains("%")
            && (letters.contains("y") || letters.contains("u"))
            && (month ? !letters.contains("D") : letters.contains("D"));
    if (!usable || !isPattern(text)) {
      throw new ConfigException(
          "'%s' is not a pattern such as dd/MM/yyyy HH:mm (d day, M month, y year, m minute)"
              .formatted(text));
    }
    return text;
  }

  private static boolean isPattern(String text) {
    try {
      return DateTimeFormatter.ofPattern(text, Locale.ENGLISH) != null;
    } catch (IllegalArgumentException e) {
      return false;
    }
  }
}
