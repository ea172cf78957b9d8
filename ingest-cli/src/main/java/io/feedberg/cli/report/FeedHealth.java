package io.feedberg.cli.report;

import io.feedberg.cli.output.Words;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How one feed is doing.
 *
 * @param fault what is wrong, for a status that {@linkplain Status#isFault is a fault}
 * @param newestPost null for a feed of deliveries, whose dates say nothing of its freshness
 * @param recent the entries that it published on each recent day, today last
 */
public record FeedHealth(
    String name,
    String table,
    Status status,
    @Nullable String fault,
    long entries,
    @Nullable Instant lastPolled,
    @Nullable Instant lastSuccess,
    @Nullable Instant lastNews,
    @Nullable Instant newestPost,
    List<Long> recent) {

  /** The worst comes first. */
  public enum Status {
    /** Its last poll failed. */
    FAILING,
    /** Most entries of its last read were rejected. */
    REJECTING,
    /** It has had no news for longer than its {@code expect_every}. */
    SILENT,
    /** It answers, but its newest post or delivery is long past. */
    DORMANT,
    /** The last run ended before it did. */
    DEFERRED,
    /** It has rows, and no poll on record. */
    UNKNOWN,
    OK;

    public boolean isFault() {
      return compareTo(SILENT) <= 0;
    }
  }

  /** How many feeds have a status. */
  public record Total(Status status, long feeds) {
    @Override
    public String toString() {
      return Words.number(feeds) + " " + Words.value(status);
    }
  }

  /** A feed that has moved to another table is judged where it was polled last. */
  public static List<FeedHealth> troubleFirst(List<FeedHealth> feeds) {
    Comparator<FeedHealth> byPoll =
        Comparator.comparing(
            FeedHealth::lastPolled, Comparator.nullsFirst(Comparator.<Instant>naturalOrder()));
    return feeds.stream()
        .collect(Collectors.toMap(FeedHealth::name, feed -> feed, BinaryOperator.maxBy(byPoll)))
        .values()
        .stream()
        .sorted(Comparator.comparing(FeedHealth::status).thenComparing(FeedHealth::name))
        .toList();
  }

  public static List<Total> totals(List<FeedHealth> feeds) {
    return Stream.of(Status.values())
        .map(
            status ->
                new Total(status, feeds.stream().filter(feed -> feed.status == status).count()))
        .filter(total -> total.feeds > 0)
        .toList();
  }
}
