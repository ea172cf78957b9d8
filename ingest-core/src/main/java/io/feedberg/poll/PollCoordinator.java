package io.feedberg.poll;

import io.feedberg.config.Feed;
import io.feedberg.source.Sources;
import io.feedberg.state.StoredState;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One call of {@link Poller#poll}: names the feeds, starts them, and defers what is left. */
final class PollCoordinator {
  private final PollContext context;
  private final StoredState states;
  private final DocumentSink sink;
  private final Map<String, FeedTaskContext> feedContexts = new LinkedHashMap<>();
  private Consumer<List<FeedTask>> onListed = this::admitListed;
  private @Nullable Consumer<FolderListing> onFolder;
  private boolean over;

  PollCoordinator(PollContext context, StoredState states, DocumentSink sink) {
    this.context = context;
    this.states = states;
    this.sink = sink;
  }

  void run(List<Feed> feeds) {
    start(tasks(feeds, List.of()));
  }

  FeedSplit.Remainder run(FeedSplit split) {
    Queue<FolderListing> folders = new ConcurrentLinkedQueue<>();
    onFolder = folders::add;
    Queue<FeedSplit.Listed> listed = new ConcurrentLinkedQueue<>();
    onListed = tasks -> tasks.forEach(task -> listed.add(FeedSplit.Listed.of(task)));
    List<FeedTask> tasks = tasks(split.feeds(), split.takenNames());
    split.listed().forEach(feed -> tasks.add(feed.task()));
    start(tasks);
    return new FeedSplit.Remainder(List.copyOf(listed), List.copyOf(folders));
  }

  private void start(List<FeedTask> tasks) {
    if (tasks.stream().anyMatch(task -> !task.host().isEmpty())) {
      context.sources().web().prepare();
    }
    context.executor().startThreadsFor(tasks.size());
    try {
      admit(tasks);
      context.executor().await();
      List<FeedTaskContext> all = end();
      context.cancellation().rethrowFault();
      all.forEach(FeedTaskContext::defer);
    } catch (RuntimeException | Error e) {
      context.cancellation().fault(e);
      end().forEach(FeedTaskContext::withdraw);
    }
    context.cancellation().rethrowFault();
  }

  private List<FeedTask> tasks(List<Feed> feeds, List<String> namesElsewhere) {
    List<FeedTask> tasks = new ArrayList<>();
    List<Feed> nameless = new ArrayList<>();
    for (Feed feed : feeds) {
      if (feed.name() == null) {
        nameless.add(feed);
      } else {
        String host =
            Objects.requireNonNullElse(Sources.host(feed, context.settings().environment()), "");
        tasks.add(
            new FeedTask(
                feed.name(),
                feed,
                host,
                FeedTask.Origin.CONFIGURED,
                () -> context.sources().locate(feed)));
      }
    }
    if (!nameless.isEmpty()) {
      List<String> taken =
          Stream.concat(tasks.stream().map(FeedTask::name), namesElsewhere.stream()).toList();
      tasks.addAll(new NamelessFiles(context, taken).tasks(nameless));
    }
    return tasks;
  }

  /** Starts the tasks whose names are new to this poll, those that were deferred first. */
  private synchronized void admit(List<FeedTask> tasks) {
    List<FeedTaskContext> admitted = new ArrayList<>();
    for (FeedTask task : tasks) {
      if (!over && !feedContexts.containsKey(task.name())) {
        FeedTaskContext feedContext = new FeedTaskContext(task, states, sink, context);
        feedContexts.put(task.name(), feedContext);
        admitted.add(feedContext);
      }
    }
    admitted.sort(Comparator.comparing(feedContext -> !feedContext.before().health().deferred()));
    for (FeedTaskContext feedContext : admitted) {
      if (feedContext.policy().isDue(context.clock().instant())) {
        context
            .executor()
            .submit(
                feedContext.task().host(),
                new FeedReader(context, feedContext, onListed, onFolder));
      } else {
        feedContext.finishNotDue();
      }
    }
  }

  private synchronized void admitListed(List<FeedTask> tasks) {
    Set<String> configured =
        Subscriptions.claimedBy(
            feedContexts.values().stream().map(feedContext -> feedContext.task().feed()));
    admit(tasks.stream().filter(task -> !configured.contains(task.name())).toList());
  }

  private synchronized List<FeedTaskContext> end() {
    over = true;
    if (context.cancellation().isRequested()) {
      context.sources().web().close();
    }
    return List.copyOf(feedContexts.values());
  }
}
