package io.feedberg.source;

import java.nio.file.Path;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A file that has been found but not yet read. */
public interface SourceFile {
  /** Its path within the folder that it was found in, or else its file name. */
  String name();

  /** A source that leads to this file alone. */
  String source();

  /** Where it lies, if it can be read in place. */
  default @Nullable Path localPath() {
    return null;
  }

  Instant modified();

  /** Changes when the content does, as far as can be told without reading it. */
  String stamp();

  /** Whether it is text with no line break at its end, as a table is while it is being written. */
  default boolean endsMidLine() {
    return false;
  }

  /** Whether it has been written to since it was found. */
  default boolean hasChanged() {
    return false;
  }

  /** What proves it unchanged, where its store vouches for its content. */
  default Validators validators() {
    return Validators.NONE;
  }

  /**
   * Reads it whole.
   *
   * @throws io.feedberg.config.FeedException if that fails
   */
  Download read();
}
