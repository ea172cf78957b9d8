package io.feedberg.cli;

import io.feedberg.cli.report.ReportPage;
import io.feedberg.run.RunRecord;
import io.feedberg.table.IngestTables;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.CounterSnapshot.CounterDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What {@code watch} says of itself: its health, its metrics and the report. */
final class WatchStatus {
  /** How much longer than its deadline a run may take before the process counts as stuck. */
  private static final Duration GRACE = Duration.ofMinutes(10);

  private static final Duration WITHOUT_DEADLINE = Duration.ofHours(1);

  /** The report reads every table, so a busy reader gets the same page for this long. */
  private static final Duration PAGE_LIFE = Duration.ofSeconds(5);

  private record Page(Instant made, String html) {}

  private final FeedsFileReloader plans;
  private final Clock clock;
  private final Duration longestRun;
  private final Map<String, Long> entries = new TreeMap<>();
  private final Object rendering = new Object();
  private @Nullable Instant runningSince;
  private @Nullable RunRecord last;
  private @Nullable Instant lastSuccess;
  private @Nullable Page page;
  private long runs;
  private Duration busy = Duration.ZERO;

  WatchStatus(FeedsFileReloader plans, Clock clock, @Nullable Duration deadline) {
    this.plans = plans;
    this.clock = clock;
    this.longestRun = deadline == null ? WITHOUT_DEADLINE : deadline.plus(GRACE);
  }

  synchronized void started() {
    runningSince = clock.instant();
  }

  synchronized void ended(RunRecord run) {
    busy = busy.plus(Duration.between(Objects.requireNonNull(runningSince), clock.instant()).abs());
    runningSince = null;
    runs++;
    last = run;
    if (run.error() == null && run.status() != RunRecord.Status.FAILED) {
      lastSuccess = run.finishedAt();
    }
    Gauges.entries(run).forEach((outcome, count) -> entries.merge(outcome, count, Long::sum));
  }

  /** A catalog that is away is no reason for a restart, and so does not count. */
  synchronized boolean isStuck() {
    return runningSince != null && clock.instant().isAfter(runningSince.plus(longestRun));
  }

  synchronized byte[] metrics() throws IOException {
    String table = plans.plan().settings().table();
    Labels labels = Labels.of("table", table);
    List<MetricSnapshot> all = new ArrayList<>();
    if (last != null) {
      new Gauges(table, last).snapshots(lastSuccess).forEach(all::add);
    }
    all.add(
        Gauges.one(
            table,
            "feedberg_feeds_file_broken",
            "1 while the feeds file cannot be reloaded.",
            plans.isBroken() ? 1 : 0));
    all.add(counter("feedberg_runs", "Runs, also idle ones.", Map.of(labels, runs)));
    all.add(
        counter(
            "feedberg_busy_seconds", "Time in runs.", Map.of(labels, busy.toMillis() / 1000.0)));
    Map<Labels, Number> outcomes = new HashMap<>();
    entries.forEach((outcome, count) -> outcomes.put(labels.add("outcome", outcome), count));
    all.add(counter("feedberg_entries", "Entries of all runs.", outcomes));
    return Gauges.text(new MetricSnapshots(all));
  }

  private static MetricSnapshot counter(String name, String help, Map<Labels, Number> values) {
    CounterSnapshot.Builder counter = CounterSnapshot.builder().name(name).help(help);
    values.forEach(
        (labels, value) ->
            counter.dataPoint(
                CounterDataPointSnapshot.builder()
                    .labels(labels)
                    .value(value.doubleValue())
                    .build()));
    return counter.build();
  }

  String report() {
    synchronized (rendering) {
      if (page == null || clock.instant().isAfter(page.made().plus(PAGE_LIFE))) {
        WatchPlan plan = plans.plan();
        try (IngestTables catalog = IngestTables.look(plan.settings())) {
          List<IngestTables> tables =
              plan.tables().stream().map(table -> catalog.forTable(table.table())).toList();
          String html = ReportPage.render(tables, clock.instant(), plan.secrets());
          page = new Page(clock.instant(), html);
        }
      }
      return page.html();
    }
  }
}
