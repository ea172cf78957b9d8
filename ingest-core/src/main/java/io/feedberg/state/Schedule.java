package io.feedberg.state;

import io.feedberg.config.Every;
import java.io.Serializable;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * When a feed with {@code every} is due.
 *
 * @param polledAt the start of the run that last polled it; null if none has
 * @param quietSince its last new or changed entry, or else its first poll
 * @param pace what {@code every: auto} learnt from the last document
 */
public record Schedule(
    @Nullable Instant polledAt, @Nullable Instant quietSince, @Nullable Duration pace)
    implements Serializable {

  public static final Schedule NONE = new Schedule(null, null, null);

  private static final Duration SHORTEST_AUTO = Duration.ofMinutes(5);
  private static final Duration LONGEST_AUTO = Duration.ofHours(12);
  private static final int POLLS_PER_SILENCE = 8;
  private static final Duration RETRY = Duration.ofMinutes(5);
  private static final Duration RESUME = Duration.ofMinutes(1);
  private static final Duration MOST_EARLY = Duration.ofMinutes(1);

  /**
   * Half the time between a feed's posts. The publisher may ask for longer, but not for so long
   * that posts would leave the feed unseen.
   *
   * @param dates of the newest posts, newest first
   * @param asked the longer of {@code Cache-Control} and {@code ttl}
   */
  public static Duration paceOf(List<Instant> dates, Duration asked, Instant now) {
    List<Instant> past = dates.stream().filter(date -> date.isBefore(now)).toList();
    if (past.isEmpty()) {
      return min(asked, LONGEST_AUTO);
    }
    // Only the newer half counts, so that one pinned post from years ago does not.
    int posts = (past.size() + 1) / 2;
    Duration span = Duration.between(past.get(posts - 1), now);
    return min(max(span.dividedBy(2L * posts), min(asked, span)), LONGEST_AUTO);
  }

  public Schedule withPace(Duration learnt) {
    return new Schedule(polledAt, quietSince, learnt);
  }

  /** A failing or deferred feed is tried again soon, whatever its interval. */
  public Instant dueAt(Every every, FeedState.Health health) {
    return polledAt == null ? Instant.EPOCH : polledAt.plus(interval(every, health));
  }

  /** A run may come a little early, or a scheduler's jitter would cost the feed a whole turn. */
  boolean isDue(Every every, FeedState.Health health, Instant now) {
    Duration early = min(interval(every, health).dividedBy(10), MOST_EARLY);
    boolean wasClockSetBack = polledAt != null && polledAt.isAfter(now.plus(MOST_EARLY));
    return health.deferred() || wasClockSetBack || !now.plus(early).isBefore(dueAt(every, health));
  }

  private Duration interval(Every every, FeedState.Health health) {
    Duration usual = Objects.requireNonNullElseGet(every.fixed(), this::auto);
    if (health.deferred()) {
      return min(usual, RESUME);
    }
    return health.failures() > 0 ? min(usual, RETRY) : usual;
  }

  private Duration auto() {
    Duration quiet =
        polledAt == null || quietSince == null
            ? Duration.ZERO
            : Duration.between(quietSince, polledAt).dividedBy(POLLS_PER_SILENCE);
    return min(max(max(quiet, pace == null ? Duration.ZERO : pace), SHORTEST_AUTO), LONGEST_AUTO);
  }

  private static Duration min(Duration one, Duration other) {
    return one.compareTo(other) < 0 ? one : other;
  }

  private static Duration max(Duration one, Duration other) {
    return one.compareTo(other) > 0 ? one : other;
  }
}
