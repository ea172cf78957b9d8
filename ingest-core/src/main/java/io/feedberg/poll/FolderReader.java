package io.feedberg.poll;

import io.feedberg.config.FeedException;
import io.feedberg.parse.Document;
import io.feedberg.parse.Documents;
import io.feedberg.parse.Entry;
import io.feedberg.poll.FeedState.Seen;
import io.feedberg.source.Download;
import io.feedberg.source.SourceFile;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Loads the files of a folder as one feed, oldest first, so that the newest has the last word. */
final class FolderReader {
  private final PollContext context;
  private final FeedTaskContext feedContext;
  private final DocumentLoader loader;
  private final LoadedFiles loaded;

  /** The contents that stand before the file in hand. A second copy of one is no news. */
  private final Set<String> passed = new HashSet<>();

  private String latest = "";

  /** Once a file has loaded, all later ones are applied over it, even those that are known. */
  private boolean reapplying;

  FolderReader(PollContext context, FeedTaskContext feedContext) {
    this.context = context;
    this.feedContext = feedContext;
    this.loader = new DocumentLoader(context, feedContext);
    this.loaded = new LoadedFiles(feedContext.recalled().contents());
  }

  void read(List<SourceFile> files) {
    String settings = feedContext.recalled().settings();
    feedContext.remember(() -> new Seen(settings, null, null, loaded.toList(files), null, ""));
    if (files.isEmpty()) {
      feedContext.note("the folder has no files to load");
    }
    for (int i = 0; i < files.size(); i++) {
      context.cancellation().check();
      SourceFile file = files.get(i);
      try {
        apply(file, files.subList(i + 1, files.size()));
      } catch (RuntimeException | StackOverflowError | OutOfMemoryError e) {
        feedContext.fail(file.name(), e);
      }
    }
  }

  private void apply(SourceFile file, List<SourceFile> later) {
    String known = loaded.hashIfUntouched(file);
    if (known != null) {
      pass(known);
      return;
    }
    Instant fetched = context.clock().instant();
    try (Download download = file.read()) {
      String hash = download.hash();
      if (passed.contains(hash) || (!reapplying && loaded.hadContent(hash))) {
        loaded.add(file, hash, List.of());
        noteIfOvertaken(file, download);
      } else {
        load(download, file, fetched);
        loaded.add(file, hash, reapplying ? List.of() : later);
        reapplying = true;
      }
      pass(hash);
    }
  }

  private void pass(String hash) {
    if (passed.add(hash)) {
      latest = hash;
    }
  }

  /**
   * Only the vendor knows whether it was sent again by mistake, or its values have changed back.
   */
  private void noteIfOvertaken(SourceFile file, Download download) {
    String hash = download.hash();
    if (passed.contains(hash) && !hash.equals(latest) && hasEntries(download)) {
      feedContext.note(
          file.name()
              + " is a copy of an earlier file, and was skipped; if it is to undo the files in"
              + " between, ingest it by itself under this feed's name");
    }
  }

  /** The deltas of quiet days are all alike, and undo nothing. */
  private boolean hasEntries(Download download) {
    List<Entry> first = new ArrayList<>();
    if (Documents.parse(download.payload(feedContext.secrets()), feedContext.task().feed())
        instanceof Document.Entries entries) {
      entries.scan(entry -> !first.add(entry));
    }
    return !first.isEmpty();
  }

  private void load(Download download, SourceFile file, Instant fetched) {
    if (!(loader.load(download, feedContext.task().feed(), file.name(), fetched)
        instanceof Page page)) {
      throw new FeedException("it is a web page or a list, with no entries");
    }
    if (!loaded.hadContent(download.hash())) {
      loader.observeDrift(page);
    }
  }
}
