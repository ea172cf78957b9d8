package io.feedberg.cli;

import io.feedberg.alert.Notifier;
import io.feedberg.config.CatalogSettings;
import io.feedberg.config.ConfigException;
import io.feedberg.config.Every;
import io.feedberg.config.Feed;
import io.feedberg.config.FeedNames;
import io.feedberg.config.FeedsFile;
import io.feedberg.config.Secrets;
import io.feedberg.run.Ingest;
import io.feedberg.run.WatchState;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * One version of the feeds file, checked and ready to run.
 *
 * @param longestPause between two runs, so that a list or a folder is looked at and metrics stay
 *     fresh
 */
record WatchPlan(
    CatalogSettings settings,
    List<Feed> feeds,
    Set<CatalogSettings> tables,
    Notifier notifier,
    Secrets secrets,
    Duration longestPause,
    WatchState state) {

  private static final Duration LONGEST_PAUSE = Duration.ofMinutes(5);

  /**
   * Gives every feed an interval and its name, once for all runs.
   *
   * @throws ConfigException for whatever would keep a run from starting
   */
  static WatchPlan of(
      CatalogSettings settings, FeedsFile file, Every usual, Map<String, String> environment) {
    if (file.feeds().isEmpty()) {
      throw new ConfigException("nothing to watch: the feeds file has no feeds");
    } else if (file.feeds().stream().anyMatch(feed -> feed.source().equals("-"))) {
      throw new ConfigException("standard input cannot be watched");
    }
    List<Feed> feeds =
        FeedNames.resolve(
            file.feeds().stream()
                .map(feed -> feed.every() == null ? feed.toBuilder().every(usual).build() : feed)
                .toList());
    Stream<Duration> intervals =
        feeds.stream()
            .map(feed -> Objects.requireNonNull(feed.every()).fixed())
            .filter(Objects::nonNull);
    return new WatchPlan(
        settings,
        feeds,
        Ingest.into(settings).feeds(feeds).environment(environment).tables().keySet(),
        new Notifier(file.webhooks(), environment),
        Secrets.of(settings, feeds, environment),
        Stream.concat(intervals, Stream.of(LONGEST_PAUSE))
            .min(Comparator.naturalOrder())
            .orElseThrow(),
        new WatchState());
  }
}
