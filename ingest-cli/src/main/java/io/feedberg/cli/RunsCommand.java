package io.feedberg.cli;

import io.feedberg.cli.output.Grid;
import io.feedberg.cli.output.JsonOutput;
import io.feedberg.cli.output.RunReport;
import io.feedberg.config.CatalogSettings;
import io.feedberg.config.ConfigException;
import io.feedberg.config.FeedsFile;
import io.feedberg.run.RunRecord;
import io.feedberg.run.TableRuns;
import io.feedberg.runlog.RejectTable;
import io.feedberg.runlog.RunLog;
import io.feedberg.table.IngestTables;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "runs",
    header = "Show the run log, or one run in full.",
    footer = {
      "  feedberg runs",
      "  feedberg runs last",
      "  feedberg runs 20260302-090000-3fa9c1d2 --json"
    })
final class RunsCommand extends FeedTablesCommand {
  @Parameters(
      paramLabel = "RUN",
      arity = "0..1",
      description = "A run's ID, its beginning, or `last`.")
  private @Nullable String run;

  @Option(
      names = "--limit",
      converter = WholeNumber.class,
      order = 1,
      paramLabel = "N",
      description = "At most N runs, or N of a run's rejects; 20 by default.")
  private long limit = 20;

  @Option(names = "--all", order = 2, description = "No limit.")
  private boolean all;

  RunsCommand(Invocation invocation) {
    super(invocation);
  }

  static RunRecord find(IngestTables tables, String id) {
    return TableRuns.combine(find(action -> action.accept(tables), id));
  }

  /** One run's record in each table that has one, by table. */
  static Map<String, RunRecord> find(Consumer<Consumer<IngestTables>> tables, String id) {
    List<Map<String, RunRecord>> runs =
        byRun(tables, log -> id.equals("last") ? log.latest(1) : log.find(id));
    if (runs.isEmpty() || (runs.size() > 1 && !id.equals("last"))) {
      throw new ConfigException(
          (runs.isEmpty() ? "no run's ID starts" : runs.size() + " runs' IDs start")
              + " with "
              + id
              + "; `feedberg runs` lists them");
    }
    return runs.get(0);
  }

  /** Newest first. */
  private static List<Map<String, RunRecord>> byRun(
      Consumer<Consumer<IngestTables>> tables, Function<RunLog, List<RunRecord>> query) {
    Map<String, Map<String, RunRecord>> runs = new HashMap<>();
    tables.accept(
        each -> {
          RunLog log = new RunLog(each);
          if (log.isMissing()) {
            each.existingEntries();
          }
          query
              .apply(log)
              .forEach(
                  run ->
                      runs.computeIfAbsent(run.runId(), id -> new TreeMap<>())
                          .put(each.name().toString(), run));
        });
    return runs.values().stream()
        .sorted(
            Comparator.comparing(
                    (Map<String, RunRecord> run) -> run.values().iterator().next().startedAt())
                .reversed())
        .toList();
  }

  @Override
  int run(CatalogSettings settings, FeedsFile file) {
    if (limit < 1) {
      throw new ConfigException("--limit must be at least 1");
    }
    int most = all ? Integer.MAX_VALUE : (int) Math.min(limit, Integer.MAX_VALUE);
    Consumer<Consumer<IngestTables>> tables = action -> forEachTable(settings, file, action);
    if (run == null) {
      list(
          byRun(tables, log -> log.latest(most)).stream()
              .limit(most)
              .map(TableRuns::combine)
              .toList());
    } else {
      show(tables, TableRuns.combine(find(tables, run)), json ? Integer.MAX_VALUE : most);
    }
    return Exit.OK;
  }

  private void list(List<RunRecord> runs) {
    if (json) {
      terminal.json(runs.stream().map(JsonOutput::fields).toList());
      return;
    }
    Grid grid =
        new Grid(
                terminal,
                "run",
                "status",
                "took",
                "feeds",
                "failed",
                "inserted",
                "updated",
                "deleted",
                "rejected",
                "schema",
                "drift")
            .sparing("took", "feeds", "drift", "deleted", "rejected");
    for (RunRecord each : runs) {
      grid.add(
          each.runId(),
          each.status(),
          Duration.between(each.startedAt(), each.finishedAt()),
          each.feedsPolled(),
          each.feedsFailed(),
          each.inserted(),
          each.updated(),
          each.deleted(),
          each.rejected(),
          RunReport.schemaIds(each),
          each.drift().size());
    }
    grid.finish();
  }

  private void show(Consumer<Consumer<IngestTables>> tables, RunRecord record, int most) {
    List<RejectTable.Rejected> rejects = new ArrayList<>();
    if (record.rejected() + record.duplicates() > 0) {
      tables.accept(
          each ->
              new RejectTable(each)
                  .forEachOf(
                      record.runId(),
                      reject -> {
                        if (rejects.size() < most) {
                          rejects.add(reject);
                        }
                      }));
    }
    if (json) {
      Map<String, @Nullable Object> fields = JsonOutput.fields(record);
      fields.put("rejects", rejects.stream().map(RejectTable.ROW::toRow).toList());
      terminal.json(fields);
    } else {
      new RunReport(terminal, record).inFull(rejects);
    }
  }
}
