package io.feedberg.cli.report;

import io.feedberg.run.RunRecord;
import io.feedberg.table.CommitSummary;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BinaryOperator;

/** What the run logs say: the counts of each recent day, and each table's last run. */
final class RecentRuns {
  static final int DAYS = 30;

  private final LocalDate today;
  private final long[] inserted = new long[DAYS];
  private final long[] edited = new long[DAYS];
  private final Map<String, RunRecord> lastByTable = new TreeMap<>();

  RecentRuns(Instant now) {
    today = LocalDate.ofInstant(now, ZoneOffset.UTC);
  }

  void add(String table, RunRecord run) {
    if (run.feedsPolled() > 0 || run.error() != null) {
      lastByTable.merge(
          table, run, BinaryOperator.maxBy(Comparator.comparing(RunRecord::startedAt)));
    }
    long age = ChronoUnit.DAYS.between(LocalDate.ofInstant(run.startedAt(), ZoneOffset.UTC), today);
    if (age >= 0 && age < DAYS && !run.engine().equals(CommitSummary.RENAME)) {
      inserted[DAYS - 1 - (int) age] += run.inserted();
      edited[DAYS - 1 - (int) age] += run.updated() + run.deleted();
    }
  }

  /** Not counting those that only ran a command on the table. */
  Map<String, RunRecord> lastByTable() {
    return lastByTable;
  }

  List<Chart> charts() {
    return List.of(
        Chart.of("New entries", "insert", Arrays.stream(inserted).boxed().toList(), today),
        Chart.of("Edits and deletes", "update", Arrays.stream(edited).boxed().toList(), today));
  }
}
