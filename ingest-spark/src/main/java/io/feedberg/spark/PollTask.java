package io.feedberg.spark;

import io.feedberg.merge.Spool;
import io.feedberg.poll.FeedSplit;
import io.feedberg.poll.FileSplit;
import io.feedberg.poll.PollSettings;
import io.feedberg.poll.Poller;
import io.feedberg.run.RunRequest;
import io.feedberg.state.StoredState;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.time.Clock;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import org.apache.spark.TaskContext;
import org.apache.spark.util.TaskCompletionListener;

/** Reads one split of the feeds, or of their folders' files, on an executor. */
record PollTask(
    PollSettings settings, Clock clock, StoredState.Copy states, StandardInput standardInput)
    implements Serializable {

  static PollTask of(RunRequest request, StoredState.Copy states, StandardInput standardInput) {
    Set<String> needed = new HashSet<>();
    request.feeds().forEach(feed -> needed.addAll(feed.variables()));
    PollSettings all = request.polling();
    Map<String, String> variables = new HashMap<>(all.environment());
    variables
        .keySet()
        .removeIf(
            name -> !needed.contains(name) && !name.toLowerCase(Locale.ROOT).endsWith("_proxy"));
    PollSettings settings =
        new PollSettings(all.reading(), all.deadline(), variables, all.storage());
    return new PollTask(settings, request.clock(), states, standardInput);
  }

  Iterator<Fetched> poll(FeedSplit split) throws IOException {
    return run((poller, sink) -> sink.pack(poller.poll(split, states, sink), List.of()));
  }

  Iterator<Fetched> read(FileSplit split) throws IOException {
    return run(
        (poller, sink) -> sink.pack(FeedSplit.Remainder.NONE, poller.read(split, states, sink)));
  }

  private Iterator<Fetched> run(BiFunction<Poller, SpoolingSink, Iterator<Fetched>> work)
      throws IOException {
    Spool spool = new Spool();
    TaskContext.get().addTaskCompletionListener((TaskCompletionListener) task -> spool.close());
    SpoolingSink sink = new SpoolingSink(spool, TaskContext.getPartitionId());
    try (InputStream input = standardInput.open();
        Poller poller = new Poller(settings, clock, input)) {
      return work.apply(poller, sink);
    }
  }
}
