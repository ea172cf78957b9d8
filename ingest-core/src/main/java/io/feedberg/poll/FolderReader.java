package io.feedberg.poll;

import io.feedberg.config.Feed;
import io.feedberg.config.FeedException;
import io.feedberg.source.Archives;
import io.feedberg.source.Download;
import io.feedberg.source.SourceFile;
import io.feedberg.state.Arrival;
import io.feedberg.state.FeedState.Seen;
import io.feedberg.state.FileHashes;
import io.feedberg.state.FileName;
import io.feedberg.state.FileOrder;
import io.feedberg.state.ReadPolicy;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** Loads those files of a folder that are not in the delivery log. The merge ranks them. */
final class FolderReader {
  /**
   * Cached in place of a ZIP file's hash, so that it is not opened until it or the table changes.
   */
  private static final String ALL_MEMBERS_LOADED = "loaded";

  private final PollContext context;
  private final FeedTaskContext feedContext;
  private final ReadPolicy policy;
  private final FileHashes hashes;
  private final Instant listed;

  FolderReader(PollContext context, FeedTaskContext feedContext) {
    this.context = context;
    this.feedContext = feedContext;
    this.policy = feedContext.policy();
    this.hashes = policy.fileHashes();
    this.listed = context.clock().instant();
  }

  /** Returns whether every file is now loaded. */
  boolean read(List<SourceFile> found) {
    String settings = policy.cached().settings();
    feedContext.remember(() -> new Seen(settings, null, null, hashes.toList(found), null, ""));
    if (found.isEmpty()) {
      feedContext.note("the folder has no files to load");
    }
    try (Archives archives = new Archives()) {
      List<SourceFile> files = new ArrayList<>();
      Map<SourceFile, List<SourceFile>> opened = new HashMap<>();
      for (SourceFile file : found) {
        if (!Archives.isZip(file)) {
          files.add(file);
        } else if (hashes.of(file) == null) {
          context.cancellation().check();
          files.addAll(
              opened.computeIfAbsent(
                  file, zip -> archives.members(zip, feedContext.task().feed())));
        }
      }
      Set<String> left = readInOrder(files);
      opened.forEach(
          (zip, members) -> {
            if (members.stream().map(SourceFile::name).noneMatch(left::contains)) {
              hashes.put(zip, ALL_MEMBERS_LOADED);
            }
          });
      return left.isEmpty();
    }
  }

  /** In their order, drift is seen from each to the next. Returns the names of those not loaded. */
  private Set<String> readInOrder(List<SourceFile> files) {
    Feed feed = feedContext.task().feed();
    List<SourceFile> sorted =
        new FileOrder(feed.order())
            .sort(files, each -> FileName.of(each.name()), SourceFile::modified);
    Set<String> left = new HashSet<>();
    if (feed.changes().isSnapshot()) {
      sorted.stream()
          .collect(
              Collectors.groupingBy(
                  file -> FileName.of(file.name()).snapshot(),
                  LinkedHashMap::new,
                  Collectors.toList()))
          .values()
          .forEach(snapshot -> readSnapshot(snapshot, left));
    } else {
      sorted.forEach(file -> attempt(file, left, () -> read(file, UnaryOperator.identity())));
    }
    return left;
  }

  /** Its files count as complete only once all of them have been read. */
  private void readSnapshot(List<SourceFile> files, Set<String> left) {
    if (files.size() == 1) {
      attempt(
          files.get(0),
          left,
          () -> read(files.get(0), only -> policy.asSnapshot(List.of(only)).get(0)));
      return;
    }
    Map<SourceFile, Arrival> found = new LinkedHashMap<>();
    files.forEach(file -> attempt(file, left, () -> found.put(file, arrival(file, hash(file)))));
    List<Arrival> parts =
        found.isEmpty() ? List.of() : policy.asSnapshot(List.copyOf(found.values()));
    Iterator<Arrival> next = parts.iterator();
    found.forEach(
        (file, hashed) -> {
          Arrival part = next.next().inPart();
          attempt(
              file,
              left,
              () ->
                  read(
                      file,
                      now -> {
                        if (!now.content().equals(hashed.content())) {
                          throw new UnfinishedFile("it is still being written");
                        }
                        return part;
                      }));
        });
    if (files.stream().map(SourceFile::name).noneMatch(left::contains)) {
      feedContext.complete(parts.stream().filter(Arrival::complete).map(Arrival::path).toList());
    }
  }

  private void attempt(SourceFile file, Set<String> left, Runnable step) {
    context.cancellation().check();
    try {
      step.run();
    } catch (UnfinishedFile e) {
      left.add(file.name());
      feedContext.leaveForLater(e.note(file));
    } catch (RuntimeException | StackOverflowError | OutOfMemoryError e) {
      left.add(file.name());
      feedContext.fail(file.name(), e);
    }
  }

  private String hash(SourceFile file) {
    String cached = hashes.of(file);
    if (cached != null) {
      return cached;
    }
    try (Download download = file.read()) {
      hashes.put(file, download.hash());
      return download.hash();
    }
  }

  private void read(SourceFile file, UnaryOperator<Arrival> asLogged) {
    String cached = hashes.of(file);
    if (cached != null && judge(asLogged.apply(arrival(file, cached))) != ReadPolicy.Verdict.READ) {
      return;
    }
    Instant fetched = context.clock().instant();
    try (Download download = file.read()) {
      hashes.put(file, download.hash());
      Arrival arrival = asLogged.apply(arrival(file, download.hash()));
      switch (judge(arrival)) {
        case READ -> load(download, file, arrival, fetched);
        case SKIP_COPY ->
            feedContext.note(
                file.name()
                    + " is a copy of a file that is loaded, and was skipped; to apply it again, ingest it by itself under this feed's name");
        default -> {}
      }
    }
  }

  private Arrival arrival(SourceFile file, String hash) {
    return policy.arrival(
        FileName.of(file.name()), Arrival.Via.FOLDER, hash, file.modified(), listed);
  }

  private ReadPolicy.Verdict judge(Arrival arrival) {
    ReadPolicy.Verdict verdict = policy.judge(arrival);
    if (verdict == ReadPolicy.Verdict.SKIP_AND_LOG) {
      feedContext.log(arrival);
    }
    return verdict;
  }

  private void load(Download download, SourceFile file, Arrival arrival, Instant fetched) {
    DocumentLoader loader = new DocumentLoader(context, feedContext, arrival, file, null);
    try {
      if (!(loader.load(download, feedContext.task().feed(), file.name(), fetched)
          instanceof Page page)) {
        throw new FeedException("it is a web page or a list, with no entries");
      }
      if (!policy.wasApplied(arrival)) {
        loader.observeDrift(page);
      }
    } catch (FeedException e) {
      // It keeps its place before the files that come after it, for when its settings are mended.
      feedContext.log(arrival.failed());
      throw e;
    }
  }
}
