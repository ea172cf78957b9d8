package io.feedberg.cli.report;

import io.feedberg.runlog.RejectTable;
import io.feedberg.runlog.RejectTable.Rejected;
import io.feedberg.table.IngestTables;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import org.apache.iceberg.expressions.Expressions;

/** The rejects that no run has loaded since: how many there are, and the newest. */
final class OpenRejects {
  private static final int SHOWN = 20;
  private static final Comparator<Rejected> OLDEST_FIRST =
      Comparator.comparing(Rejected::rejectedAt);

  private final Instant recentSince;
  private final PriorityQueue<Rejected> newest = new PriorityQueue<>(OLDEST_FIRST);
  private final Map<String, Recent> recent = new TreeMap<>();
  private long total;

  /** One feed's recent rejects. */
  record Recent(long count, Rejected last) {}

  OpenRejects(Instant recentSince) {
    this.recentSince = recentSince;
  }

  void add(IngestTables tables) {
    new RejectTable(tables).rows().scan(Expressions.alwaysTrue(), this::count);
  }

  private void count(Rejected reject) {
    if (reject.resolvedBy() != null) {
      return;
    }
    total++;
    newest.add(reject);
    if (newest.size() > SHOWN) {
      newest.remove();
    }
    if (reject.rejectedAt().isAfter(recentSince)) {
      recent.merge(
          reject.feed(),
          new Recent(1, reject),
          (sum, next) ->
              new Recent(
                  sum.count + 1, BinaryOperator.maxBy(OLDEST_FIRST).apply(sum.last, next.last)));
    }
  }

  long total() {
    return total;
  }

  Map<String, Recent> recentByFeed() {
    return recent;
  }

  List<Fold<Rejected>> parts() {
    return Fold.after(
        5, newest.stream().sorted(OLDEST_FIRST.reversed()).toList(), reject -> "of the newest");
  }
}
