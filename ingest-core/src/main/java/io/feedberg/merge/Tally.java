package io.feedberg.merge;

import io.feedberg.drift.Drift;
import java.io.Serializable;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** What a merge has found, added up for each feed and for each of its deliveries. */
public final class Tally implements Serializable {
  private final Map<String, Counts> byFeed = new HashMap<>();
  private final Map<String, Map<String, Counts>> changesByDelivery = new HashMap<>();
  private final Map<String, String> refusals = new HashMap<>();
  private final Map<FeedColumn, Long> unconverted = new HashMap<>();

  private record FeedColumn(String feed, String column) implements Serializable {}

  /** For entries that change nothing. */
  public void add(String feed, Counts counts) {
    byFeed.merge(feed, counts, Counts::plus);
  }

  public void addChange(SourceDocument document, Counts counts) {
    add(document.feed(), counts);
    changesByDelivery
        .computeIfAbsent(document.feed(), feed -> new HashMap<>())
        .merge(Objects.requireNonNullElse(document.delivery(), ""), counts, Counts::plus);
  }

  public void add(String feed, RowMerger.Outcome outcome) {
    add(feed, outcome.others());
    outcome
        .unconverted()
        .forEach(column -> unconverted.merge(new FeedColumn(feed, column), 1L, Long::sum));
    outcome.effects().forEach(effect -> addChange(effect.document(), effect.counts()));
  }

  public Tally add(Tally other) {
    other.byFeed.forEach(this::add);
    other.changesByDelivery.forEach(
        (feed, ofFeed) ->
            ofFeed.forEach(
                (delivery, counts) ->
                    changesByDelivery
                        .computeIfAbsent(feed, absent -> new HashMap<>())
                        .merge(delivery, counts, Counts::plus)));
    refusals.putAll(other.refusals);
    other.unconverted.forEach((column, count) -> unconverted.merge(column, count, Long::sum));
    return this;
  }

  void refuse(String feed, String reason) {
    refusals.put(feed, reason);
  }

  Map<String, Counts> byFeed() {
    return byFeed;
  }

  /** A feed of posts has its changes under the empty name. */
  Counts changes(String feed, String delivery) {
    return changesByDelivery.getOrDefault(feed, Map.of()).getOrDefault(delivery, Counts.NONE);
  }

  /** The feeds that cannot be merged, and why. */
  Map<String, String> refusals() {
    return refusals;
  }

  public Counts total() {
    return Counts.sum(byFeed.values());
  }

  /** The values that did not fit a retyped column. */
  List<Drift> drift() {
    return unconverted.entrySet().stream()
        .map(
            found ->
                new Drift(
                    found.getKey().feed,
                    found.getKey().column,
                    Drift.Kind.RESHAPED,
                    "null in %d of the rows, whose values do not fit its type; _extra has their text"
                        .formatted(found.getValue())))
        .sorted(Comparator.comparing(Drift::feed).thenComparing(Drift::field))
        .toList();
  }
}
