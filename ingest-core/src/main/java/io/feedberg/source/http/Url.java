package io.feedberg.source.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.feedberg.config.FeedException;
import java.io.Serializable;
import java.net.IDN;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.HexFormat;
import java.util.Locale;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.net.URIAuthority;
import org.jspecify.annotations.Nullable;

/**
 * An http(s) URL, read as leniently as a browser reads it. No message here quotes one, since any
 * part of it but the host may be a secret.
 *
 * @param origin its port is -1 where it is the scheme's default
 * @param target the path and query, escaped
 * @param userInfo {@code user:password}, decoded
 */
public record Url(HttpHost origin, String target, @Nullable String userInfo)
    implements Serializable {
  private static final String ALLOWED_PUNCTUATION = "-._~!$&'()*+,;=:@/?";

  public static boolean isHttp(String text) {
    return text.regionMatches(true, 0, "http://", 0, 7)
        || text.regionMatches(true, 0, "https://", 0, 8);
  }

  public static Url parse(String link) {
    String text = link.strip();
    if (!isHttp(text)) {
      throw new FeedException("refused an address that is not an http(s) URL");
    }
    int start = text.indexOf("://") + 3;
    int end = start;
    while (end < text.length() && "/?#".indexOf(text.charAt(end)) < 0) {
      end++;
    }
    int at = text.lastIndexOf('@', end - 1);
    String target = escape(text.substring(end));
    return new Url(
        origin(text.substring(0, start - 3), text.substring(Math.max(start, at + 1), end)),
        target.startsWith("/") ? target : "/" + target,
        at < 0 ? null : decode(escape(text.substring(start, at))));
  }

  Url resolve(String link) {
    String text = link.strip();
    if (text.startsWith("//")) {
      return parse(origin.getSchemeName() + ":" + text);
    }
    if (hasScheme(text)) {
      return parse(text);
    }
    String reference = escape(text);
    if (reference.isEmpty() || reference.startsWith("?")) {
      return new Url(origin, reference.isEmpty() ? target : path() + reference, null);
    }
    // The leading dot keeps a colon in the first segment from being read as a scheme's.
    URI resolved = uri(path()).resolve(reference.startsWith("/") ? reference : "./" + reference);
    return parse(resolved.toString());
  }

  public String host() {
    return origin.getHostName();
  }

  String path() {
    int query = target.indexOf('?');
    return query < 0 ? target : target.substring(0, query);
  }

  String fileName() {
    String path = path();
    String last = path.substring(path.lastIndexOf('/') + 1);
    return last.isEmpty() ? host() : decode(last);
  }

  URI uri(String path) {
    return URI.create(origin.toURI() + path);
  }

  @Override
  public String toString() {
    return origin.toURI();
  }

  static String encode(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }

  static String decode(String escaped) {
    return URLDecoder.decode(escaped.replace("+", "%2B"), UTF_8);
  }

  private static boolean hasScheme(String text) {
    int colon = text.indexOf(':');
    return colon > 0 && text.substring(0, colon).chars().allMatch(Character::isLetterOrDigit);
  }

  private static HttpHost origin(String scheme, String hostAndPort) {
    try {
      URIAuthority authority = URIAuthority.create(hostAndPort);
      if (authority == null) {
        throw new FeedException("the URL has no host");
      }
      String host = authority.getHostName().toLowerCase(Locale.ROOT);
      int standardPort = scheme.equalsIgnoreCase("https") ? 443 : 80;
      HttpHost origin =
          new HttpHost(
              scheme,
              host.chars().allMatch(c -> c < 0x80) ? host : IDN.toASCII(host),
              authority.getPort() == standardPort ? -1 : authority.getPort());
      if (new URI(origin.toURI()).getRawAuthority() == null) {
        throw new FeedException("the URL has no host");
      }
      return origin;
    } catch (URISyntaxException | IllegalArgumentException e) {
      throw new FeedException("the URL's host or port is not valid");
    }
  }

  /** Drops the fragment and escapes what a URL may not hold. Existing escapes stay as they are. */
  private static String escape(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    StringBuilder escaped = new StringBuilder();
    for (int i = 0; i < bytes.length && bytes[i] != '#'; i++) {
      byte b = bytes[i];
      boolean plain =
          b > 0 && (Character.isLetterOrDigit(b) || ALLOWED_PUNCTUATION.indexOf(b) >= 0);
      if (plain || startsEscape(bytes, i)) {
        escaped.append((char) b);
      } else {
        escaped.append('%').append(HexFormat.of().withUpperCase().toHexDigits(b));
      }
    }
    return escaped.toString();
  }

  private static boolean startsEscape(byte[] bytes, int i) {
    return bytes[i] == '%'
        && i + 2 < bytes.length
        && HexFormat.isHexDigit(bytes[i + 1])
        && HexFormat.isHexDigit(bytes[i + 2]);
  }
}
