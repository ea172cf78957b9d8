package io.feedberg.source.http;

import java.util.List;
import org.apache.hc.client5.http.cookie.BasicCookieStore;
import org.apache.hc.client5.http.cookie.Cookie;
import org.apache.hc.client5.http.cookie.CookieOrigin;
import org.apache.hc.client5.http.cookie.CookieSpec;
import org.apache.hc.client5.http.cookie.CookieStore;
import org.apache.hc.client5.http.cookie.MalformedCookieException;
import org.apache.hc.client5.http.impl.cookie.RFC6265CookieSpecFactory;
import org.apache.hc.client5.http.psl.PublicSuffixMatcherLoader;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpHeaders;
import org.apache.hc.core5.http.HttpRequest;
import org.apache.hc.core5.http.HttpResponse;
import org.slf4j.LoggerFactory;

/** The cookies that redirects set in the course of one fetch. No other fetch sees them. */
final class Cookies {
  private final CookieStore store = new BasicCookieStore();

  void keep(HttpResponse redirect, Url url) {
    for (Header header : redirect.getHeaders(HttpHeaders.SET_COOKIE)) {
      try {
        for (Cookie cookie : Rules.RFC_6265.parse(header, origin(url))) {
          Rules.RFC_6265.validate(cookie, origin(url));
          store.addCookie(cookie);
        }
      } catch (MalformedCookieException e) {
        // Its message would quote the cookie.
        LoggerFactory.getLogger(Cookies.class).debug("Ignoring an invalid cookie from {}", url);
      }
    }
  }

  /** They follow a Cookie header of the feed's own, since a request may have only one. */
  void addTo(HttpRequest request, Url url) {
    List<Cookie> matching =
        store.getCookies().stream()
            .filter(cookie -> Rules.RFC_6265.match(cookie, origin(url)))
            .toList();
    if (!matching.isEmpty()) {
      Header own = request.getFirstHeader(HttpHeaders.COOKIE);
      String kept = Rules.RFC_6265.formatCookies(matching).get(0).getValue();
      request.setHeader(HttpHeaders.COOKIE, own == null ? kept : own.getValue() + "; " + kept);
    }
  }

  private static CookieOrigin origin(Url url) {
    return new CookieOrigin(
        url.host(),
        Math.max(0, url.origin().getPort()),
        url.path(),
        url.origin().getSchemeName().equals("https"));
  }

  /** The list of public suffixes is not read until a cookie is set. */
  private static final class Rules {
    static final CookieSpec RFC_6265 =
        new RFC6265CookieSpecFactory(PublicSuffixMatcherLoader.getDefault()).create(null);
  }
}
