package io.feedberg.cli;

import io.feedberg.poll.PollResult;
import io.feedberg.run.RunRecord;
import io.feedberg.table.SchemaChange;
import io.prometheus.metrics.config.EscapingScheme;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A run as Prometheus gauges. */
record Gauges(String table, RunRecord run) {
  static final String LAST_SUCCESS = "feedberg_last_success_timestamp_seconds";

  /** In Prometheus's text format. */
  byte[] text(@Nullable Instant lastSuccess) throws IOException {
    return text(snapshots(lastSuccess));
  }

  static byte[] text(MetricSnapshots metrics) throws IOException {
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    PrometheusTextFormatWriter.create().write(text, metrics, EscapingScheme.UNDERSCORE_ESCAPING);
    return text.toByteArray();
  }

  MetricSnapshots snapshots(@Nullable Instant lastSuccess) {
    List<MetricSnapshot> gauges = new ArrayList<>(ofTheRun());
    if (lastSuccess != null) {
      gauges.add(one(LAST_SUCCESS, "When the last successful run ended.", seconds(lastSuccess)));
    }
    return new MetricSnapshots(gauges);
  }

  private List<MetricSnapshot> ofTheRun() {
    return List.of(
        one(
            "feedberg_last_run_timestamp_seconds",
            "When the last run ended.",
            seconds(run.finishedAt())),
        one(
            "feedberg_run_duration_seconds",
            "How long the last run took.",
            Duration.between(run.startedAt(), run.finishedAt()).toMillis() / 1000.0),
        one("feedberg_run_drift", "Fields that drifted in the last run.", run.drift().size()),
        one("feedberg_run_columns_added", "Columns that the last run added.", columnsAdded()),
        each("feedberg_run_entries", "The last run's entries.", "outcome", entries(run)),
        each("feedberg_run_feeds", "The last run's feeds.", "status", feeds()),
        each("feedberg_feed_failing", "1 for a feed that is failing.", "feed", failing()));
  }

  private double columnsAdded() {
    return (double)
        run.schemaChanges().stream()
            .filter(change -> change.kind() == SchemaChange.Kind.ADDED)
            .count();
  }

  static Map<String, Long> entries(RunRecord run) {
    return Map.of(
        "inserted",
        run.inserted(),
        "updated",
        run.updated(),
        "deleted",
        run.deleted(),
        "unchanged",
        run.unchanged(),
        "stale",
        run.stale(),
        "duplicates",
        run.duplicates(),
        "rejected",
        run.rejected(),
        "filtered",
        run.filtered());
  }

  private Map<String, Long> feeds() {
    Map<String, Long> feeds = new HashMap<>();
    for (PollResult.Status status : PollResult.Status.values()) {
      feeds.put(
          status.name().toLowerCase(Locale.ROOT),
          run.feeds().stream().filter(feed -> feed.status() == status).count());
    }
    return feeds;
  }

  /** Healthy feeds are left out, since there may be thousands. */
  private Map<String, Long> failing() {
    return run.feeds().stream()
        .filter(feed -> feed.error() != null)
        .collect(Collectors.toMap(RunRecord.FeedOutcome::name, feed -> 1L));
  }

  private MetricSnapshot one(String name, String help, double value) {
    return one(table, name, help, value);
  }

  static MetricSnapshot one(String table, String name, String help, double value) {
    return GaugeSnapshot.builder()
        .name(name)
        .help(help)
        .dataPoint(point(Labels.of("table", table), value))
        .build();
  }

  private MetricSnapshot each(String name, String help, String label, Map<String, Long> values) {
    GaugeSnapshot.Builder gauge = GaugeSnapshot.builder().name(name).help(help);
    values.forEach(
        (key, value) ->
            gauge.dataPoint(point(Labels.of(label, key, "table", table), value.doubleValue())));
    return gauge.build();
  }

  private static GaugeDataPointSnapshot point(Labels labels, double value) {
    return GaugeDataPointSnapshot.builder().labels(labels).value(value).build();
  }

  private static double seconds(Instant time) {
    return (double) time.getEpochSecond();
  }
}
