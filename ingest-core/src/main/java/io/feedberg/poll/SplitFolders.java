package io.feedberg.poll;

import io.feedberg.state.StoredState;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;

/**
 * Has the files of listed folders read by several pollers, and ends each folder's feed as one
 * poller would have. It opens no file itself.
 */
public final class SplitFolders {
  /** Where the splits are read. */
  public interface Readers {
    /** How many splits are worth making. */
    int parallelism();

    /** Gives each to {@link Poller#read}, and returns what that did, in the splits' order. */
    List<List<FileSplit.Result>> read(List<FileSplit> splits);
  }

  private record Planned(FileSplit.Folder folder, FeedTaskContext feedContext, FolderPlan plan) {}

  private final Map<String, Planned> byName = new LinkedHashMap<>();
  private final Set<String> deferred = new HashSet<>();
  private final List<PollResult> results = new ArrayList<>();

  SplitFolders(PollContext context, List<FolderListing> listings, StoredState states) {
    DocumentSink sink = new ResultSink();
    for (FolderListing listing : listings) {
      FileSplit.Folder folder =
          new FileSplit.Folder(listing.name(), listing.feed(), listing.listed());
      FeedTaskContext feedContext = new FeedTaskContext(folder.task(), states, sink, context);
      byName.put(
          listing.name(),
          new Planned(folder, feedContext, new FolderPlan(context, feedContext, listing)));
    }
  }

  List<PollResult> read(Readers readers) {
    run(FolderPlan::hashTasks, readers);
    run(FolderPlan::loadTasks, readers);
    for (Planned planned : byName.values()) {
      if (deferred.contains(planned.folder.name())) {
        planned.feedContext.defer();
      } else {
        planned.plan.finish();
        planned.feedContext.finish();
      }
    }
    return results;
  }

  private void run(Function<FolderPlan, List<FileTask>> step, Readers readers) {
    List<FileSplit.Item> items = new ArrayList<>();
    for (Planned planned : byName.values()) {
      if (!deferred.contains(planned.folder.name())) {
        step.apply(planned.plan)
            .forEach(task -> items.add(new FileSplit.Item(planned.folder, task)));
      }
    }
    if (!items.isEmpty()) {
      List<FileSplit> splits = FileSplit.divide(items, readers.parallelism());
      Iterator<List<FileSplit.Result>> read = readers.read(splits).iterator();
      splits.forEach(split -> record(split, read.next().iterator()));
    }
  }

  /** A folder ends at its first file that was not read, so that no later one ranks before it. */
  private void record(FileSplit split, Iterator<FileSplit.Result> read) {
    for (FileSplit.Item item : split.items) {
      String name = item.folder().name();
      FileSplit.Result result = read.hasNext() ? read.next() : null;
      if (result == null) {
        deferred.add(name);
      } else if (!deferred.contains(name)) {
        Planned planned = Objects.requireNonNull(byName.get(name));
        planned.feedContext.addProgress(result.progress);
        planned.plan.record(item.task(), result.file);
      }
    }
  }

  private final class ResultSink implements DocumentSink {
    @Override
    public Staging open() {
      throw new IllegalStateException("documents go to the sinks of the pollers that read them");
    }

    @Override
    public void finish(PollResult polled) {
      results.add(polled);
    }
  }
}
