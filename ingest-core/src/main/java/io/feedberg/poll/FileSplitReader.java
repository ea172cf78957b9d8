package io.feedberg.poll;

import io.feedberg.source.Archives;
import io.feedberg.source.ListedFile;
import io.feedberg.source.SourceFile;
import io.feedberg.state.StoredState;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Reads the files of one split, one after another, until they end or the poll is stopped. */
final class FileSplitReader {
  private final PollContext context;
  private final Queue<FileSplit.Result> results = new ConcurrentLinkedQueue<>();

  FileSplitReader(PollContext context) {
    this.context = context;
  }

  List<FileSplit.Result> read(FileSplit split, StoredState states, DocumentSink sink) {
    Map<String, OfFolder> folders = new LinkedHashMap<>();
    for (FileSplit.Item item : split.items) {
      FileSplit.Folder folder = item.folder();
      folders
          .computeIfAbsent(folder.name(), name -> new OfFolder(folder, states, sink))
          .tasks
          .add(item.task());
    }
    context.executor().submit("", () -> folders.values().forEach(OfFolder::read));
    context.executor().await();
    folders.values().forEach(folder -> folder.feedContext.withdraw());
    context.cancellation().rethrowFault();
    return List.copyOf(results);
  }

  /** The split's files of one folder. */
  private final class OfFolder {
    private final FeedTaskContext feedContext;
    private final FileLoader loader;
    private final List<FileTask> tasks = new ArrayList<>();
    private final Set<ListedFile> listedArchives = new HashSet<>();
    private final Map<String, SourceFile> members = new HashMap<>();

    OfFolder(FileSplit.Folder folder, StoredState states, DocumentSink sink) {
      feedContext = new FeedTaskContext(folder.task(), states, sink, context);
      loader = new FileLoader(context, feedContext, folder.listed());
    }

    void read() {
      try (Archives archives = new Archives()) {
        for (FileTask task : tasks) {
          FileResult result = loader.run(task, file -> reopen(file, archives));
          results.add(new FileSplit.Result(result, feedContext.takeProgress()));
        }
      }
    }

    private SourceFile reopen(ListedFile file, Archives archives) {
      ListedFile archive = file.archive();
      if (archive == null) {
        return context.sources().reopen(file);
      }
      if (listedArchives.add(archive)) {
        archives
            .members(context.sources().reopen(archive), feedContext.task().feed())
            .forEach(member -> members.put(member.name(), member));
      }
      // One that cannot be listed stands for its members, and fails when it is read.
      SourceFile member = members.getOrDefault(file.name(), members.get(archive.name()));
      // A member of a newer archive must not become part of the older one's snapshot.
      if (member == null
          || !(member.name().equals(archive.name()) || member.stamp().equals(file.stamp()))) {
        throw new UnfinishedFile("its ZIP file has changed since it was listed");
      }
      return member;
    }
  }
}
