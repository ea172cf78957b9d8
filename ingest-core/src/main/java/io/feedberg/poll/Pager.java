package io.feedberg.poll;

import io.feedberg.config.Feed;
import io.feedberg.config.FeedException;
import io.feedberg.config.Limits;
import io.feedberg.conform.Conformed;
import io.feedberg.source.Download;
import io.feedberg.source.http.Address;
import io.feedberg.source.http.FetchException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Loads the pages of posts that follow a feed's first, one by one, until they end or repeat. */
final class Pager {
  private final PollContext context;
  private final DocumentLoader loader;
  private final Feed feed;
  private final Page first;
  private final Paging paging;

  /** The address, the content's hash and the entries' fingerprint of each page so far. */
  private final Set<Object> visited = new HashSet<>();

  private Page last;
  private int pages = 1;
  private long entries;

  Pager(PollContext context, DocumentLoader loader, Feed feed, Page first) {
    this.context = context;
    this.loader = loader;
    this.feed = feed.withoutMinimum();
    this.first = first;
    this.paging = Paging.of(first);
    this.last = first;
    this.entries = first.conformed().entries();
    Address start = first.download().address();
    if (start != null) {
      visited.add(start.identity());
    }
    visited.add(first.download().hash());
    visited.add(fingerprint(first));
  }

  /** How many pages have been loaded, the first included. */
  int pages() {
    return pages;
  }

  /** Names the page that {@link #next} reads, or has just failed to. */
  String upcoming() {
    return "page " + (pages + 1);
  }

  /** Null at the end. */
  @Nullable Page next() {
    Address address = paging.next(first, last, pages, entries);
    if (address == null || !visited.add(address.identity())) {
      return null;
    }
    if (pages == Limits.PAGES) {
      throw tooManyPages();
    }
    Page page = load(address);
    if (page == null || !visited.add(fingerprint(page))) {
      return null;
    }
    last = page;
    pages++;
    entries += page.conformed().entries();
    return page;
  }

  private @Nullable Page load(Address address) {
    // A post that an archive page repeats is a stale copy, which must rank below the earlier
    // page's.
    Instant fetched = first.fetched().minus(pages, ChronoUnit.MICROS);
    try (Download download = context.sources().web().fetch(feed, address)) {
      if (!visited.add(download.hash())) {
        return null;
      }
      if (loader.load(download, feed, upcoming(), fetched) instanceof Page page) {
        return page;
      }
      if (paging == Paging.LINKS) {
        throw new FeedException("it is a web page or a list, with no entries");
      }
      // Past its last page, a blog may send its home page.
      return null;
    } catch (FetchException e) {
      // Archives often end in a link to nothing.
      if (e.kind() == FetchException.Kind.MISSING) {
        return null;
      }
      throw e;
    }
  }

  /** A server that ignores the page number repeats its posts, though maybe not byte for byte. */
  private static Object fingerprint(Page page) {
    Conformed conformed = page.conformed();
    boolean telling =
        !page.shown().isEmpty() || !Objects.equals(conformed.oldest(), conformed.newest());
    return page.holdsPosts() && telling
        ? Arrays.asList(
            conformed.entries(), conformed.oldest(), conformed.newest(), page.shown().fingerprint())
        : new Object();
  }

  static FeedException tooManyPages() {
    return new FeedException("more than " + Limits.PAGES + " pages, the limit for one feed");
  }
}
