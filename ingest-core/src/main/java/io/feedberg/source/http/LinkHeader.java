package io.feedberg.source.http;

import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpResponse;
import org.jspecify.annotations.Nullable;

/** RFC 8288's {@code Link}, by which many APIs lead to their next page. */
final class LinkHeader {
  private static final Pattern LINK =
      Pattern.compile("(?i)<([^<>]*+)>[^<]*?; *+rel *+= *+(\"[^\"]*+|[^\\s;,]++)");

  private LinkHeader() {}

  static @Nullable String next(HttpResponse response) {
    for (Header header : response.getHeaders("Link")) {
      for (Matcher link = LINK.matcher(String.valueOf(header.getValue())); link.find(); ) {
        if (List.of(link.group(2).toLowerCase(Locale.ROOT).split("[\" ]")).contains("next")) {
          return link.group(1);
        }
      }
    }
    return null;
  }
}
