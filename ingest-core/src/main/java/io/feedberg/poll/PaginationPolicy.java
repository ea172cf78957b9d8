package io.feedberg.poll;

import io.feedberg.config.FeedException;
import io.feedberg.config.Window;
import io.feedberg.state.FeedState.Seen;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/** Decides how far past its first page a feed of posts is read. */
final class PaginationPolicy {
  /** A feed that has replaced all of its entries is not walked to its beginning on every poll. */
  private static final int PAGES_TO_CLOSE_A_GAP = 50;

  private final FeedTaskContext feedContext;
  private final Window window;
  private final Page first;
  private final Pager pager;

  /** Whether an unchanged first page will mean that there is nothing to load. */
  enum Coverage {
    BY_FIRST_PAGE,
    NOT_BY_FIRST_PAGE
  }

  PaginationPolicy(
      PollContext context, FeedTaskContext feedContext, DocumentLoader loader, Page first) {
    this.feedContext = feedContext;
    this.window = context.settings().window();
    this.first = first;
    this.pager = new Pager(context, loader, feedContext.task().feed(), first);
  }

  Coverage walk() {
    try {

      if (window.isAll()) {
        closeGap();
      } else {
        backfill();
      }
      return Coverage.BY_FIRST_PAGE;
    } catch (FeedException e) {
      feedContext.fail(pager.upcoming(), e);
      return Coverage.NOT_BY_FIRST_PAGE;
    }
  }

  private void backfill() {
    Instant oldest = null;
    Page previous = null;
    for (Page page = first; page != null; page = pager.next()) {
      if (isPastWindow(page, previous)) {
        return;
      }
      oldest = page.conformed().oldest() == null ? oldest : page.conformed().oldest();
      previous = page;
    }
    if (oldest != null && window.since() != null && oldest.isAfter(window.since())) {
      feedContext.note(
          "its history ends on "
              + LocalDate.ofInstant(oldest, ZoneOffset.UTC)
              + ", before reaching --since");
    }
  }

  /**
   * One old post proves nothing, since it may be pinned. The whole page must be too old, but for
   * posts that the page before it had too, which are pinned in their turn. Nor does the first page,
   * since some archives start with their oldest.
   */
  private boolean isPastWindow(Page page, @Nullable Page previous) {
    Instant since = window.since();
    Instant newest = page.conformed().newest();
    if (since == null || newest == null || previous == null) {
      return false;
    }
    Instant before = previous.conformed().newest();
    boolean runsForward = before != null && newest.isAfter(before);
    boolean onlyPinnedKept =
        page.conformed().filtered() > 0
            && window.keeps(newest)
            && page.shown().addsNothingTo(previous.shown());
    return (newest.isBefore(since) && !runsForward) || onlyPinnedKept;
  }

  private void closeGap() {
    Seen recalled = feedContext.policy().cached();
    if (recalled.recent().isEmpty() || first.shown().isEmpty()) {
      return;
    }
    try {
      if (!reaches(recalled)) {
        noteGap("");
      }
    } catch (FeedException e) {
      // No content is on record when the last poll broke off here too. Failing on would only back
      // the feed off, and delay its news.
      if (!recalled.contents().isEmpty()) {
        throw e;
      }
      noteGap(" (" + pager.upcoming() + ": " + e.getMessage() + ")");
    }
  }

  private boolean reaches(Seen recalled) {
    Page page = first;
    while (page != null && !page.shown().overlaps(recalled.recent())) {
      page = pager.pages() < PAGES_TO_CLOSE_A_GAP ? pager.next() : null;
    }
    return page != null;
  }

  private void noteGap(String cause) {
    feedContext.note(
        "possible gap: it shows none of the entries of the last poll, so some in between may have"
            + " been missed"
            + cause);
  }
}
