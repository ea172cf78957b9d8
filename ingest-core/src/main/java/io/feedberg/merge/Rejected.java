package io.feedberg.merge;

import io.feedberg.config.ChangeSettings;
import io.feedberg.poll.PollResult;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What one delivery's rejected entries come to. */
final class Rejected {
  long count;
  boolean hasUnreadableKey;
  final Set<String> ids = new HashSet<>();

  /** By feed and delivery, for the feeds whose settings ask about rejects. */
  static Map<String, Map<String, Rejected>> of(Batch batch) {
    Map<String, Map<String, Rejected>> feeds = new HashMap<>();
    for (PollResult result : batch.results()) {
      ChangeSettings changes = result.feed().changes();
      if (changes.isSnapshot() || changes.guard(ChangeSettings.MAX_REJECTED) != null) {
        feeds.put(result.name(), new HashMap<>());
      }
    }
    if (!feeds.isEmpty()) {
      batch
          .rejects()
          .forEachRemaining(
              reject -> {
                Map<String, Rejected> ofFeed = feeds.get(reject.feed());
                if (ofFeed != null) {
                  ofFeed
                      .computeIfAbsent(
                          Objects.requireNonNullElse(reject.delivery(), ""),
                          absent -> new Rejected())
                      .add(reject.entry().id());
                }
              });
    }
    return feeds;
  }

  private void add(@Nullable String id) {
    count++;
    if (id == null) {
      hasUnreadableKey = true;
    } else {
      ids.add(id);
    }
  }
}
