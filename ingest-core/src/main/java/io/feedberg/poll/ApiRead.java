package io.feedberg.poll;

import io.feedberg.config.ApiSettings;
import io.feedberg.config.Feed;
import io.feedberg.config.FeedException;
import io.feedberg.config.Limits;
import io.feedberg.parse.Document;
import io.feedberg.source.Download;
import io.feedberg.source.Validators;
import io.feedberg.source.http.Address;
import io.feedberg.source.http.FetchException;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One read of an address. If that has records, all their pages are one delivery. */
final class ApiRead {
  private final PollContext context;
  private final FeedTaskContext feedContext;
  private final Feed feed;
  private final @Nullable IncrementalRead incremental;
  private final Address start;
  private @Nullable ApiPaging paging;
  private @Nullable RateLimit rateLimit;
  private @Nullable ApiPage last;
  private @Nullable Address next;

  ApiRead(PollContext context, FeedTaskContext feedContext, Address source) {
    this.context = context;
    this.feedContext = feedContext;
    this.feed = feedContext.task().feed();
    ApiSettings.Incremental settings = feed.api().incremental();
    this.incremental =
        settings == null ? null : new IncrementalRead(settings, context, feedContext);
    this.start = incremental == null ? source : incremental.start(source);
  }

  /**
   * The first page, unless it is unchanged. A feed of posts is not waited for, but polled later.
   */
  Optional<Download> fetchIfChanged(Validators known) {
    Supplier<Optional<Download>> request =
        () -> context.sources().web().fetchIfChanged(feed, start, known);
    boolean isApi = feed.items() != null || !feed.api().equals(ApiSettings.DEFAULT);
    return isApi ? patiently(request) : request.get();
  }

  private <T> T patiently(Supplier<T> request) {
    if (rateLimit == null) {
      rateLimit = new RateLimit(context);
    }
    return rateLimit.send(request);
  }

  private ApiPaging paging() {
    if (paging == null) {
      paging = ApiPaging.of(feed, start);
    }
    return paging;
  }

  /**
   * Takes a page whose records have been scanned, and says whether to load them.
   *
   * @throws FeedException if there is more, and no way to it
   */
  boolean admit(Download download, Document.Records records, long entries) {
    if (paging().repeats(records) && last != null) {
      next = paging().afterRepeat(last);
      return false;
    }
    last =
        new ApiPage(
            download,
            records.envelope(),
            entries,
            pages() + 1,
            entries + (last == null ? 0 : last.records()));
    next = paging().next(last);
    if (incremental != null) {
      records.scan(
          entry -> {
            incremental.observe(entry);
            return true;
          });
    }
    return true;
  }

  private int pages() {
    return last == null ? 0 : last.pages();
  }

  /** Whether the first page is all, so that there is nothing to load while it stays the same. */
  boolean isOneDocument() {
    return pages() == 1
        && next == null
        && incremental == null
        && shortfall() == null
        && (feed.api().paginate() == null || ignoresMore());
  }

  private boolean ignoresMore() {
    return ApiSettings.Paginate.NONE.equals(feed.api().paginate());
  }

  private @Nullable String shortfall() {
    return last != null && last.isShort() && !last.envelope().saysLast() && !ignoresMore()
        ? last.shortfall()
        : null;
  }

  /** Loads the pages after the first. Only a read that gets to its end is logged as ended. */
  void readToEnd(DocumentLoader loader) {
    for (Address address = next; address != null; address = next) {
      String name = "page " + (pages() + 1);
      try {
        load(address, loader, name);
      } catch (FeedException e) {
        feedContext.fail(name, e);
        return;
      }
    }
    String shortfall = shortfall();
    if (shortfall != null) {
      feedContext.note(
          "the read is incomplete, so it deletes no rows and moves no watermark: " + shortfall);
    } else {
      feedContext.log(
          incremental == null
              ? feedContext.policy().endOfRead(loader.arrival())
              : incremental.end(loader.arrival()));
    }
  }

  private void load(Address address, DocumentLoader loader, String name) {
    if (pages() == Limits.PAGES) {
      throw Pager.tooManyPages();
    }
    next = null;
    Instant fetched = context.clock().instant();
    try (Download download = patiently(() -> context.sources().web().fetch(feed, address))) {
      if (!(loader.load(download, feed.withoutMinimum(), name, fetched) instanceof Page page)
          || page.holdsPosts()) {
        throw new FeedException("it has no records, but a web page, a feed or a list");
      }
    } catch (FetchException e) {
      if (last == null || !paging().isPastEnd(e, last)) {
        throw e;
      }
    }
  }
}
