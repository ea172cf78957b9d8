package io.feedberg.spark;

import io.feedberg.merge.Spool;
import io.feedberg.poll.FeedSplit;
import io.feedberg.poll.PollSettings;
import io.feedberg.poll.Poller;
import io.feedberg.run.RunRequest;
import io.feedberg.state.StoredState;
import java.io.IOException;
import java.io.InputStream;
import java.time.Clock;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.function.FlatMapFunction;
import org.apache.spark.util.TaskCompletionListener;

/** Polls one split of the feeds, on an executor. */
record PollTask(
    PollSettings settings, Clock clock, StoredState.Copy states, StandardInput standardInput)
    implements FlatMapFunction<FeedSplit, Fetched> {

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

  @Override
  public Iterator<Fetched> call(FeedSplit split) throws IOException {
    Spool spool = new Spool();
    TaskContext.get().addTaskCompletionListener((TaskCompletionListener) task -> spool.close());
    SpoolingSink sink = new SpoolingSink(spool);
    try (InputStream input = standardInput.open();
        Poller poller = new Poller(settings, clock, input)) {
      return sink.pack(poller.poll(split, states, sink));
    }
  }
}
