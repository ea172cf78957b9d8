package io.feedberg.state;

import io.feedberg.config.Checksum;
import io.feedberg.source.ListedFile;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Spares a poll from opening a folder's untouched files. It is cached as a {@code
 * name:stamp:content} for each, all hashed, and says nothing of whether a file was applied.
 */
public final class FileHashes {
  record Line(String name, String stamp, String content) {}

  private final Map<String, Line> byName = new ConcurrentHashMap<>();

  FileHashes(List<String> cached) {
    parse(cached).forEach(line -> byName.put(line.name, line));
  }

  static List<Line> parse(List<String> cached) {
    return cached.stream()
        .map(text -> text.split(":", -1))
        .filter(parts -> parts.length == 3)
        .map(parts -> new Line(parts[0], parts[1], parts[2]))
        .toList();
  }

  /** The hash of a file's content, unless it has been written to since that was taken. */
  public @Nullable String of(ListedFile file) {
    Line line = byName.get(Checksum.of(file.name()));
    return line != null && line.stamp.equals(Checksum.of(file.stamp())) ? line.content : null;
  }

  public void put(ListedFile file, String hash) {
    Line line = new Line(Checksum.of(file.name()), Checksum.of(file.stamp()), hash);
    byName.put(line.name, line);
  }

  /** What to cache of the files that are there. */
  public List<String> toList(List<ListedFile> files) {
    return files.stream()
        .flatMap(file -> Stream.ofNullable(byName.get(Checksum.of(file.name()))))
        .map(line -> String.join(":", line.name, line.stamp, line.content))
        .sorted()
        .toList();
  }
}
