package io.feedberg.source.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.feedberg.config.FeedException;
import io.feedberg.source.BodySizeLimit;
import io.feedberg.source.Content;
import io.feedberg.source.Download;
import io.feedberg.source.Validators;
import java.io.IOException;
import java.io.InputStream;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hc.client5.http.classic.methods.HttpUriRequestBase;
import org.apache.hc.client5.http.entity.DeflateInputStream;
import org.apache.hc.client5.http.protocol.HttpClientContext;
import org.apache.hc.client5.http.utils.DateUtils;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpHeaders;
import org.apache.hc.core5.http.io.entity.StringEntity;
import org.jspecify.annotations.Nullable;

/**
 * One request, and what its response means.
 *
 * @param form the URL-encoded body of a POST; null for a GET
 */
record Exchange(
    Address address,
    @Nullable String form,
    Validators validators,
    Cookies cookies,
    BodySizeLimit sizeLimit,
    Clock clock) {
  private static final Set<Integer> REDIRECTS = Set.of(301, 302, 303, 307, 308);
  private static final Duration LONGEST_RETRY_AFTER = Duration.ofDays(1);
  private static final Pattern MAX_AGE = Pattern.compile("(?i)max-age=(\\d{1,12})");
  private static final String USER_AGENT = userAgent();
  private static final String ACCEPT =
      "application/atom+xml, application/rss+xml, application/feed+json, application/json;q=0.9,"
          + " application/xml;q=0.9, text/xml;q=0.9, */*;q=0.8";

  /** Every response that is not a failure. */
  sealed interface Answer {}

  record Delivered(Download download) implements Answer {}

  record Redirected(Address target) implements Answer {}

  record Unchanged() implements Answer {}

  Exchange withToken(String token) {
    return new Exchange(address.withToken(token), form, validators, cookies, sizeLimit, clock);
  }

  Answer run(Clients clients, Watchdog watchdog) {
    HttpUriRequestBase request = request();
    HttpClientContext context = HttpClientContext.create();
    Watchdog.Watch watch = watchdog.watch(request);
    // The watch releases the connection. Closing the response would read an endless body.
    try (watch) {
      ClassicHttpResponse response =
          clients.forAddress(address).executeOpen(address.url().origin(), request, context);
      return interpret(response, clients.referrer(address, context.getEndpointDetails()), watch);
    } catch (IOException | IllegalStateException e) {
      if (watchdog.isClosed()) {
        throw new CancellationException();
      }
      if (watch.expired()) {
        throw FetchException.lasting(
            "timed out: no whole response from "
                + address.host()
                + " in "
                + watch.seconds()
                + " s");
      }
      throw FetchException.of(e instanceof IOException io ? io : new IOException(e), address);
    }
  }

  private HttpUriRequestBase request() {
    HttpUriRequestBase request =
        new HttpUriRequestBase(
            form == null ? "GET" : "POST", address.url().uri(address.url().target()));
    if (form != null) {
      request.setEntity(
          new StringEntity(form, ContentType.create("application/x-www-form-urlencoded")));
    }
    request.addHeader(HttpHeaders.USER_AGENT, USER_AGENT);
    request.addHeader(HttpHeaders.ACCEPT, form == null ? ACCEPT : "application/json");
    request.addHeader(HttpHeaders.ACCEPT_ENCODING, "gzip");
    if (validators.etag() != null) {
      request.addHeader(HttpHeaders.IF_NONE_MATCH, validators.etag());
    }
    if (validators.lastModified() != null) {
      request.addHeader(HttpHeaders.IF_MODIFIED_SINCE, validators.lastModified());
    }
    for (Map.Entry<String, String> own :
        address.credentials().headersFor(address.url()).entrySet()) {
      request.setHeader(own.getKey(), own.getValue());
    }
    cookies.addTo(request, address.url());
    return request;
  }

  private Answer interpret(ClassicHttpResponse response, Referrer referrer, Watchdog.Watch watch)
      throws IOException {
    int status = response.getCode();
    String location = header(response, HttpHeaders.LOCATION);
    if (status == 304 && !validators.isEmpty()) {
      return new Unchanged();
    }
    if (REDIRECTS.contains(status) && location != null) {
      cookies.keep(response, address.url());
      return new Redirected(referrer.follow(new String(location.getBytes(ISO_8859_1), UTF_8)));
    }
    if (status != 200 && status != 203) {
      throw FetchException.ofStatus(status, address, retryAfter(response));
    }
    sizeLimit.check(response.getEntity().getContentLength());
    Content content = Content.read(body(response), sizeLimit, watch::received);
    String type = header(response, HttpHeaders.CONTENT_TYPE);
    return new Delivered(
        new Download(
            address.url().fileName(),
            content,
            referrer,
            type,
            validatorsOf(response),
            LinkHeader.next(response),
            maxAge(response)));
  }

  /** Gzip is known by its first bytes, since servers both omit and invent its header. */
  private static InputStream body(ClassicHttpResponse response) throws IOException {
    InputStream body = response.getEntity().getContent();
    String coding = String.valueOf(header(response, HttpHeaders.CONTENT_ENCODING));
    return switch (coding.toLowerCase(Locale.ROOT)) {
      case "deflate" -> new DeflateInputStream(body);
      case "br", "zstd", "compress" ->
          throw new FeedException("the response is compressed with " + coding + ", not with gzip");
      default -> body;
    };
  }

  private static Validators validatorsOf(ClassicHttpResponse response) {
    String modified = header(response, HttpHeaders.LAST_MODIFIED);
    // What changed in the second of the response may change again within it, unnoticed.
    boolean fresh = modified != null && modified.equals(header(response, HttpHeaders.DATE));
    return new Validators(header(response, HttpHeaders.ETAG), fresh ? null : modified);
  }

  private static Duration maxAge(ClassicHttpResponse response) {
    Matcher seconds = MAX_AGE.matcher(String.valueOf(header(response, HttpHeaders.CACHE_CONTROL)));
    return seconds.find() ? Duration.ofSeconds(Long.parseLong(seconds.group(1))) : Duration.ZERO;
  }

  private @Nullable Duration retryAfter(ClassicHttpResponse response) {
    String value = header(response, HttpHeaders.RETRY_AFTER);
    if (value == null) {
      return null;
    }
    double seconds;
    if (value.matches("\\d+(\\.\\d+)?")) {
      seconds = Math.ceil(Double.parseDouble(value));
    } else {
      Instant date = DateUtils.parseStandardDate(value);
      if (date == null) {
        return null;
      }
      seconds = Math.ceil(Duration.between(clock.instant(), date).toMillis() / 1000.0);
    }
    return Duration.ofSeconds(
        Math.max(0, Math.min((long) seconds, LONGEST_RETRY_AFTER.toSeconds())));
  }

  private static @Nullable String header(ClassicHttpResponse response, String name) {
    Header header = response.getFirstHeader(name);
    return header == null || header.getValue().isBlank() ? null : header.getValue();
  }

  @Override
  public String toString() {
    return "Exchange[" + address + "]";
  }

  private static String userAgent() {
    String version = Exchange.class.getPackage().getImplementationVersion();
    return "feedberg" + (version == null ? "" : "/" + version) + " (feed reader)";
  }
}
