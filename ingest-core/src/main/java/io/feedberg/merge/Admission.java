package io.feedberg.merge;

import io.feedberg.config.Feed;
import io.feedberg.conform.DocumentSchema;
import io.feedberg.poll.PollResult;
import io.feedberg.state.DeliveryLog;
import io.feedberg.state.FeedLog;
import io.feedberg.state.KeySetting;
import io.feedberg.state.Ranking;
import io.feedberg.table.Columns;
import io.feedberg.table.FeedRows;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;

/**
 * Takes a batch's feeds into the delivery log of one version of the table, and gives each its
 * rules.
 */
final class Admission {
  private final Table table;
  private final MergeOptions options;
  private final Supplier<DeliveryLog> stored;
  private final Map<String, Ranking> rankings = new HashMap<>();
  private final Map<String, Feed> settings = new HashMap<>();
  private final Map<String, List<SourceDocument>> documents = new TreeMap<>();
  private final Map<String, Counts> known = new HashMap<>();
  private final Map<String, String> refusals = new HashMap<>();
  private final Set<String> withUnknownKey = new HashSet<>();
  private @Nullable DeliveryLog log;
  private boolean changedLog;

  /** Leaves out the feeds that are already refused. The log is read only if a feed needs it. */
  Admission(
      Batch batch,
      Set<String> refused,
      Table table,
      Supplier<DeliveryLog> stored,
      MergeOptions options) {
    this.table = table;
    this.options = options;
    this.stored = stored;
    Map<String, List<SourceDocument>> read =
        batch.documents().stream()
            .filter(document -> !refused.contains(document.feed()))
            .collect(Collectors.groupingBy(SourceDocument::feed));
    for (PollResult result : batch.results()) {
      if (!result.arrivals().isEmpty() && !refused.contains(result.name())) {
        rank(result);
      }
    }
    read.forEach(
        (feed, ofFeed) -> {
          if (!rankings.containsKey(feed)
              && ofFeed.get(0).schema().kind() == DocumentSchema.Kind.KEYED_POSTS) {
            checkKeyOfPosts(feed, ofFeed.get(0).key());
          }
          ofFeed.forEach(this::admit);
        });
  }

  private void rank(PollResult result) {
    FeedLog ofFeed = open(result.name(), KeySetting.of(result.feed()));
    Ranking ranking =
        new Ranking(
            ofFeed,
            result.feed(),
            result.arrivals(),
            options.reading(),
            options.runId(),
            options.clock().instant());
    rankings.put(result.name(), ranking);
    settings.put(result.name(), result.feed());
    changedLog |= ranking.changedLog();
  }

  /** Posts are in the log only with a key, so rows without an entry there have the default ids. */
  private void checkKeyOfPosts(String feed, KeySetting key) {
    FeedLog logged = log().feeds().get(feed);
    if (logged == null && !options.force() && FeedRows.exist(table, feed)) {
      refusals.put(feed, changedKey("not set", key));
    } else if (logged == null || !key.names().equals(logged.key())) {
      open(feed, key);
      changedLog = true;
    }
  }

  /** The feed's log, to be changed. One that describes no row any more may start afresh. */
  private FeedLog open(String feed, KeySetting key) {
    FeedLog ofFeed = log().edit(feed, table.io(), options.clock().instant());
    List<String> logged = ofFeed.key();
    boolean changedKey = logged != null && !key.isSameAs(logged);
    if ((changedKey || options.reading().reload()) && !FeedRows.exist(table, feed)) {
      ofFeed.forgetRows();
    } else if (changedKey && !options.force()) {
      refusals.put(feed, changedKey(String.valueOf(logged), key));
    } else if (logged == null && !options.force()) {
      withUnknownKey.add(feed);
    }
    log().put(feed, ofFeed, key.names());
    return ofFeed;
  }

  private static String changedKey(String before, KeySetting key) {
    return "its `key` was %s and is now %s, so each row would be stored twice. Put the old key back, give the feed a new name, or delete its rows and add --reload. If the ids stay the same, add --force"
        .formatted(before, key.names());
  }

  private void admit(SourceDocument document) {
    Ranking ranking = rankings.get(document.feed());
    if (document.delivery() != null
        && (ranking == null || ranking.of(document.delivery()) == null)) {
      known.merge(document.feed(), Counts.unchanged(document.entries()), Counts::plus);
    } else if (document.entries() > 0) {
      documents.computeIfAbsent(document.feed(), feed -> new ArrayList<>()).add(document);
    }
  }

  DeliveryLog log() {
    if (log == null) {
      log = stored.get();
    }
    return log;
  }

  boolean changedLog() {
    return changedLog;
  }

  Map<String, Ranking> rankings() {
    return rankings;
  }

  /** By feed, those that have entries to merge. */
  Map<String, List<SourceDocument>> documents() {
    return documents;
  }

  /** The entries of deliveries that an overlapping run has applied, or that are as they were. */
  Map<String, Counts> known() {
    return known;
  }

  Map<String, String> refusals() {
    return refusals;
  }

  /**
   * For a feed from before the log: a file that is in the table and matches no row has a new key.
   */
  Map<String, String> refusals(Map<String, Counts> counts) {
    Map<String, String> found = new HashMap<>();
    counts.forEach(
        (feed, of) -> {
          Ranking ranking = rankings.get(feed);
          if (withUnknownKey.contains(feed)
              && ranking != null
              && of.inserted() > 0
              && of.updated() + of.unchanged() + of.stale() == 0
              && ranking.all().stream().anyMatch(Ranking.Ranked::isReload)) {
            found.put(
                feed,
                changedKey("another", KeySetting.of(Objects.requireNonNull(settings.get(feed)))));
          }
        });
    return found;
  }

  /** Takes the columns as they are once the documents' fields have theirs. */
  MergeRules rules(Columns columns) {
    Map<String, FeedRules> rules = new HashMap<>();
    documents.forEach(
        (feed, ofFeed) -> {
          Ranking ranking = rankings.get(feed);
          rules.put(
              feed,
              ranking == null
                  ? new FeedRules(feed)
                  : new FeedRules(
                      feed,
                      Objects.requireNonNull(settings.get(feed)),
                      ranking,
                      ofFeed,
                      columns,
                      options.reading()));
        });
    return new MergeRules(columns, options.runId(), options.dryRun(), rules);
  }
}
