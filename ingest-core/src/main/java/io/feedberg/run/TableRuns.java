package io.feedberg.run;

import io.feedberg.merge.Counts;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Makes one record of a run that fills several tables. */
public final class TableRuns {
  private TableRuns() {}

  /** Takes each table's record, by its name. For one table, that is the run's. */
  public static RunRecord combine(Map<String, RunRecord> tables) {
    List<RunRecord> runs = List.copyOf(tables.values());
    RunRecord first = runs.get(0);
    if (runs.size() == 1) {
      return first;
    }
    String errors =
        tables.entrySet().stream()
            .filter(table -> table.getValue().error() != null)
            .map(table -> table.getKey() + ": " + table.getValue().error())
            .collect(Collectors.joining("; "));
    return new RunRecord(
        first.runId(),
        status(runs),
        errors.isEmpty() ? null : errors,
        first.startedAt(),
        runs.stream().map(RunRecord::finishedAt).max(Comparator.naturalOrder()).orElseThrow(),
        first.engine(),
        first.arguments(),
        Counts.sum(runs.stream().map(RunRecord::counts).toList()),
        runs.stream().mapToLong(RunRecord::rejected).sum(),
        runs.stream().mapToLong(RunRecord::filtered).sum(),
        runs.stream().mapToInt(RunRecord::feedsPolled).sum(),
        runs.stream().mapToInt(RunRecord::feedsFailed).sum(),
        null,
        null,
        all(runs, RunRecord::schemaChanges),
        all(runs, RunRecord::drift),
        null,
        null,
        all(runs, RunRecord::feeds),
        Collections.unmodifiableMap(new TreeMap<>(tables)),
        all(runs, RunRecord::samples));
  }

  private static RunRecord.Status status(List<RunRecord> runs) {
    Set<RunRecord.Status> statuses =
        runs.stream().map(RunRecord::status).collect(Collectors.toSet());
    if (statuses.size() == 1) {
      return runs.get(0).status();
    }
    return Stream.of(RunRecord.Status.INTERRUPTED, RunRecord.Status.RECOVERED)
        .filter(statuses::contains)
        .findFirst()
        .orElse(RunRecord.Status.PARTIAL);
  }

  private static <T> List<T> all(List<RunRecord> runs, Function<RunRecord, List<T>> part) {
    return runs.stream().flatMap(run -> part.apply(run).stream()).toList();
  }
}
