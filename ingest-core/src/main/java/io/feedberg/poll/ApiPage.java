package io.feedberg.poll;

import io.feedberg.config.FeedException;
import io.feedberg.parse.Envelope;
import io.feedberg.source.Download;
import org.jspecify.annotations.Nullable;

/**
 * One page of records from an address. Its bytes may be gone by now.
 *
 * @param pages how many there have been, with this one
 * @param records how many records they held
 */
record ApiPage(Download download, Envelope envelope, long entries, int pages, long records) {
  /** Whether its totals are above what has come. */
  boolean isShort() {
    return envelope.records() > records || envelope.pages() > pages;
  }

  /** What shows that more pages follow, for a message; null if nothing does. */
  @Nullable String signOfMore() {
    if (envelope.saysLast()) {
      return null;
    } else if (envelope.pointer() != null) {
      return "it has " + envelope.pointer();
    } else if (envelope.saysMore()) {
      return "it says so";
    } else if (download.nextLink() != null) {
      return "it has a Link header";
    }
    return isShort() ? shortfall() : null;
  }

  String shortfall() {
    return envelope.records() > records
        ? "it counts " + envelope.records() + " records, and " + records + " came"
        : "it counts " + envelope.pages() + " pages, and " + pages + " came";
  }

  FeedException cutShort(String advice) {
    return new FeedException("the answer points to more pages (" + signOfMore() + "): " + advice);
  }
}
