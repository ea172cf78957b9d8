package io.feedberg.config;

import java.io.Serializable;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Masks secrets in a text that is about to be shown, logged or stored. */
public final class Secrets implements Serializable {
  public static final String MASK = "***";

  /** Knows no values, and still masks the secrets in URLs. */
  public static final Secrets NONE = new Secrets(List.of());

  /** A shorter secret may be part of an ordinary word, so it is masked only where it is alone. */
  private static final int UNMISTAKABLE = 8;

  /** An Azure container stands where a user would, and is no secret. */
  private static final Pattern USER_INFO =
      Pattern.compile("(?!(?<=abfss?|wasbs?)://[a-z0-9$-]+@)://" + TypedUrl.USER_INFO);

  private static final Pattern PARAMETER =
      Pattern.compile("(?<=[?&;])([\\w.%\\[\\]-]++)=([^\\s&#?\"'<>]*[^\\s&#?\"'<>.,:;)])");

  /** A whole argument, or one that a usage error quotes. Its value may never have been in use. */
  private static final Pattern PROPERTY = Pattern.compile("(?:^|(?<='))(-D)?([\\w.-]++)=[^'\\n]+");

  /** An address that was typed without its scheme. */
  private static final Pattern BARE_LOGIN =
      Pattern.compile("(?<![^\\s'])[\\w.-]++:[^\\s/@']++@(?=\\w)");

  private static final Set<String> HARMLESS_HEADERS =
      Set.of("user-agent", "accept", "accept-language");

  private final List<String> values;

  private Secrets(List<String> values) {
    this.values = values;
  }

  public static Secrets of(CatalogSettings catalog, List<Feed> feeds, Map<String, String> env) {
    SecretValues found = new SecretValues(env);
    found.addCatalog(catalog);
    feeds.forEach(found::addFeed);
    return new Secrets(found.toList());
  }

  public static Secrets of(Feed feed, Map<String, String> env) {
    SecretValues found = new SecretValues(env);
    found.addFeed(feed);
    return new Secrets(found.toList());
  }

  /** Whether the value of a catalog property must not be shown. */
  public static boolean isSecret(String propertyKey) {
    return SecretNames.isProperty(propertyKey);
  }

  /** Whether a header may be stored, and sent to another origin than its feed's. */
  public static boolean isHarmlessHeader(String name) {
    return HARMLESS_HEADERS.contains(name.toLowerCase(Locale.ROOT));
  }

  /** Masks the known values, and whatever looks like a secret in a URL or in a property. */
  public String redact(String text) {
    String masked = text;
    for (String value : values) {
      if (masked.contains(value)) {
        masked =
            value.length() < UNMISTAKABLE ? maskWord(masked, value) : masked.replace(value, MASK);
      }
    }
    masked = USER_INFO.matcher(masked).replaceAll("://" + MASK + "@");
    masked = BARE_LOGIN.matcher(masked).replaceAll(MASK + "@");
    masked = PROPERTY.matcher(masked).replaceAll(Secrets::maskProperty);
    return PARAMETER.matcher(masked).replaceAll(Secrets::maskParameter);
  }

  private static String maskWord(String text, String word) {
    return text.replaceAll("(?<!\\p{Alnum})" + Pattern.quote(word) + "(?!\\p{Alnum})", MASK);
  }

  /** The option {@code --key} names fields. */
  private static String maskProperty(MatchResult property) {
    String name = property.group(2);
    String text = property.group();
    boolean hide = isSecret(name) && !name.equals("--key");
    return Matcher.quoteReplacement(hide ? text.substring(0, text.indexOf('=') + 1) + MASK : text);
  }

  private static String maskParameter(MatchResult parameter) {
    String name = parameter.group(1);
    return Matcher.quoteReplacement(
        SecretNames.isParameter(TypedUrl.decoded(name)) ? name + "=" + MASK : parameter.group());
  }

  @Override
  public String toString() {
    return "Secrets[" + values.size() + "]";
  }
}
