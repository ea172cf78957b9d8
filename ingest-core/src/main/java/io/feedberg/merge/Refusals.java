package io.feedberg.merge;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the attempts at one merge have had to leave out: whole feeds, or some of their deliveries.
 */
final class Refusals {
  /** Abandons an attempt, for another one without what it has refused. */
  static final class Added extends RuntimeException {}

  private final Set<String> feeds = new HashSet<>();
  private final Map<String, Set<String>> deliveries = new HashMap<>();
  private final Map<String, MergeResult.Refusal> reasons = new HashMap<>();

  boolean has(String feed) {
    return feeds.contains(feed);
  }

  boolean has(String feed, @Nullable String delivery) {
    return deliveries.containsKey(feed) && deliveries.get(feed).contains(delivery);
  }

  /** By feed. */
  Map<String, MergeResult.Refusal> reasons() {
    return Map.copyOf(reasons);
  }

  /** Takes reasons by feed, and throws {@link Added} if there is one. */
  void addFeeds(Map<String, String> refused, MergeResult.Cause cause) {
    refused.forEach(
        (feed, reason) -> {
          feeds.add(feed);
          reasons.put(feed, new MergeResult.Refusal(reason, cause));
        });
    if (!refused.isEmpty()) {
      throw new Added();
    }
  }

  /** The same for guards, which leave a feed's other deliveries to load. */
  void addBreaches(Map<String, Guards> guards, Tally tally) {
    boolean found = false;
    for (Map.Entry<String, Guards> feed : guards.entrySet()) {
      Guards.Breach breach = feed.getValue().firstBreach(tally).orElse(null);
      if (breach != null) {
        found = true;
        reasons.putIfAbsent(
            feed.getKey(), new MergeResult.Refusal(breach.reason(), MergeResult.Cause.GUARD));
        if (breach.deliveries().isEmpty()) {
          feeds.add(feed.getKey());
        }
        deliveries
            .computeIfAbsent(feed.getKey(), absent -> new HashSet<>())
            .addAll(breach.deliveries());
      }
    }
    if (found) {
      throw new Added();
    }
  }
}
