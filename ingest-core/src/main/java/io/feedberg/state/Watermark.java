package io.feedberg.state;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * How far the incremental reads of an API have come.
 *
 * @param value the greatest value of the feed's field, as the API wrote it
 * @param settings a digest of the feed's settings. Under others, the API is read from the start.
 */
public record Watermark(String value, String settings) implements Serializable {
  /**
   * What one read has covered.
   *
   * @param from null for a read from the start
   */
  public record Move(@Nullable Watermark from, Watermark to) implements Serializable {
    /** After a rollback during the read, what lies before {@code from} may be missing. */
    boolean continues(@Nullable Watermark logged) {
      return from == null || from.equals(logged);
    }
  }
}
