package io.feedberg.merge;

import io.feedberg.state.Delivery;
import io.feedberg.state.Ranking;
import io.feedberg.state.Statement;
import io.feedberg.state.StatementFiles;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/**
 * Decides what each version may overwrite. A column's value comes from the delivery of the highest
 * rank that stated it, or where the feed sets {@code updated}, from the newest record that did. A
 * deletion states the whole row.
 */
final class Precedence {
  private final FeedRules rules;
  private final Map<Long, List<Statement>> logged = new HashMap<>();

  /** For each delivery that was undone, by its number: the last one before it that still holds. */
  private final Map<Integer, Optional<Delivery>> beforeUndone = new HashMap<>();

  private @Nullable Delivery lastWithUnknownKeys;

  /** The first file of the last snapshot that is not applied in this merge. */
  private @Nullable Delivery lastSnapshot;

  /** Prepares for the rows with these {@linkplain FeedRules#key keys}. */
  Precedence(FeedRules rules, Supplier<long[]> keys, FileIO io) {
    this.rules = rules;
    if (rules.readsStatements()) {
      StatementFiles.find(
          io, rules.ranking(), keys.get(), ofRow -> logged.put(ofRow.get(0).key(), ofRow));
    }
    if (rules.hasDeliveries()) {
      readLog(rules.ranking());
    }
  }

  private void readLog(Ranking ranking) {
    Map<Integer, Boolean> isReload = new HashMap<>();
    ranking.all().forEach(ranked -> isReload.put(ranked.delivery().number(), ranked.isReload()));
    Map<String, Delivery> firstOfSnapshot = new HashMap<>();
    Delivery holding = null;
    for (Delivery delivery : ranking.log().deliveries()) {
      if (delivery.isUndone()) {
        beforeUndone.put(delivery.number(), Optional.ofNullable(holding));
      } else if ((delivery.isBaseline() || !delivery.arrival().isFailed())
          && isReload.getOrDefault(delivery.number(), true)) {
        holding = delivery;
        lastWithUnknownKeys = delivery.keysKnown() ? lastWithUnknownKeys : delivery;
        if (rules.changes().isSnapshot()
            && delivery.arrival().complete()
            && !isReload.containsKey(delivery.number())) {
          lastSnapshot =
              firstOfSnapshot.computeIfAbsent(
                  delivery.arrival().snapshot() + delivery.runId(), absent -> delivery);
        }
      }
    }
  }

  /** Whether anything that is logged may outrank a version of a row that is not stored. */
  boolean hasRivals(long key) {
    return lastSnapshot != null || (!logged.isEmpty() && logged.containsKey(key));
  }

  /** The steps of one row's versions, which are in rank order. */
  List<Change.Step> steps(List<Version> versions, @Nullable StoredRow row) {
    Version first = versions.get(0);
    if (first.document().hasPosts() && versions.size() == 1) {
      return row != null && isStalePost(first, row)
          ? List.of()
          : List.of(new Change.Step(first, Set.of()));
    } else if (row == null && versions.size() == 1 && !rules.readsStatements()) {
      return List.of(new Change.Step(first, Set.of()));
    }
    List<Statement> rivals = rivals(versions, row);
    Map<Integer, Statement> applied = new HashMap<>();
    List<Change.Step> steps = new ArrayList<>();
    for (Version version : versions) {
      Statement own = rules.statement(version);
      Set<String> kept = new HashSet<>();
      addStronger(rivals, own, kept);
      addStronger(applied.values(), own, kept);
      steps.add(new Change.Step(version, Set.copyOf(kept)));
      if (rules.ranksByUpdated()) {
        keepStrongest(applied, own);
      }
    }
    return steps;
  }

  private boolean isStalePost(Version post, StoredRow row) {
    if (post.document().delivery() == null) {
      return post.identity().isOlderThan(row.identity());
    }
    Set<String> kept = new HashSet<>();
    addStronger(rivals(List.of(post), row), rules.statement(post), kept);
    return !kept.isEmpty();
  }

  /** What has been stated of the row before this merge. */
  private List<Statement> rivals(List<Version> versions, @Nullable StoredRow row) {
    Version first = versions.get(0);
    Map<Integer, Statement> strongest = new HashMap<>();
    Set<Integer> reloaded = new HashSet<>();
    for (Version version : versions) {
      Ranking.Ranked ranked = rules.ranked(version.document());
      // A reloaded file now says for itself what it states. A row that is missing is built anew.
      if (ranked.isReload()
          && reloaded.add(ranked.delivery().number())
          && (row != null || version.isDeletion())) {
        keepStrongest(strongest, rules.statement(version));
      }
    }
    long rowTime =
        row == null || rules.updated(first) == Statement.UNDATED
            ? Statement.UNDATED
            : FeedRules.updated(row.identity());
    List<Statement> ofRow = logged.getOrDefault(FeedRules.key(first), List.of());
    ofRow.stream()
        .flatMap(statement -> unlessUndone(statement, row, rowTime))
        .filter(statement -> !reloaded.contains(statement.number()))
        .forEach(statement -> keepStrongest(strongest, statement));

    List<Statement> rivals = new ArrayList<>(strongest.values());
    if (row != null) {
      boolean mayBeStated = !row.firstSeen().isAfter(rules.ranking().log().keysKnownSince());
      rivals.add(
          rules.assumed(
              mayBeStated ? lastWithUnknownKeys : null,
              ofRow.isEmpty() && reloaded.isEmpty() ? rowTime : Statement.UNDATED));
    }
    if (lastSnapshot != null && rules.readsStatements()) {
      long since = rules.ranking().rank(lastSnapshot);
      if (ofRow.stream()
          .allMatch(
              statement -> rules.ranking().rank(statement.slot(), statement.number()) < since)) {
        rivals.add(rules.assumed(lastSnapshot, Statement.UNDATED));
      }
    }
    return rivals;
  }

  /** An undone statement may have displaced an earlier one from the log, and stands in for it. */
  private Stream<Statement> unlessUndone(
      Statement statement, @Nullable StoredRow row, long rowTime) {
    Optional<Delivery> before = beforeUndone.getOrDefault(statement.number(), Optional.empty());
    if (!beforeUndone.containsKey(statement.number())) {
      return Stream.of(statement);
    }
    return before.stream()
        .filter(earlier -> row != null)
        .map(
            earlier ->
                new Statement(
                    statement.key(),
                    earlier.slot(),
                    earlier.number(),
                    statement.columns(),
                    rowTime));
  }

  private void keepStrongest(Map<Integer, Statement> byColumns, Statement statement) {
    byColumns.merge(
        statement.columns(),
        statement,
        (kept, next) -> rules.ranking().outranks(next, kept) ? next : kept);
  }

  private void addStronger(Collection<Statement> rivals, Statement own, Set<String> kept) {
    for (Statement rival : rivals) {
      if (rules.ranking().outranks(rival, own)) {
        kept.addAll(rules.ranking().log().columnSet(rival.columns()));
      }
    }
  }
}
