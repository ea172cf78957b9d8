package io.feedberg.poll;

import io.feedberg.config.Feed;
import io.feedberg.config.FeedException;
import io.feedberg.config.FeedNames;
import io.feedberg.config.Secrets;
import io.feedberg.source.Download;
import io.feedberg.source.http.Address;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Turns an OPML list into feeds that have the list's settings. */
final class Subscriptions {
  private Subscriptions() {}

  /** An entry that is no URL fails the list, and the others are still read. */
  static List<FeedTask> tasks(List<String> urls, Download list, FeedTaskContext feedContext) {
    if (feedContext.task().origin() == FeedTask.Origin.LISTED) {
      throw new FeedException("it is an OPML list within an OPML list, which is not followed");
    }
    if (urls.isEmpty()) {
      throw new FeedException("the OPML list has no feeds");
    }
    List<FeedTask> tasks = new ArrayList<>();
    for (int i = 0; i < urls.size(); i++) {
      try {
        tasks.add(task(feedContext.task().feed(), list, urls.get(i)));
      } catch (FeedException e) {
        feedContext.fail("feed " + (i + 1) + " of the list", e);
      }
    }
    return tasks;
  }

  /** A feed that the operator has configured stays as configured, whatever its name. */
  static Set<String> claimedBy(Stream<Feed> configured) {
    return configured
        .flatMap(
            feed ->
                Stream.concat(
                    Stream.ofNullable(feed.name()), Stream.of(FeedNames.ofUrl(feed.source()))))
        .collect(Collectors.toCollection(HashSet::new));
  }

  /** The address is escaped, so a {@code ${VAR}} that a stranger wrote is never expanded. */
  private static FeedTask task(Feed parent, Download list, String url) {
    Address address = list.follow(url);
    String name = FeedNames.ofUrl(Address.isHttp(url) ? url : address.identity());
    Feed.Builder feed = parent.toBuilder().name(name).source(address.identity());
    Address listAddress = list.address();
    if (listAddress == null || !listAddress.sharesOriginWith(address)) {
      Map<String, String> harmless = new HashMap<>(parent.headers());
      harmless.keySet().removeIf(header -> !Secrets.isHarmlessHeader(header));
      feed.headers(harmless).username(null).password(null).api(parent.api().withOAuth2(null));
    }
    return new FeedTask(name, feed.build(), address.host(), FeedTask.Origin.LISTED, () -> address);
  }
}
