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
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/**
 * Decides what each version may overwrite. A column's value comes from the delivery of the highest
 * rank that stated it, or where the feed sets {@code updated}, from the newest record that did.
 */
final class Precedence {
  /** In place of a set of columns that the log knows. */
  private static final int WHOLE_ROW = -1;

  private final FeedRules rules;
  private final Map<Long, List<Statement>> logged;

  /** Prepares for these rows' versions. */
  Precedence(FeedRules rules, Stream<List<Version>> rows, FileIO io) {
    this.rules = rules;
    logged =
        rules.readsStatements()
            ? StatementFiles.find(
                io,
                rules.ranking(),
                rows.mapToLong(versions -> FeedRules.key(versions.get(0))).toArray())
            : Map.of();
  }

  /** The steps of one row's versions, which are in rank order. A wholly stale version has none. */
  List<Change.Step> steps(List<Version> versions, @Nullable StoredRow row) {
    Version first = versions.get(0);
    if (first.document().hasPosts() && versions.size() == 1) {
      return row != null && isStalePost(first, row)
          ? List.of()
          : List.of(new Change.Step(first, Set.of()));
    } else if (row == null && versions.size() == 1 && logged.isEmpty()) {
      return List.of(new Change.Step(first, Set.of()));
    }
    Collection<Statement> rivals = rivals(versions, row);
    Map<Integer, Statement> applied = new HashMap<>();
    List<Change.Step> steps = new ArrayList<>();
    for (Version version : versions) {
      Statement own = rules.statement(version);
      Set<String> kept = new HashSet<>();
      addStronger(rivals, own, kept);
      addStronger(applied.values(), own, kept);
      // A row that a higher rank stated, and that is gone, was deleted after this version.
      if (row != null || !steps.isEmpty() || kept.isEmpty()) {
        steps.add(new Change.Step(version, Set.copyOf(kept)));
        if (rules.ranksByUpdated()) {
          keepStrongest(applied, own);
        }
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
  private Collection<Statement> rivals(List<Version> versions, @Nullable StoredRow row) {
    Version first = versions.get(0);
    List<Statement> ofRow = logged.getOrDefault(FeedRules.key(first), List.of());
    Map<Integer, Statement> rivals = new HashMap<>();
    Set<Integer> reloaded = new HashSet<>();
    for (Version version : versions) {
      Ranking.Ranked ranked = rules.ranked(version.document());
      // It now says what it states itself, by today's settings.
      if (ranked.isReload() && reloaded.add(ranked.delivery().number()) && row != null) {
        keepStrongest(rivals, rules.statement(version));
      }
    }
    for (Statement statement : ofRow) {
      if (!reloaded.contains(statement.number())) {
        keepStrongest(rivals, statement);
      }
    }
    List<Statement> all = new ArrayList<>(rivals.values());
    if (row != null) {
      Delivery unknown = rules.lastWithUnknownKeys();
      boolean mayBeStated =
          unknown != null && !row.firstSeen().isAfter(rules.ranking().log().keysKnownSince());
      boolean goesByRowTime =
          ofRow.isEmpty() && reloaded.isEmpty() && rules.updated(first) != Statement.UNDATED;
      long updated = goesByRowTime ? FeedRules.updated(row.identity()) : Statement.UNDATED;
      all.add(
          unknown != null && mayBeStated
              ? new Statement(0, unknown.slot(), unknown.number(), WHOLE_ROW, updated)
              : new Statement(0, 0, 0, WHOLE_ROW, updated));
    }
    return all;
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
        kept.addAll(
            rival.columns() == WHOLE_ROW
                ? Set.of(StatedColumns.ALL)
                : rules.ranking().log().columnSet(rival.columns()));
      }
    }
  }
}
