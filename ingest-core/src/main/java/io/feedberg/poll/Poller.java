package io.feedberg.poll;

import io.feedberg.config.Feed;
import io.feedberg.config.FeedNames;
import io.feedberg.source.Sources;
import io.feedberg.state.StoredState;
import java.io.InputStream;
import java.time.Clock;
import java.util.List;
import java.util.Map;

/** Reads many feeds at once, and hands their rows and their outcomes to an {@link DocumentSink}. */
public final class Poller implements AutoCloseable {
  private final PollContext context;

  public Poller(PollSettings settings, Clock clock) {
    this(settings, clock, System.in);
  }

  /** A poller that reads the source {@code -} from this stream. */
  public Poller(PollSettings settings, Clock clock, InputStream standardInput) {
    this.context = PollContext.of(settings, clock, standardInput);
  }

  /**
   * A key for dividing feeds among pollers. Those with one key belong in one poll: they share a
   * host's limit, or they are nameless files, whose names depend on each other.
   */
  public static String host(Feed feed, Map<String, String> environment) {
    String host = Sources.host(feed, environment);
    if (host != null) {
      return host;
    }
    return feed.name() == null ? "" : "/" + feed.name();
  }

  /**
   * Returns once each feed has been finished. A nameless folder stands for its files, and a list of
   * feeds for those that it lists: it is finished itself only if it fails, is deferred, or has just
   * recovered. The sink is not called after this returns.
   *
   * <p>What {@code states} or the sink throws ends the poll, and is thrown from here.
   *
   * @param states what is remembered of each feed, by name; it may block at first
   */
  public void poll(List<Feed> feeds, StoredState states, DocumentSink sink) {
    new PollCoordinator(context, states, sink).run(FeedNames.resolve(feeds));
  }

  /** Polls one split of a run. */
  public FeedSplit.Remainder poll(FeedSplit split, StoredState states, DocumentSink sink) {
    return new PollCoordinator(context, states, sink).run(split);
  }

  /**
   * Has other pollers read the folders that {@linkplain FeedSplit splits} have left, and returns
   * their feeds' results. A document that they read counts only if it is among its feed's arrivals.
   */
  public List<PollResult> divide(
      List<FolderListing> folders, StoredState states, SplitFolders.Readers readers) {
    return new SplitFolders(context, folders, states).read(readers);
  }

  /** Returns a result for each file, or for the first few if it is stopped. It finishes no feed. */
  public List<FileSplit.Result> read(FileSplit split, StoredState states, DocumentSink sink) {
    return new FileSplitReader(context).read(split, states, sink);
  }

  /** Defers every unfinished feed, in this poll and any later one. Any thread may call it. */
  public void cancel() {
    context.cancellation().request();
  }

  /** It may be called more than once, from any thread. */
  @Override
  public void close() {
    cancel();
    context.executor().close();
    context.sources().close();
  }
}
