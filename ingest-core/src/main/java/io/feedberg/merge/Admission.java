package io.feedberg.merge;

import io.feedberg.config.ChangeSettings;
import io.feedberg.config.Feed;
import io.feedberg.conform.DocumentSchema;
import io.feedberg.poll.PollResult;
import io.feedberg.state.Arrival;
import io.feedberg.state.Delivery;
import io.feedberg.state.DeliveryLog;
import io.feedberg.state.FeedLog;
import io.feedberg.state.KeySetting;
import io.feedberg.state.Ranking;
import io.feedberg.table.Columns;
import io.feedberg.table.FeedRows;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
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
  private final Map<String, Map<String, Rejected>> rejected;
  private final Map<String, Ranking> rankings = new HashMap<>();
  private final Map<String, Feed> settings = new HashMap<>();
  private final Map<String, List<SourceDocument>> documents = new TreeMap<>();
  private final Map<String, List<String>> notes = new HashMap<>();
  private final Tally tally = new Tally();
  private final Set<String> withUnknownKey = new HashSet<>();
  private @Nullable DeliveryLog log;
  private boolean changedLog;

  /** Leaves out what is already refused. The log is read only if a feed needs it. */
  Admission(
      Batch batch,
      Refusals refused,
      Map<String, Map<String, Rejected>> rejected,
      Table table,
      Supplier<DeliveryLog> stored,
      MergeOptions options) {
    this.table = table;
    this.options = options;
    this.stored = stored;
    this.rejected = rejected;
    options.feeds().stream()
        .filter(feed -> feed.name() != null)
        .forEach(feed -> settings.put(feed.name(), feed));
    for (PollResult result : batch.results()) {
      settings.put(result.name(), result.feed());
      if (!result.arrivals().isEmpty() && !refused.has(result.name())) {
        rank(
            result.name(),
            result.feed(),
            result.arrivals().stream()
                .map(file -> refused.has(result.name(), file.path()) ? file.failed() : file)
                .toList());
      }
    }
    batch.documents().stream()
        .filter(
            document ->
                !refused.has(document.feed()) && !refused.has(document.feed(), document.delivery()))
        .collect(Collectors.groupingBy(SourceDocument::feed))
        .forEach(
            (feed, ofFeed) -> {
              if (changes(feed).isSnapshot()
                  && ofFeed.stream().anyMatch(SourceDocument::hasPosts)) {
                tally.refuse(
                    feed,
                    "`mode: snapshot` is for records, and a feed of posts shows only its newest");
              } else if (!rankings.containsKey(feed)
                  && ofFeed.get(0).schema().kind() == DocumentSchema.Kind.KEYED_POSTS) {
                checkKeyOfPosts(feed, ofFeed.get(0).key());
              }
              ofFeed.forEach(this::admit);
            });
  }

  private void rank(String name, Feed feed, List<Arrival> arrivals) {
    Ranking ranking =
        new Ranking(
            open(name, KeySetting.of(feed)),
            feed,
            arrivals,
            options.reading(),
            options.runId(),
            options.clock().instant());
    rankings.put(name, ranking);
    notes.put(name, new ArrayList<>(ranking.notes()));
    changedLog |= ranking.changedLog();
  }

  /** Posts are in the log only with a key, so rows without an entry there have the default ids. */
  private void checkKeyOfPosts(String feed, KeySetting key) {
    FeedLog logged = log().feeds().get(feed);
    if (logged == null && !options.force() && FeedRows.exist(table, feed)) {
      tally.refuse(feed, changedKey("not set", key));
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
      tally.refuse(feed, changedKey(String.valueOf(logged), key));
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

  /** A delivery that an overlapping run has applied, or that is as it was, counts as unchanged. */
  private void admit(SourceDocument document) {
    Ranking ranking = rankings.get(document.feed());
    if (document.delivery() != null
        && (ranking == null || ranking.of(document.delivery()) == null)) {
      tally.add(document.feed(), Counts.unchanged(document.entries()));
    } else if (document.entries() > 0 || rejected.containsKey(document.feed())) {
      documents.computeIfAbsent(document.feed(), feed -> new ArrayList<>()).add(document);
    }
  }

  private ChangeSettings changes(String feed) {
    Feed known = settings.get(feed);
    return known == null ? options.defaults() : known.changes();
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

  /** By feed, those that have something to merge. */
  Map<String, List<SourceDocument>> documents() {
    return documents;
  }

  Map<String, List<String>> notes() {
    return notes;
  }

  /** What is known without merging, for the merge to add to. */
  Tally tally() {
    return tally;
  }

  /**
   * For a feed from before the log: a file that is in the table and matches no row has a new key.
   */
  void checkUnknownKeys() {
    tally
        .byFeed()
        .forEach(
            (feed, of) -> {
              Ranking ranking = rankings.get(feed);
              if (withUnknownKey.contains(feed)
                  && ranking != null
                  && of.inserted() > 0
                  && of.updated() + of.unchanged() + of.stale() == 0
                  && ranking.all().stream().anyMatch(Ranking.Ranked::isReload)) {
                tally.refuse(
                    feed,
                    changedKey(
                        "another", KeySetting.of(Objects.requireNonNull(settings.get(feed)))));
              }
            });
  }

  /** Takes the columns as they are once the documents' fields have theirs. */
  MergeRules rules(Columns columns) {
    Map<String, FeedRules> rules = new HashMap<>();
    documents.forEach(
        (feed, ofFeed) -> {
          Ranking ranking = rankings.get(feed);
          ErasedKeys erased = ErasedKeys.of(table, feed);
          rules.put(
              feed,
              ranking == null
                  ? new FeedRules(feed, changes(feed), erased)
                  : new FeedRules(
                      feed,
                      Objects.requireNonNull(settings.get(feed)),
                      erased,
                      ranking,
                      ofFeed,
                      snapshots(feed, ranking),
                      options,
                      columns));
        });
    return new MergeRules(columns, options.runId(), options.dryRun(), rules);
  }

  /** By feed, for those that have any. */
  Map<String, Guards> guards() {
    Map<String, Guards> guards = new TreeMap<>();
    for (String feed : documents.keySet()) {
      if (!options.force() && (changes(feed).isSnapshot() || !changes(feed).guards().isEmpty())) {
        guards.put(
            feed,
            new Guards(
                feed,
                changes(feed),
                deliveries(feed),
                rejected.getOrDefault(feed, Map.of()),
                table));
      }
    }
    return guards;
  }

  /** A feed's documents in rank order, with those of one delivery, or of one snapshot, together. */
  private Collection<List<SourceDocument>> deliveries(String feed) {
    Ranking ranking = rankings.get(feed);
    List<SourceDocument> ofFeed = documents.getOrDefault(feed, List.of());
    return ranking == null
        ? List.of(ofFeed)
        : ofFeed.stream()
            .sorted(Comparator.comparingLong(document -> ranking.rank(delivery(ranking, document))))
            .collect(
                Collectors.groupingBy(
                    document ->
                        changes(feed).isSnapshot()
                            ? delivery(ranking, document).arrival().snapshot()
                            : String.valueOf(document.delivery()),
                    LinkedHashMap::new,
                    Collectors.toList()))
            .values();
  }

  private static Delivery delivery(Ranking ranking, SourceDocument document) {
    return Objects.requireNonNull(ranking.of(String.valueOf(document.delivery()))).delivery();
  }

  private List<FullSnapshot> snapshots(String feed, Ranking ranking) {
    List<FullSnapshot> snapshots = new ArrayList<>();
    for (List<SourceDocument> files :
        changes(feed).isSnapshot() ? deliveries(feed) : List.<List<SourceDocument>>of()) {
      Set<String> names = files.stream().map(SourceDocument::delivery).collect(Collectors.toSet());
      List<Rejected> bad =
          names.stream()
              .flatMap(name -> Stream.ofNullable(rejected.getOrDefault(feed, Map.of()).get(name)))
              .toList();
      SourceDocument last = files.get(files.size() - 1);
      String doubt =
          !files.stream().allMatch(file -> delivery(ranking, file).arrival().complete())
                  || ranking.lacksPartOf(delivery(ranking, last).arrival().snapshot())
              ? "it was read only in part"
              : bad.stream().anyMatch(of -> of.hasUnreadableKey)
                  ? "a rejected entry's key cannot be read"
                  : null;
      if (doubt == null) {
        snapshots.add(
            new FullSnapshot(
                names,
                last,
                bad.stream().flatMap(of -> of.ids.stream()).collect(Collectors.toSet())));
      } else {
        names.forEach(ranking::markIncomplete);
        notes
            .computeIfAbsent(feed, absent -> new ArrayList<>())
            .add("the snapshot " + last.delivery() + " deletes nothing, since " + doubt);
      }
    }
    return snapshots;
  }
}
