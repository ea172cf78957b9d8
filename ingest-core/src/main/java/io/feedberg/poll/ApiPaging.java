package io.feedberg.poll;

import io.feedberg.config.ApiSettings;
import io.feedberg.config.Feed;
import io.feedberg.parse.Document;
import io.feedberg.source.http.Address;
import io.feedberg.source.http.FetchException;
import org.jspecify.annotations.Nullable;

/** One way in which an API leads from a page to the next. It remembers the pages so far. */
interface ApiPaging {
  /**
   * The page after this one, or null if it is the last.
   *
   * @throws FeedException if there is more, and no way to it
   */
  @Nullable Address next(ApiPage page);

  /** Whether these are the records of an earlier page. They are then not loaded. */
  default boolean repeats(Document.Records records) {
    return false;
  }

  /** The page after one that {@link #repeats}, or null if the last one that did not was the end. */
  default @Nullable Address afterRepeat(ApiPage last) {
    return null;
  }

  /** Whether the failure only says that the page before was the last. */
  default boolean isPastEnd(FetchException failure, ApiPage last) {
    return false;
  }

  static ApiPaging of(Feed feed, Address start) {
    ApiSettings.Paginate paginate = feed.api().paginate();
    if (paginate == null) {
      return new CursorPaging(feed, start);
    }
    return switch (paginate.style()) {
      case CURSOR -> new CursorPaging(feed, start);
      case PAGE, OFFSET -> new NumberPaging(paginate, start);
      case NONE -> page -> null;
    };
  }
}
