package io.feedberg.poll;

import io.feedberg.config.ApiSettings;
import io.feedberg.config.Checksum;
import io.feedberg.config.Feed;
import io.feedberg.config.FeedException;
import io.feedberg.source.http.Address;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Follows what each answer gives for the next page: an address, or with {@code paginate} a cursor.
 */
final class CursorPaging implements ApiPaging {
  private final Feed feed;
  private final Address start;
  private final Set<String> visited = new HashSet<>();

  CursorPaging(Feed feed, Address start) {
    this.feed = feed;
    this.start = start;
    visited.add(Checksum.of(start.identity()));
  }

  @Override
  public @Nullable Address next(ApiPage page) {
    ApiSettings.Paginate paginate = feed.api().paginate();
    Address next = paginate == null ? byLink(page) : byCursor(page, paginate);
    if (next == null) {
      requireLast(page);
    } else if (!visited.add(Checksum.of(next.identity()))) {
      // Some APIs end on an empty page that gives its own cursor again.
      if (page.entries() == 0 && !page.envelope().saysMore()) {
        return null;
      }
      throw new FeedException(
          "the pages loop: it leads back to one that has been read; check `"
              + (paginate == null ? "next" : "paginate")
              + "`");
    }
    return next;
  }

  private static @Nullable Address byLink(ApiPage page) {
    String given = page.envelope().next();
    String link = given == null || given.isEmpty() ? page.download().nextLink() : given;
    if (link != null && link.matches("[\\w=+-]+")) {
      throw new FeedException(
          "`next` gives a cursor or a page number, and not an address: use `paginate: {cursor: PATH, param: PARAM}`");
    }
    return link == null || link.isBlank() ? null : page.download().follow(link);
  }

  private @Nullable Address byCursor(ApiPage page, ApiSettings.Paginate paginate) {
    String cursor = page.envelope().next();
    return cursor == null || cursor.isEmpty() || page.envelope().saysLast()
        ? null
        : start.with(paginate.param(), cursor);
  }

  /**
   * Once a setting has found its member, only a plain word that there is more counts against it.
   */
  private void requireLast(ApiPage page) {
    boolean isUnproven = page.pages() == 1 && page.envelope().next() == null;
    if (page.envelope().saysMore() || (isUnproven && page.signOfMore() != null)) {
      ApiSettings.Paginate paginate = feed.api().paginate();
      String path = paginate == null ? feed.next() : paginate.cursor();
      throw page.cutShort(
          path != null
              ? "there is nothing at " + path + ", so check `next` or `paginate`"
              : "set `paginate` to {cursor: PATH, param: PARAM}, {page: PARAM} or {offset: PARAM}, or `next` to the path of the next page's address; `paginate: none` loads this page alone");
    }
  }
}
