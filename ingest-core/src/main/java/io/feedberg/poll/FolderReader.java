package io.feedberg.poll;

import io.feedberg.source.Archives;
import io.feedberg.source.ListedFile;
import io.feedberg.source.SourceFile;
import io.feedberg.state.FileHashes;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;

/** Loads those files of a folder that are not in the delivery log. The merge ranks them. */
final class FolderReader {
  private final PollContext context;
  private final FeedTaskContext feedContext;
  private final Map<ListedFile, SourceFile> readable = new HashMap<>();

  FolderReader(PollContext context, FeedTaskContext feedContext) {
    this.context = context;
    this.feedContext = feedContext;
  }

  /** Reads one file after another. Returns whether every file is now loaded. */
  boolean read(List<SourceFile> found) {
    try (Archives archives = new Archives()) {
      return read(list(found, archives));
    }
  }

  /** Leaves the feed to whoever takes the listing, if it has several files to divide. */
  void readOrHandOver(List<SourceFile> found, Consumer<FolderListing> taker) {
    try (Archives archives = new Archives()) {
      FolderListing listing = list(found, archives);
      if (listing.files().size() > 1) {
        feedContext.handOver(() -> taker.accept(listing));
      } else {
        read(listing);
      }
    }
  }

  private boolean read(FolderListing listing) {
    FolderPlan plan = new FolderPlan(context, feedContext, listing);
    FileLoader loader = new FileLoader(context, feedContext, listing.listed());
    Consumer<FileTask> run =
        task ->
            plan.record(task, loader.run(task, file -> Objects.requireNonNull(readable.get(file))));
    plan.hashTasks().forEach(run);
    plan.loadTasks().forEach(run);
    return plan.finish();
  }

  private FolderListing list(List<SourceFile> found, Archives archives) {
    Instant now = context.clock().instant();
    FeedTask task = feedContext.task();
    if (found.isEmpty()) {
      feedContext.note("the folder has no files to load");
    }
    FileHashes hashes = feedContext.policy().fileHashes();
    List<ListedFile> all = new ArrayList<>();
    List<ListedFile> files = new ArrayList<>();
    for (SourceFile file : found) {
      ListedFile listed = ListedFile.of(file);
      all.add(listed);
      if (!Archives.isZip(file)) {
        files.add(keep(listed, file));
      } else if (hashes.of(listed) == null) {
        context.cancellation().check();
        for (SourceFile member : archives.members(file, task.feed())) {
          files.add(keep(ListedFile.of(member).in(listed), member));
        }
      }
    }
    return new FolderListing(task.name(), task.feed(), now, all, files);
  }

  private ListedFile keep(ListedFile listed, SourceFile file) {
    readable.put(listed, file);
    return listed;
  }
}
