package io.feedberg.poll;

import io.feedberg.config.Feed;
import io.feedberg.source.ListedFile;
import io.feedberg.state.Arrival;
import io.feedberg.state.FeedState.Seen;
import io.feedberg.state.FileHashes;
import io.feedberg.state.FileName;
import io.feedberg.state.FileOrder;
import io.feedberg.state.ReadPolicy;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Says which files of a folder have to be opened, and takes their results in the files' order. All
 * that depends on more than one file is decided here, so the tasks may run anywhere.
 */
final class FolderPlan {
  /**
   * Cached in place of a ZIP file's hash, so that it is not opened until it or the table changes.
   */
  private static final String ALL_MEMBERS_LOADED = "loaded";

  private final FeedTaskContext feedContext;
  private final ReadPolicy policy;
  private final FileHashes hashes;
  private final FileLoader loader;
  private final FolderListing listing;

  /** The files of each snapshot, or else each file by itself. */
  private final List<List<ListedFile>> groups;

  /** The snapshots of several files, by the last of them that has to be opened. */
  private final Map<ListedFile, Snapshot> snapshots = new HashMap<>();

  private final Set<ListedFile> left = new HashSet<>();

  private record Snapshot(List<ListedFile> files, List<Arrival> parts) {}

  FolderPlan(PollContext context, FeedTaskContext feedContext, FolderListing listing) {
    this.feedContext = feedContext;
    this.policy = feedContext.policy();
    this.hashes = policy.fileHashes();
    this.loader = new FileLoader(context, feedContext, listing.listed());
    this.listing = listing;
    this.groups = group(listing.files(), listing.feed());
    String settings = policy.cached().settings();
    feedContext.remember(
        () -> new Seen(settings, null, null, hashes.toList(listing.found()), null, ""));
  }

  private static List<List<ListedFile>> group(List<ListedFile> files, Feed feed) {
    List<ListedFile> sorted =
        new FileOrder(feed.order())
            .sort(files, file -> FileName.of(file.name()), ListedFile::modified);
    if (!feed.changes().isSnapshot()) {
      return sorted.stream().map(List::of).toList();
    }
    return List.copyOf(
        sorted.stream()
            .collect(
                Collectors.groupingBy(
                    file -> FileName.of(file.name()).snapshot(),
                    LinkedHashMap::new,
                    Collectors.toList()))
            .values());
  }

  /** These come first: whether a snapshot's file is new depends on the content of the others. */
  List<FileTask> hashTasks() {
    return groups.stream()
        .filter(group -> group.size() > 1)
        .flatMap(List::stream)
        .filter(file -> hashes.of(file) == null)
        .<FileTask>map(FileTask.Hash::new)
        .toList();
  }

  /** It is asked once, when the results of the {@link #hashTasks} have been recorded. */
  List<FileTask> loadTasks() {
    List<FileTask> tasks = new ArrayList<>();
    for (List<ListedFile> group : groups) {
      if (group.size() > 1) {
        tasks.addAll(snapshotTasks(group));
      } else {
        FileTask.Load task = new FileTask.Load(group.get(0), hashes.of(group.get(0)), null);
        if (!loader.isSettled(task)) {
          tasks.add(task);
        }
      }
    }
    return tasks;
  }

  private List<FileTask.Load> snapshotTasks(List<ListedFile> files) {
    List<ListedFile> hashed = files.stream().filter(file -> !left.contains(file)).toList();
    if (hashed.isEmpty()) {
      return List.of();
    }
    List<Arrival> parts =
        policy.asSnapshot(
            hashed.stream()
                .map(file -> loader.arrival(file, Objects.requireNonNull(hashes.of(file))))
                .toList());
    List<FileTask.Load> tasks = new ArrayList<>();
    for (int i = 0; i < hashed.size(); i++) {
      tasks.add(new FileTask.Load(hashed.get(i), hashes.of(hashed.get(i)), parts.get(i).inPart()));
    }
    tasks.removeIf(loader::isSettled);
    if (!tasks.isEmpty()) {
      snapshots.put(tasks.get(tasks.size() - 1).file(), new Snapshot(files, parts));
    }
    return tasks;
  }

  /** Takes the results in the order of the tasks, so that drift is seen from each to the next. */
  void record(FileTask task, FileResult result) {
    ListedFile file = task.file();
    if (result.hash() != null) {
      hashes.put(file, result.hash());
    }
    if (result.outcome() instanceof FileResult.FirstLoaded loaded) {
      feedContext.observeDrift(loaded.fields(), loaded.holdsPosts() ? null : file.name());
    } else if (result.outcome() instanceof FileResult.LeftForLater later) {
      left.add(file);
      feedContext.leaveForLater(later.note());
    } else if (result.outcome() instanceof FileResult.Failed failed) {
      left.add(file);
      feedContext.fail(failed.failure());
    }
    Snapshot snapshot = snapshots.get(file);
    if (snapshot != null && snapshot.files.stream().noneMatch(left::contains)) {
      feedContext.complete(
          snapshot.parts.stream().filter(Arrival::complete).map(Arrival::path).toList());
    }
  }

  /** Ends the plan once every result is recorded. Returns whether every file is now loaded. */
  boolean finish() {
    Set<ListedFile> archives = new HashSet<>();
    listing.files().stream()
        .map(ListedFile::archive)
        .filter(Objects::nonNull)
        .forEach(archives::add);
    left.forEach(file -> archives.remove(file.archive()));
    archives.forEach(zip -> hashes.put(zip, ALL_MEMBERS_LOADED));
    return left.isEmpty();
  }
}
