package io.feedberg.poll;

import io.feedberg.config.FeedException;
import io.feedberg.source.Download;
import io.feedberg.source.ListedFile;
import io.feedberg.source.SourceFile;
import io.feedberg.state.Arrival;
import io.feedberg.state.FileName;
import io.feedberg.state.ReadPolicy;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;

/** Runs the tasks of one folder's files, on whichever machine reads them. */
final class FileLoader {
  private final PollContext context;
  private final FeedTaskContext feedContext;
  private final ReadPolicy policy;
  private final Instant listed;

  FileLoader(PollContext context, FeedTaskContext feedContext, Instant listed) {
    this.context = context;
    this.feedContext = feedContext;
    this.policy = feedContext.policy();
    this.listed = listed;
  }

  /** Whether the file is known to have been applied, so that running the task would do nothing. */
  boolean isSettled(FileTask.Load task) {
    if (task.hash() == null) {
      return false;
    }
    ReadPolicy.Verdict verdict = policy.judge(asLogged(task, task.hash()));
    return verdict == ReadPolicy.Verdict.SKIP || verdict == ReadPolicy.Verdict.SKIP_COPY;
  }

  FileResult run(FileTask task, Function<ListedFile, SourceFile> files) {
    context.cancellation().check();
    String name = task.file().name();
    String hash = null;
    try {
      if (task instanceof FileTask.Load load
          && load.hash() != null
          && judge(asLogged(load, load.hash())) != ReadPolicy.Verdict.READ) {
        return new FileResult(null, new FileResult.Done());
      }
      SourceFile file = files.apply(task.file());
      Instant fetched = context.clock().instant();
      try (Download download = file.read()) {
        hash = download.hash();
        return new FileResult(
            hash,
            task instanceof FileTask.Load load
                ? take(load, download, file, fetched)
                : new FileResult.Done());
      }
    } catch (UnfinishedFile e) {
      return new FileResult(hash, new FileResult.LeftForLater(e.note(name)));
    } catch (RuntimeException | StackOverflowError | OutOfMemoryError e) {
      return new FileResult(hash, new FileResult.Failed(feedContext.describe(name, e)));
    }
  }

  Arrival arrival(ListedFile file, String hash) {
    return policy.arrival(
        FileName.of(file.name()), Arrival.Via.FOLDER, hash, file.modified(), listed);
  }

  private Arrival asLogged(FileTask.Load task, String hash) {
    if (task.part() != null) {
      if (!hash.equals(task.hash())) {
        throw new UnfinishedFile("it is still being written");
      }
      return task.part();
    }
    Arrival arrival = arrival(task.file(), hash);
    return feedContext.task().feed().changes().isSnapshot()
        ? policy.asSnapshot(List.of(arrival)).get(0)
        : arrival;
  }

  private ReadPolicy.Verdict judge(Arrival arrival) {
    ReadPolicy.Verdict verdict = policy.judge(arrival);
    if (verdict == ReadPolicy.Verdict.SKIP_AND_LOG) {
      feedContext.log(arrival);
    }
    return verdict;
  }

  private FileResult.Outcome take(
      FileTask.Load task, Download download, SourceFile file, Instant fetched) {
    Arrival arrival = asLogged(task, download.hash());
    ReadPolicy.Verdict verdict = judge(arrival);
    if (verdict == ReadPolicy.Verdict.READ) {
      return load(download, file, arrival, fetched);
    } else if (verdict == ReadPolicy.Verdict.SKIP_COPY) {
      feedContext.note(
          file.name()
              + " is a copy of a file that is loaded, and was skipped; to apply it again, ingest it by itself under this feed's name");
    }
    return new FileResult.Done();
  }

  private FileResult.Outcome load(
      Download download, SourceFile file, Arrival arrival, Instant fetched) {
    DocumentLoader loader = new DocumentLoader(context, feedContext, arrival, file, null);
    try {
      if (!(loader.load(download, feedContext.task().feed(), file.name(), fetched)
          instanceof Page page)) {
        throw new FeedException("it is a web page or a list, with no entries");
      }
      return policy.wasApplied(arrival)
          ? new FileResult.Done()
          : new FileResult.FirstLoaded(page.conformed().counts(), page.holdsPosts());
    } catch (FeedException e) {
      // It keeps its place before the files that come after it, for when its settings are mended.
      feedContext.log(arrival.failed());
      throw e;
    }
  }
}
