package io.feedberg.merge;

import io.feedberg.config.ChangeSettings;
import io.feedberg.config.Threshold;
import io.feedberg.table.FeedRows;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.Table;

/**
 * Holds one feed's deliveries to its {@code max_deleted}, {@code max_changed} and {@code
 * max_rejected}.
 */
final class Guards {
  private final String feed;
  private final ChangeSettings settings;
  private final Collection<List<SourceDocument>> deliveries;
  private final Map<String, Rejected> rejected;
  private final long storedRows;

  /**
   * A delivery that goes too far.
   *
   * @param deliveries the files that it is made of; none for a feed of posts
   */
  record Breach(Set<String> deliveries, String reason) {}

  /**
   * Counts the feed's rows, so it must come before any is written.
   *
   * @param deliveries each one's documents, in rank order
   */
  Guards(
      String feed,
      ChangeSettings settings,
      Collection<List<SourceDocument>> deliveries,
      Map<String, Rejected> rejected,
      Table table) {
    this.feed = feed;
    this.settings = settings;
    this.deliveries = deliveries;
    this.rejected = rejected;
    boolean needsRows =
        settings.guard(ChangeSettings.MAX_DELETED) != null
            || settings.guard(ChangeSettings.MAX_CHANGED) != null;
    storedRows = needsRows ? FeedRows.count(table, feed) : 0;
  }

  /** Only the first counts, since the later ones would do something else without it. */
  Optional<Breach> firstBreach(Tally tally) {
    long rows = storedRows;
    for (List<SourceDocument> documents : deliveries) {
      Set<String> names =
          documents.stream()
              .map(document -> Objects.requireNonNullElse(document.delivery(), ""))
              .collect(Collectors.toSet());
      Counts counts = Counts.sum(names.stream().map(name -> tally.changes(feed, name)).toList());
      long bad =
          names.stream().mapToLong(name -> rejected.getOrDefault(name, new Rejected()).count).sum();
      long entries = bad + documents.stream().mapToLong(SourceDocument::entries).sum();
      String reason =
          Stream.of(
                  check(
                      ChangeSettings.MAX_REJECTED,
                      "has %d rejected entries among %d",
                      bad,
                      entries),
                  check(
                      ChangeSettings.MAX_DELETED,
                      "would delete %d of %d rows",
                      counts.deleted(),
                      rows),
                  check(
                      ChangeSettings.MAX_CHANGED,
                      "would change %d of %d rows",
                      counts.updated() + counts.deleted(),
                      rows))
              .flatMap(Optional::stream)
              .findFirst()
              .orElse(null);
      if (reason != null) {
        names.remove("");
        String first =
            Objects.requireNonNullElse(documents.get(0).delivery(), documents.get(0).name());
        return Optional.of(
            new Breach(
                names, first + (names.size() > 1 ? " with its other files " : " ") + reason));
      }
      rows += counts.inserted() - counts.deleted();
    }
    return Optional.empty();
  }

  private Optional<String> check(String guard, String what, long count, long all) {
    Threshold most = settings.guard(guard);
    return most == null || most.allows(count, all)
        ? Optional.empty()
        : Optional.of(
            what.formatted(count, all)
                + ", more than `"
                + guard
                + ": "
                + most
                + "`, so none of it was loaded; --force lets it through");
  }
}
