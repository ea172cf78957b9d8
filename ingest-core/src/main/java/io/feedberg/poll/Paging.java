package io.feedberg.poll;

import io.feedberg.source.http.Address;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The ways in which a feed leads to its older pages. */
enum Paging {
  /** RFC 5005, or JSON Feed's {@code next_url}. */
  LINKS,
  WORDPRESS,
  BLOGGER;

  static Paging of(Page first) {
    if (first.links().next() != null) {
      return LINKS;
    }
    String generator = String.valueOf(first.links().generator()).toLowerCase(Locale.ROOT);
    if (generator.contains("wordpress")) {
      return WORDPRESS;
    } else if (generator.contains("blogger") || first.links().startIndex() != null) {
      return BLOGGER;
    }
    return isWordPress(first.download().address()) ? WORDPRESS : LINKS;
  }

  /** Plug-ins remove the generator or name themselves, but the address stays. */
  private static boolean isWordPress(@Nullable Address address) {
    return address != null
        && (address.path().matches(".*/feed/([\\w-]+/){0,2}")
            || (address.path().endsWith("/") && address.parameter("feed") != null));
  }

  /** The page after {@code last}, when so many pages and entries have been read from the first. */
  @Nullable Address next(Page first, Page last, int pages, long entries) {
    Address start = first.download().address();
    // A saved file is read on its own, and never sends the run to the network.
    if (start == null || (this != LINKS && last.conformed().entries() == 0)) {
      return null;
    }
    String link = last.links().next();

    return switch (this) {
      case LINKS -> link == null || link.isBlank() ? null : last.download().follow(link);
      case WORDPRESS -> first.download().follow(advanced(start, "paged", pages));
      case BLOGGER -> first.download().follow(advanced(start, "start-index", entries));
    };
  }

  private static String advanced(Address start, String parameter, long by) {
    return start.linkWith(
        parameter, Long.toString(Objects.requireNonNullElse(start.number(parameter), 1L) + by));
  }
}
