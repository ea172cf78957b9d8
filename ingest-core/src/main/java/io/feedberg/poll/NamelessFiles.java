package io.feedberg.poll;

import io.feedberg.config.ConfigException;
import io.feedberg.config.Feed;
import io.feedberg.config.FeedException;
import io.feedberg.config.FeedNames;
import io.feedberg.config.Secrets;
import io.feedberg.parse.Document;
import io.feedberg.parse.Documents;
import io.feedberg.source.Download;
import io.feedberg.source.FileNames;
import io.feedberg.source.Location;
import io.feedberg.source.SourceFile;
import io.feedberg.source.http.Address;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Names files by their self links. Where there is none, or the name is taken, the file's name
 * serves, and then its whole path. Files choose in order of path, however they were given.
 */
final class NamelessFiles {
  private static final Logger LOG = LoggerFactory.getLogger(NamelessFiles.class);

  private final PollContext context;
  private final Set<String> taken;
  private final Map<String, Candidate> bySource = new TreeMap<>();
  private final Map<String, String> selfNames = new ConcurrentHashMap<>();

  private record Candidate(Feed feed, String fileName, Supplier<Location> location) {}

  NamelessFiles(PollContext context, List<String> takenNames) {
    this.context = context;
    this.taken = new HashSet<>(takenNames);
  }

  List<FeedTask> tasks(List<Feed> feeds) {
    feeds.forEach(this::expand);
    context.executor().await();
    List<FeedTask> tasks = new ArrayList<>();
    bySource.forEach((source, candidate) -> tasks.add(task(source, candidate)));
    return tasks;
  }

  private void expand(Feed feed) {
    try {
      files(context.sources().locate(feed)).forEach(file -> add(feed, file));
    } catch (FeedException e) {
      Supplier<Location> failure =
          () -> {
            throw e;
          };
      bySource.put(feed.source(), new Candidate(feed, FileNames.lastPart(feed.source()), failure));
    }
  }

  private static List<SourceFile> files(Location location) {
    if (location instanceof Location.OneFile one) {
      return List.of(one.file());
    }
    List<SourceFile> files =
        ((Location.Folder) location)
            .files().stream().filter(file -> FileNames.mayBeFeed(file.name())).toList();
    if (files.isEmpty()) {
      throw new FeedException("there are no feed files in it");
    }
    return files;
  }

  private void add(Feed feed, SourceFile file) {
    Candidate candidate =
        new Candidate(feed, FileNames.lastPart(file.name()), () -> new Location.OneFile(file));
    if (bySource.putIfAbsent(file.source(), candidate) == null) {
      context.executor().submit("", () -> learnName(feed, file));
    }
  }

  private void learnName(Feed feed, SourceFile file) {
    try (Download download = file.read()) {
      String self = context.parseLimiter().use(() -> selfLink(feed, download));
      if (self != null && Address.isHttp(self)) {
        selfNames.put(file.source(), FeedNames.ofUrl(self));
      }
    } catch (RuntimeException | StackOverflowError | OutOfMemoryError e) {
      // It will fail again when it is read under its file name, and be reported then.
      LOG.debug("Cannot read the self link of {}", file.name());
    }
  }

  private static @Nullable String selfLink(Feed feed, Download download) {
    if (Documents.parse(download.payload(Secrets.NONE), feed) instanceof Document.Posts posts) {
      posts.scan(entry -> true);
      return posts.links().self();
    }
    return null;
  }

  private FeedTask task(String source, Candidate candidate) {
    String name = claim(selfNames.getOrDefault(source, ""), candidate.fileName(), source);
    Feed feed = candidate.feed().toBuilder().name(name).source(source).build();
    return new FeedTask(name, feed, "", FeedTask.Origin.NAMELESS_FILE, candidate.location());
  }

  private String claim(String selfName, String fileName, String source) {
    for (String name : List.of(selfName, fileName, Secrets.NONE.redact(source))) {
      if (!name.isEmpty() && taken.add(name)) {
        return name;
      }
    }
    throw new ConfigException("the name " + fileName + " is taken: give that file a `name`");
  }
}
