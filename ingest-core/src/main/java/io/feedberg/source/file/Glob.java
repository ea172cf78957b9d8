package io.feedberg.source.file;

import io.feedberg.config.FeedException;
import io.feedberg.source.FileNames;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.function.Predicate;
import java.util.regex.PatternSyntaxException;

/**
 * A path with wildcards, split where they begin.
 *
 * @param folder the part before them, with its closing slash
 * @param pattern what the paths within that folder must match
 */
public record Glob(String folder, String pattern) {

  static boolean isGlob(String path) {
    return firstWildcard(path) >= 0;
  }

  static Glob parse(String path) {
    int split = path.lastIndexOf('/', firstWildcard(path)) + 1;
    return new Glob(path.substring(0, split), path.substring(split));
  }

  static Glob everythingUnder(String folder) {
    return new Glob(folder.isEmpty() || folder.endsWith("/") ? folder : folder + "/", "**");
  }

  /**
   * Says which of an archive's members to load. A pattern without a slash matches in any folder.
   */
  public static Predicate<String> members(String pattern) {
    return new Glob("", pattern.contains("/") || pattern.equals("**") ? pattern : "**/" + pattern)
        .selection();
  }

  /** How many levels below the folder a match may lie. */
  int depth() {
    return pattern.contains("**") ? Integer.MAX_VALUE : pattern.split("/", -1).length;
  }

  /** Says whether a path within the folder is one to load. */
  Predicate<String> selection() {
    try {
      // In a shell, **/ also matches no folder at all.
      String glob = pattern.replace("**/", "{**/,}");
      PathMatcher matcher = FileSystems.getDefault().getPathMatcher("glob:" + glob);
      return name ->
          FileNames.isDelivery(name) && (pattern.equals("**") || matcher.matches(Path.of(name)));
    } catch (PatternSyntaxException e) {
      throw new FeedException(pattern + " is not a valid glob: " + e.getDescription(), e);
    }
  }

  private static int firstWildcard(String path) {
    for (int i = 0; i < path.length(); i++) {
      if ("*?[{".indexOf(path.charAt(i)) >= 0) {
        return i;
      }
    }
    return -1;
  }
}
