package io.feedberg.poll;

import io.feedberg.config.FeedException;
import io.feedberg.source.http.Address;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The ways in which a feed leads to its older pages. */
enum Paging {
  /** RFC 5005, JSON Feed's {@code next_url}, or a JSON API's {@code next} or {@code Link}. */
  LINKS,
  WORDPRESS,
  BLOGGER;

  static Paging of(Page first) {
    if (first.links().next() != null) {
      return LINKS;
    }
    String generator = String.valueOf(first.links().generator()).toLowerCase(Locale.ROOT);
    if (generator.contains("wordpress") || hidesWordPress(first)) {
      return WORDPRESS;
    }
    return generator.contains("blogger") || first.links().startIndex() != null ? BLOGGER : LINKS;
  }

  /** Security plug-ins remove the generator, but the address stays. */
  private static boolean hidesWordPress(Page first) {
    Address address = first.download().address();
    return first.holdsPosts()
        && first.links().generator() == null
        && address != null
        && address.path().endsWith("/feed/");
  }

  /** The page after {@code last}, when so many pages and entries have been read from the first. */
  @Nullable Address next(Page first, Page last, int pages, long entries) {
    Address start = first.download().address();
    // A saved file is read on its own, and never sends the run to the network.
    if (start == null || (this != LINKS && last.conformed().entries() == 0)) {
      return null;
    }
    String link = last.links().next();
    if (link != null && !last.holdsPosts() && link.matches("[\\w=+-]+")) {
      throw new FeedException(
          "`next` gives a cursor or a page number, but only a page's address can be followed");
    }
    return switch (this) {
      case LINKS -> link == null || link.isBlank() ? null : last.download().follow(link);
      case WORDPRESS -> first.download().follow(advanced(start, "paged", pages));
      case BLOGGER -> first.download().follow(advanced(start, "start-index", entries));
    };
  }

  private static String advanced(Address start, String parameter, long by) {
    String given = Objects.requireNonNullElse(start.parameter(parameter), "");
    return start.linkWith(parameter, (given.matches("\\d{1,9}") ? Long.parseLong(given) : 1) + by);
  }
}
