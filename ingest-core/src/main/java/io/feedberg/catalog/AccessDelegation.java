package io.feedberg.catalog;

import java.util.List;
import java.util.regex.Pattern;
import org.apache.iceberg.exceptions.BadRequestException;
import org.apache.iceberg.rest.HTTPHeaders;
import org.apache.iceberg.rest.HTTPHeaders.HTTPHeader;
import org.apache.iceberg.rest.HTTPRequest;
import org.apache.iceberg.rest.ImmutableHTTPRequest;
import org.apache.iceberg.rest.auth.AuthSession;
import org.jspecify.annotations.Nullable;

/**
 * Finds out what access to the store a catalog can be asked for.
 *
 * <p>Some offer only what the header names, such as Nessie with its remote signing. Others answer
 * 400 to what they cannot give: Gravitino to a list, and Polaris without STS to any value.
 */
final class AccessDelegation {
  static final String HEADER = "X-Iceberg-Access-Delegation";
  static final String PROPERTY = "header." + HEADER;
  static final String ANY = "vended-credentials,remote-signing";

  private static final Pattern ABOUT_ACCESS =
      Pattern.compile("(?i)delegat|credential|vend|signing");

  /** What is left to ask for, the most first. An empty value stands for no header. */
  private volatile List<String> choices;

  /** Any value but {@link #ANY} is the user's own, and is the only one asked for. */
  AccessDelegation(String value) {
    choices = value.equals(ANY) ? List.of(ANY, "vended-credentials", "") : List.of(value);
  }

  /** A request that is made in a session. */
  interface Request {
    @Nullable Object send(AuthSession session) throws Throwable;
  }

  /** Asks for less after each 400 that is about access, and keeps to what was accepted. */
  @Nullable Object send(AuthSession session, Request request) throws Throwable {
    for (List<String> left = choices; ; left = left.subList(1, left.size())) {
      try {
        Object answer = request.send(asking(left.get(0), session));
        if (left.size() < choices.size()) {
          choices = left;
        }
        return answer;
      } catch (BadRequestException | IllegalArgumentException e) {
        if (left.size() == 1 || !ABOUT_ACCESS.matcher(String.valueOf(e.getMessage())).find()) {
          throw e;
        }
      }
    }
  }

  /** The header is added first, since the session may sign it. */
  private static AuthSession asking(String value, AuthSession session) {
    return value.isEmpty()
        ? session
        : new AuthSession() {
          @Override
          public HTTPRequest authenticate(HTTPRequest request) {
            HTTPHeaders headers = request.headers().putIfAbsent(HTTPHeader.of(HEADER, value));
            return session.authenticate(
                ImmutableHTTPRequest.builder().from(request).headers(headers).build());
          }

          @Override
          public void close() {}
        };
  }
}
