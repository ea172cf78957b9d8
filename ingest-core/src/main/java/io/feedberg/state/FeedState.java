package io.feedberg.state;

import java.io.Serializable;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the next poll of a feed needs. It is a cache: losing it costs a refetch.
 *
 * @param fieldStatistics what drift is measured against, as JSON; empty before the first load
 */
public record FeedState(Seen seen, Health health, String fieldStatistics, Schedule schedule)
    implements Serializable {
  public static final FeedState NEW = new FeedState(Seen.NOTHING, Health.FINE, "", Schedule.NONE);

  /** For when the table no longer has what was read. A change of settings still ends a back-off. */
  public FeedState withNothingSeen() {
    return new FeedState(
        new Seen(seen.settings(), null, null, List.of(), null, ""),
        health,
        fieldStatistics,
        schedule);
  }

  /**
   * What the source last answered with.
   *
   * @param settings a digest of the feed settings that it was read with
   * @param contents hashes of the body, or of each file of a folder
   * @param fullyFetched when the feed last answered without validators
   * @param recent short hashes of the entries that the feed last showed, to notice a gap
   */
  public record Seen(
      String settings,
      @Nullable String etag,
      @Nullable String lastModified,
      List<String> contents,
      @Nullable Instant fullyFetched,
      String recent)
      implements Serializable {
    public static final Seen NOTHING = new Seen("", null, null, List.of(), null, "");
  }

  /**
   * How the last polls went.
   *
   * @param failures how many polls in a row have failed
   * @param retryAt the feed is left alone until then
   * @param deferred the last run ended before this feed did, or left it due for a file that waits
   */
  public record Health(
      int failures, @Nullable String error, @Nullable Instant retryAt, boolean deferred)
      implements Serializable {
    /** Someone who is mending a feed by hand gets this many tries with no wait at all. */
    public static final int FAILURES_BEFORE_WAITING = 5;

    public static final Health FINE = new Health(0, null, null, false);
  }
}
