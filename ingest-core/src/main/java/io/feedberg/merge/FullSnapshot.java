package io.feedberg.merge;

import java.io.Serializable;
import java.util.List;
import java.util.Set;

/**
 * Deliveries that together show all of a feed's rows, so that any other row is gone.
 *
 * @param last its document of the highest rank, which deletions are credited to
 * @param rejectedIds a rejected row is not a missing one
 */
record FullSnapshot(Set<String> deliveries, SourceDocument last, Set<String> rejectedIds)
    implements Serializable {
  boolean lacks(String id, List<Version> versions) {
    for (Version version : versions) {
      if (deliveries.contains(version.document().delivery())) {
        return false;
      }
    }
    return !rejectedIds.contains(id);
  }
}
