package io.feedberg.poll;

import io.feedberg.config.Limits;
import io.feedberg.source.http.FetchException;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.function.Supplier;

/** Waits out the 429s of one read of an API, until the run's deadline or else for a fixed time. */
final class RateLimit {
  private static final int TOO_MANY_REQUESTS = 429;
  private static final int WAITS_PER_PAGE = 6;

  private final PollContext context;
  private Duration waited = Duration.ZERO;

  RateLimit(PollContext context) {
    this.context = context;
  }

  <T> T send(Supplier<T> request) {
    for (int waits = 0; ; waits++) {
      try {
        return request.get();
      } catch (FetchException e) {
        Duration wait = Objects.requireNonNullElse(e.retryAfter(), Duration.ofSeconds(1L << waits));
        if (e.status() != TOO_MANY_REQUESTS
            || waits == WAITS_PER_PAGE
            || wait.compareTo(timeLeft()) >= 0) {
          throw e;
        }
        waited = waited.plus(wait);
        context.executor().during(() -> context.cancellation().pause(wait));
      }
    }
  }

  private Duration timeLeft() {
    Instant deadline = context.settings().deadline();
    return deadline == null
        ? Duration.ofMinutes(Limits.RATE_LIMIT_MINUTES).minus(waited)
        : Duration.between(context.clock().instant(), deadline);
  }
}
