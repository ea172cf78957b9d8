package io.feedberg.poll;

import io.feedberg.config.Feed;
import io.feedberg.source.http.Address;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One poller's part of a run that is divided among several.
 *
 * @param takenNames the names of the whole run's feeds, which a nameless file must not take
 */
public record FeedSplit(List<Feed> feeds, List<Listed> listed, List<String> takenNames)
    implements Serializable {

  /** A feed that an OPML list names. Its address remembers who supplied it. */
  public record Listed(Feed feed, Address address) implements Serializable {
    static Listed of(FeedTask task) {
      return new Listed(task.feed(), (Address) task.location().get());
    }

    FeedTask task() {
      String name = Objects.requireNonNull(feed.name());
      return new FeedTask(name, feed, address.host(), FeedTask.Origin.LISTED, () -> address);
    }
  }

  /**
   * What a split's poll leaves for the run to divide in turn.
   *
   * @param listed the feeds that its OPML lists name
   * @param folders those of several files. Their feeds have not been finished.
   */
  public record Remainder(List<Listed> listed, List<FolderListing> folders)
      implements Serializable {
    public static final Remainder NONE = new Remainder(List.of(), List.of());
  }

  /** Divides named and nameless feeds into at most this many splits. */
  public static List<FeedSplit> ofFeeds(
      List<Feed> feeds, Map<String, String> environment, int most) {
    List<String> names = feeds.stream().map(Feed::name).filter(Objects::nonNull).toList();
    return divide(feeds, feed -> Poller.host(feed, environment), most).stream()
        .map(part -> new FeedSplit(part, List.of(), names))
        .toList();
  }

  /** Divides what the lists named, each feed once, and leaves out those that were configured. */
  public static List<FeedSplit> ofListed(List<Listed> listed, Stream<Feed> configured, int most) {
    Set<String> taken = Subscriptions.claimedBy(configured);
    List<Listed> fresh = listed.stream().filter(feed -> taken.add(feed.task().name())).toList();
    return divide(fresh, feed -> feed.address.host(), most).stream()
        .map(part -> new FeedSplit(List.of(), part, List.of()))
        .toList();
  }

  /** A host's feeds stay together. The largest hosts go first, each to the smallest part. */
  private static <T> List<List<T>> divide(List<T> feeds, Function<T, String> host, int most) {
    List<List<T>> hosts =
        new ArrayList<>(feeds.stream().collect(Collectors.groupingBy(host)).values());
    Comparator<List<T>> bySize = Comparator.comparingInt(List::size);
    hosts.sort(bySize.reversed());
    Queue<List<T>> parts = new PriorityQueue<>(bySize);
    for (List<T> ofHost : hosts) {
      List<T> part = parts.size() < most ? new ArrayList<>() : parts.remove();
      part.addAll(ofHost);
      parts.add(part);
    }
    return List.copyOf(parts);
  }
}
