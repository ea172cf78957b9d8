package io.feedberg.state;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A row of the feeds table.
 *
 * @param epoch the {@link CacheEpoch} in which {@code seen} holds
 * @param lastSuccess may lag by some minutes, since a poll that finds nothing new rarely writes
 * @param lastNews when the feed last inserted or updated a row
 * @param silence set while the feed has had no news for longer than its {@code expect_every}
 * @param pace see {@link Schedule}
 */
public record FeedStatus(
    String feed,
    Instant firstPolled,
    Instant lastPolled,
    @Nullable Instant lastSuccess,
    @Nullable Instant lastNews,
    @Nullable String silence,
    FeedState.Health health,
    String epoch,
    FeedState.Seen seen,
    String fieldStatistics,
    @Nullable Duration pace) {

  public FeedState state() {
    return new FeedState(
        seen,
        health,
        fieldStatistics,
        new Schedule(lastPolled, lastNews == null ? firstPolled : lastNews, pace));
  }

  FeedStatus withError(String error) {
    FeedState.Health told =
        new FeedState.Health(health.failures(), error, health.retryAt(), health.deferred());
    return new FeedStatus(
        feed,
        firstPolled,
        lastPolled,
        lastSuccess,
        lastNews,
        silence,
        told,
        epoch,
        seen,
        fieldStatistics,
        pace);
  }

  FeedStatus renamed(String name) {
    return new FeedStatus(
        name,
        firstPolled,
        lastPolled,
        lastSuccess,
        lastNews,
        silence,
        health,
        "",
        seen,
        fieldStatistics,
        pace);
  }
}
