package io.feedberg.source.http;

import io.feedberg.config.Causes;
import io.feedberg.config.FeedException;
import java.io.EOFException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.Locale;
import java.util.Set;
import java.util.zip.ZipException;
import javax.net.ssl.SSLException;
import org.apache.hc.core5.http.ConnectionClosedException;
import org.apache.hc.core5.http.TruncatedChunkException;
import org.apache.hc.core5.http.impl.EnglishReasonPhraseCatalog;
import org.jspecify.annotations.Nullable;

/** A server could not be reached, or did not deliver. */
public final class FetchException extends FeedException {
  private static final Set<Integer> PASSING_STATUSES = Set.of(408, 500, 502, 503, 504);

  /** What the failure says about trying again. */
  public enum Kind {
    /** It may be over in a moment. */
    PASSING,
    LASTING,
    /** The server has no such page. */
    MISSING,
    /** The operator has credentials to supply or to mend. */
    UNAUTHORIZED
  }

  private final Kind kind;
  private final int status;
  private final @Nullable Duration retryAfter;

  private FetchException(String message, Kind kind, int status, @Nullable Duration retryAfter) {
    super(message);
    this.status = status;
    this.kind = kind;
    this.retryAfter = retryAfter;
  }

  public Kind kind() {
    return kind;
  }

  /** The HTTP status; 0 where there was no response. */
  public int status() {
    return status;
  }

  /** How long the server asked to be left alone. */
  public @Nullable Duration retryAfter() {
    return retryAfter;
  }

  static FetchException lasting(String message) {
    return new FetchException(message, Kind.LASTING, 0, null);
  }

  /** The same failure, of a request for a token. It says nothing of whether a page exists. */
  FetchException ofLogin() {
    boolean refused = status == 400 || status == 401 || status == 403;
    return new FetchException(
        "the login at `token_url` failed: "
            + getMessage()
            + (refused ? "; check `client_id`, `client_secret` and `scope`" : ""),
        refused ? Kind.UNAUTHORIZED : kind,
        status == 429 ? status : 0,
        retryAfter);
  }

  static FetchException ofStatus(int status, Address address, @Nullable Duration retryAfter) {
    String reason =
        status < 600 ? EnglishReasonPhraseCatalog.INSTANCE.getReason(status, Locale.ROOT) : null;
    String message = "HTTP " + status + (reason == null ? "" : " " + reason);
    Credentials credentials = address.credentials();
    if (status == 401 || status == 407 || (status == 403 && credentials.holdSecrets())) {
      boolean withheld = credentials.holdSecrets() && !credentials.belongTo(address.url());
      String why = " from " + address + ", another origin, which is not sent the credentials";
      return new FetchException(
          withheld ? message + why : message, Kind.UNAUTHORIZED, status, retryAfter);
    }
    if (status == 404 || status == 410) {
      return new FetchException(message, Kind.MISSING, status, retryAfter);
    }
    boolean passing = retryAfter != null || PASSING_STATUSES.contains(status);
    return new FetchException(message, passing ? Kind.PASSING : Kind.LASTING, status, retryAfter);
  }

  static FetchException of(IOException e, Address address) {
    String host = address.url().origin().toHostString();
    if (e instanceof UnknownHostException) {
      return lasting("unknown host: " + e.getMessage());
    }
    if (e instanceof ConnectException || e instanceof NoRouteToHostException) {
      return lasting(String.valueOf(e.getMessage()));
    }
    if (e instanceof InterruptedIOException) {
      return lasting("timed out connecting to " + host);
    }
    if (e instanceof SSLException && !(e.getCause() instanceof IOException)) {
      return lasting("TLS with " + host + " failed: " + Causes.oneLine(rootCause(e)));
    }
    if (e instanceof ZipException) {
      return lasting("the compressed response is damaged");
    }
    boolean cutOff =
        e instanceof ConnectionClosedException
            || e instanceof TruncatedChunkException
            || e instanceof EOFException;
    String cause = cutOff ? "the response was cut off" : rootCause(e).getMessage();
    return new FetchException(
        "the connection to " + host + " failed: " + cause, Kind.PASSING, 0, null);
  }

  private static Throwable rootCause(Throwable e) {
    return e.getCause() == null ? e : rootCause(e.getCause());
  }
}
