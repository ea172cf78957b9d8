package io.feedberg.poll;

import io.feedberg.config.Checksum;
import io.feedberg.source.SourceFile;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The files of a folder that are in the table, stored as {@code name:stamp:content}, all hashed.
 */
final class LoadedFiles {
  /** Files that have been moved away are remembered too, in case they are delivered again. */
  private static final int MOST_DEPARTED = 1_000;

  private final Map<String, Loaded> byName = new LinkedHashMap<>();
  private final Set<String> earlierContents = new HashSet<>();

  private record Loaded(String stamp, String content) {}

  LoadedFiles(List<String> stored) {
    for (String entry : stored) {
      String[] parts = entry.split(":", -1);
      if (parts.length == 3) {
        byName.put(parts[0], new Loaded(parts[1], parts[2]));
        earlierContents.add(parts[2]);
      }
    }
  }

  /** The hash of a file's content, if it has been loaded and not written to since. */
  synchronized @Nullable String hashIfUntouched(SourceFile file) {
    Loaded loaded = byName.get(key(file));
    return loaded != null && loaded.stamp().equals(Checksum.of(file.stamp()))
        ? loaded.content()
        : null;
  }

  /** Whether an earlier run loaded this content, under any name. */
  boolean hadContent(String hash) {
    return earlierContents.contains(hash);
  }

  /**
   * Records a file, and in the same step forgets the later ones that it may have overwritten. They
   * are then applied again even if this run is cut short.
   */
  synchronized void add(SourceFile file, String hash, List<SourceFile> overwritten) {
    overwritten.forEach(later -> byName.remove(key(later)));
    byName.put(key(file), new Loaded(Checksum.of(file.stamp()), hash));
  }

  synchronized List<String> toList(List<SourceFile> present) {
    Set<String> departed = new HashSet<>(byName.keySet());
    present.forEach(file -> departed.remove(key(file)));
    int surplus = departed.size() - MOST_DEPARTED;
    List<String> stored = new ArrayList<>();
    for (Map.Entry<String, Loaded> entry : byName.entrySet()) {
      if (surplus > 0 && departed.contains(entry.getKey())) {
        surplus--;
      } else {
        Loaded loaded = entry.getValue();
        stored.add(String.join(":", entry.getKey(), loaded.stamp(), loaded.content()));
      }
    }
    return List.copyOf(stored);
  }

  private static String key(SourceFile file) {
    return Checksum.of(file.name());
  }
}
