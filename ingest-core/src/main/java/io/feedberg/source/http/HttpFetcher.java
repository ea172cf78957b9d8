package io.feedberg.source.http;

import dev.failsafe.Failsafe;
import dev.failsafe.FailsafeExecutor;
import dev.failsafe.RetryPolicy;
import io.feedberg.config.ApiSettings;
import io.feedberg.config.Feed;
import io.feedberg.config.Limits;
import io.feedberg.config.Proxies;
import io.feedberg.source.BodySizeLimit;
import io.feedberg.source.Download;
import io.feedberg.source.Validators;
import java.time.Clock;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Fetches over HTTP: follows redirects, retries what may pass, and is gentle with each host. */
public final class HttpFetcher implements AutoCloseable {
  public static final int REQUESTS_PER_HOST = 6;

  private static final int RETRIES = 2;
  private static final Duration FIRST_PAUSE = Duration.ofMillis(200);

  /** A server that asks for more is left until a later run. */
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(2);

  private static final FailsafeExecutor<Exchange.Answer> RETRYING =
      Failsafe.with(
          RetryPolicy.<Exchange.Answer>builder()
              .handleIf(HttpFetcher::isWorthRetrying)
              .withMaxRetries(RETRIES)
              .withDelayFn(attempt -> pause(attempt.getLastException(), attempt.getAttemptCount()))
              .build());

  private final Clients clients;
  private final Watchdog watchdog;
  private final Clock clock;
  private final Waiting waiting;
  private final Map<String, Semaphore> turns = new ConcurrentHashMap<>();
  private final Map<ApiSettings.OAuth2, Login> logins = new ConcurrentHashMap<>();

  public HttpFetcher(
      Network network, Map<String, String> environment, Clock clock, Waiting waiting) {
    this.clients = new Clients(network, new Proxies(environment));
    this.watchdog = new Watchdog(network.patience());
    this.clock = clock;
    this.waiting = waiting;
  }

  /** Sets the client up now, for a caller who has time before its first request. */
  public void prepare() {
    clients.trusting();
  }

  /**
   * Fetches one of a feed's documents.
   *
   * @throws io.feedberg.config.FeedException if it cannot be had
   * @throws java.util.concurrent.CancellationException once this has been closed
   */
  public Download fetch(Feed feed, Address address) {
    return fetchIfChanged(feed, address, Validators.NONE).orElseThrow();
  }

  /** Like {@link #fetch}, but empty if the server says that the validators still hold. */
  public Optional<Download> fetchIfChanged(Feed feed, Address address, Validators validators) {
    BodySizeLimit sizeLimit = BodySizeLimit.forUrl(feed, address.url().fileName());
    Cookies cookies = new Cookies();
    Address hop = address;
    for (int redirects = 0; redirects <= Limits.REDIRECTS; redirects++) {
      Exchange.Answer answer =
          sendWithLogin(new Exchange(hop, null, validators, cookies, sizeLimit, clock));
      if (answer instanceof Exchange.Redirected redirect) {
        hop = redirect.target();
      } else if (answer instanceof Exchange.Delivered delivered) {
        return Optional.of(delivered.download());
      } else {
        return Optional.empty();
      }
    }
    throw FetchException.lasting("more than " + Limits.REDIRECTS + " redirects");
  }

  private Exchange.Answer sendWithLogin(Exchange exchange) {
    ApiSettings.OAuth2 client =
        exchange.address().credentials().clientFor(exchange.address().url());
    return client == null
        ? send(exchange)
        : logins.computeIfAbsent(client, key -> new Login(key, this::send, clock)).send(exchange);
  }

  private Exchange.Answer send(Exchange exchange) {
    return RETRYING.get(() -> inTurn(exchange));
  }

  private Exchange.Answer inTurn(Exchange exchange) {
    Semaphore turn =
        turns.computeIfAbsent(exchange.address().host(), host -> new Semaphore(REQUESTS_PER_HOST));
    if (!turn.tryAcquire()) {
      waiting.during(turn::acquireUninterruptibly);
    }
    try {
      return exchange.run(clients, watchdog);
    } finally {
      turn.release();
    }
  }

  private static boolean isWorthRetrying(@Nullable Throwable failure) {
    return failure instanceof FetchException e
        && e.kind() == FetchException.Kind.PASSING
        && (e.retryAfter() == null || e.retryAfter().compareTo(LONGEST_PAUSE) <= 0);
  }

  /** Jitter only ever adds, so that a retry never comes sooner than the server asked. */
  private static Duration pause(@Nullable Throwable failure, int attempts) {
    Duration jitter =
        Duration.ofMillis(ThreadLocalRandom.current().nextLong(FIRST_PAUSE.toMillis()));
    return failure instanceof FetchException e && e.retryAfter() != null
        ? e.retryAfter().plus(jitter)
        : FIRST_PAUSE.multipliedBy(1L << (attempts - 1)).plus(jitter);
  }

  /** Aborts the requests in flight, and refuses further ones. */
  @Override
  public void close() {
    watchdog.close();
    clients.close();
  }
}
