package io.feedberg.merge;

import io.feedberg.conform.DocumentSchema;
import io.feedberg.conform.Row;
import io.feedberg.state.Statement;
import io.feedberg.table.Column;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Finds out whether files whose order is not known would leave another row in another order. */
final class OrderConflict {
  private record Stated(Version version, Map<String, Object> values) {}

  private OrderConflict() {}

  /** Takes one row's versions in rank order, and says what is wrong, if anything. */
  static Optional<String> among(List<Version> versions, FeedRules rules) {
    Map<String, Stated> winners = new HashMap<>();
    Stated wholeRow = null;
    for (int i = versions.size() - 1; i >= 0; i--) {
      Stated stated = new Stated(versions.get(i), values(versions.get(i)));
      Set<String> names = new HashSet<>(stated.values.keySet());
      boolean isWhole = stated.version.isDeletion() || !stated.version.document().hasPatches();
      if (isWhole) {
        names.addAll(winners.keySet());
      }
      for (String name : names) {
        Stated winner = winners.getOrDefault(name, wholeRow);
        if (winner == null) {
          winners.put(name, stated);
        } else if (!valueOf(winner, name).equals(valueOf(stated, name))
            && !isOrdered(stated.version, winner.version, rules)) {
          return Optional.of(
              "%s and %s differ in the row %s (%s), and neither their names nor their times show which is later; set `order` to date, name or modified"
                  .formatted(
                      stated.version.document().name(),
                      winner.version.document().name(),
                      stated.version.identity().id(),
                      name));
        }
      }
      wholeRow = wholeRow == null && isWhole ? stated : wholeRow;
    }
    return Optional.empty();
  }

  private static boolean isOrdered(Version lower, Version higher, FeedRules rules) {
    long lowerTime = rules.updated(lower);
    long higherTime = rules.updated(higher);
    return (lowerTime != higherTime
            && lowerTime != Statement.UNDATED
            && higherTime != Statement.UNDATED)
        || rules
            .ranking()
            .isCertain(rules.ranked(lower.document()), rules.ranked(higher.document()));
  }

  private static Object valueOf(Stated stated, String name) {
    return stated.values.getOrDefault(name, List.of());
  }

  private static Map<String, Object> values(Version version) {
    Map<String, Object> values = new HashMap<>(Map.of("whether it exists", !version.isDeletion()));
    if (version.isDeletion()) {
      return values;
    }
    Row row = EncodedRow.decode(version);
    row.cells().stream()
        .filter(cell -> cell.field().hashed())
        .forEach(cell -> values.put(cell.field().name(), cell.values()));
    if (version.document().schema().published() == DocumentSchema.DateRole.HASHED) {
      values.put(Column.PUBLISHED.originalName(), Stream.ofNullable(row.published()).toList());
    }
    if (version.document().schema().updated() == DocumentSchema.DateRole.HASHED) {
      values.put(Column.UPDATED.originalName(), Stream.ofNullable(row.updated()).toList());
    }
    return values;
  }
}
