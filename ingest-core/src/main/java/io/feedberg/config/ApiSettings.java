package io.feedberg.config;

import java.io.Serializable;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How an API is paged, logged in to, and asked for what is new.
 *
 * @param paginate null to follow links, by the feed's {@code next} or a {@code Link} header
 */
public record ApiSettings(
    @Nullable Paginate paginate, @Nullable OAuth2 oauth2, @Nullable Incremental incremental)
    implements Serializable {
  public static final ApiSettings DEFAULT = new ApiSettings(null, null, null);

  /**
   * How the next page is asked for.
   *
   * @param param the query parameter that takes the cursor, page number or offset
   * @param cursor where an answer has its cursor
   */
  public record Paginate(Style style, String param, @Nullable String cursor)
      implements Serializable {
    public static final Paginate NONE = new Paginate(Style.NONE, "", null);

    public enum Style {
      CURSOR,
      PAGE,
      OFFSET,
      NONE
    }
  }

  /** A login by client credentials. Each part may hold {@code ${VAR}}. */
  public record OAuth2(
      String tokenUrl,
      String clientId,
      String clientSecret,
      @Nullable String scope,
      @Nullable String audience)
      implements Serializable {
    Stream<String> texts() {
      return Stream.of(tokenUrl, clientId, clientSecret, scope, audience).filter(Objects::nonNull);
    }

    /** The same login with the values of its variables. */
    public OAuth2 expanded(Map<String, String> environment) {
      return new OAuth2(
          Variables.expand(tokenUrl, environment),
          Variables.expand(clientId, environment),
          Variables.expand(clientSecret, environment),
          scope == null ? null : Variables.expand(scope, environment),
          audience == null ? null : Variables.expand(audience, environment));
    }

    @Override
    public String toString() {
      return "OAuth2";
    }
  }

  /**
   * Asks only for the records past a watermark.
   *
   * @param field the records' field whose greatest value is the watermark
   * @param overlap how long before the watermark a read starts
   * @param format one of the constants here or a date pattern; null for the field's own spelling
   */
  public record Incremental(String field, String param, Duration overlap, @Nullable String format)
      implements Serializable {
    public static final String ISO = "iso";
    public static final String UNIX = "unix";
    public static final String UNIX_MS = "unix_ms";

    /** The field is no time, whatever it looks like. */
    public static final String NUMBER = "number";
  }

  public ApiSettings withPaginate(@Nullable Paginate value) {
    return new ApiSettings(value, oauth2, incremental);
  }

  public ApiSettings withOAuth2(@Nullable OAuth2 value) {
    return new ApiSettings(paginate, value, incremental);
  }

  public ApiSettings withIncremental(@Nullable Incremental value) {
    return new ApiSettings(paginate, oauth2, value);
  }
}
