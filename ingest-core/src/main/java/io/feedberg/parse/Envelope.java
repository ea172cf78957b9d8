package io.feedberg.parse;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What an API's answer says about further pages, beside its records.
 *
 * @param next what the feed's {@code next} or cursor path points at: empty for a null, and null if
 *     the answer has no such member
 * @param pointer the path of another member that seems to lead to a next page
 * @param hasMore what a member such as {@code has_more} says
 * @param records how many records it says that there are in all; 0 if it does not say
 * @param pages the same for pages
 */
public record Envelope(
    @Nullable String next,
    @Nullable String pointer,
    @Nullable Boolean hasMore,
    long records,
    long pages) {
  public static final Envelope NONE = new Envelope(null, null, null, 0, 0);

  public boolean saysMore() {
    return Objects.equals(hasMore, true);
  }

  public boolean saysLast() {
    return Objects.equals(hasMore, false);
  }
}
