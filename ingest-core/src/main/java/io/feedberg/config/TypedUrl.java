package io.feedberg.config;

import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A URL as it was typed. {@link java.net.URI} refuses variables and unescaped passwords, and quotes
 * the whole URL when it does.
 *
 * @param host with its port, if any
 */
public record TypedUrl(
    String scheme, String userInfo, String host, String path, List<Parameter> query) {
  /** User-info and its {@code @}. A colon that starts no port starts a password, even with a /. */
  static final String USER_INFO = "(?:[^\\s/?#]*@|[^\\s/?#:@\\[]*:(?![\\d$]|[/?#])[^\\s@]*@)";

  private static final Pattern PARTS =
      Pattern.compile(
          "([A-Za-z][A-Za-z0-9+.-]*)://(" + USER_INFO + ")?([^/?#]*)([^?#]*)(?:\\?([^#]*))?");

  /** One {@code name=value} of a query. */
  record Parameter(String text) {
    String name() {
      int equals = text.indexOf('=');
      return decoded(equals < 0 ? text : text.substring(0, equals));
    }

    String value() {
      int equals = text.indexOf('=');
      return equals < 0 ? "" : text.substring(equals + 1);
    }
  }

  /** Null for a text without a scheme, such as a path. */
  static @Nullable TypedUrl parse(String text) {
    Matcher parts = PARTS.matcher(text);
    if (!parts.lookingAt()) {
      return null;
    }
    String userInfo = parts.group(2);
    String query = parts.group(5);
    return new TypedUrl(
        parts.group(1).toLowerCase(Locale.ROOT),
        userInfo == null ? "" : userInfo.substring(0, userInfo.length() - 1),
        parts.group(3),
        parts.group(4),
        query == null ? List.of() : parameters(query));
  }

  boolean isWeb() {
    return scheme.equals("http") || scheme.equals("https");
  }

  /** Undoes percent-encoding, and leaves a plus sign or a bare percent sign as it is. */
  public static String decoded(String text) {
    try {
      return URLDecoder.decode(text.replace("+", "%2B"), StandardCharsets.UTF_8);
    } catch (IllegalArgumentException barePercentSign) {
      return text;
    }
  }

  private static List<Parameter> parameters(String query) {
    return Arrays.stream(query.split("&")).filter(p -> !p.isEmpty()).map(Parameter::new).toList();
  }
}
