package io.feedberg.poll;

import io.feedberg.config.Feed;
import java.io.Serializable;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;

/** One poller's part of the files of {@link SplitFolders}. They follow on the last split's. */
public final class FileSplit implements Serializable {
  final List<Item> items;

  /** The feed that a file belongs to, and when its folder was listed. */
  record Folder(String name, Feed feed, Instant listed) implements Serializable {
    FeedTask task() {
      return new FeedTask(
          name,
          feed,
          "",
          FeedTask.Origin.CONFIGURED,
          () -> {
            throw new IllegalStateException(name + " has been listed already");
          });
    }
  }

  record Item(Folder folder, FileTask task) implements Serializable {}

  /** What became of one file. */
  public static final class Result implements Serializable {
    final FileResult file;
    final FeedTaskContext.Progress progress;

    Result(FileResult file, FeedTaskContext.Progress progress) {
      this.file = file;
      this.progress = progress;
    }
  }

  private FileSplit(List<Item> items) {
    this.items = List.copyOf(items);
  }

  /** Cuts the items into at most this many runs of about equal length. */
  static List<FileSplit> divide(List<Item> items, int most) {
    long size = items.size();
    int count = (int) Math.min(most, size);
    return IntStream.range(0, count)
        .mapToObj(i -> items.subList((int) (size * i / count), (int) (size * (i + 1) / count)))
        .map(FileSplit::new)
        .toList();
  }
}
