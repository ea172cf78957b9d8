package io.feedberg.poll;

import io.feedberg.source.http.FetchException;
import io.feedberg.state.FeedState.Health;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/** Decides how long a feed is left alone after its server failed. */
final class BackOff {

  private static final Duration FIRST_WAIT = Duration.ofMinutes(1);
  private static final Duration LONGEST_WAIT = Duration.ofHours(6);
  private static final int MOST_DOUBLINGS = 16;

  private BackOff() {}

  /** When to try again, after so many failures in a row; null for the next run. */
  static @Nullable Instant retryAt(FetchException failure, int failures, Instant now) {
    Duration wait = Duration.ZERO;
    if (failures >= Health.FAILURES_BEFORE_WAITING
        && failure.kind() != FetchException.Kind.UNAUTHORIZED) {
      int doublings = Math.min(failures - Health.FAILURES_BEFORE_WAITING, MOST_DOUBLINGS);
      Duration doubled = FIRST_WAIT.multipliedBy(1L << doublings);
      wait = doubled.compareTo(LONGEST_WAIT) < 0 ? doubled : LONGEST_WAIT;
    }
    Duration asked = failure.retryAfter();
    if (asked != null && asked.compareTo(wait) > 0) {
      wait = asked;
    }
    return wait.isZero() ? null : now.plus(wait).truncatedTo(ChronoUnit.MILLIS);
  }
}
