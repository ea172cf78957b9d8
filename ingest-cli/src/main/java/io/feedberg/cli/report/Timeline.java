package io.feedberg.cli.report;

import io.feedberg.cli.output.Words;
import io.feedberg.drift.Drift;
import io.feedberg.run.RunRecord;
import io.feedberg.table.IngestTables;
import io.feedberg.table.RunIds;
import io.feedberg.table.SchemaChange;
import io.feedberg.table.SchemaHistory;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;

/** Schemas and drift, with the feed and the files behind each. */
final class Timeline {
  private static final int MOST_STEPS = 200;
  private static final int FILES_NAMED = 3;

  private final List<Step> steps = new ArrayList<>();

  /**
   * What one run did to one table, or one schema that no run made.
   *
   * @param schemaId the schema that it left
   */
  record Step(
      String table,
      @Nullable Integer schemaId,
      String what,
      @Nullable Instant at,
      @Nullable String runId,
      List<Cause> causes) {
    List<Fold<Cause>> parts() {
      return Fold.after(4, causes, cause -> "feeds");
    }
  }

  /**
   * One feed's part in a step.
   *
   * @param feed null where a person made the change
   * @param files those of the feed that the run applied
   */
  record Cause(@Nullable String feed, String files, List<Line> lines) {
    List<Fold<Line>> parts() {
      return Fold.after(6, lines, line -> "changes");
    }
  }

  record Line(String field, String change, @Nullable Drift drift) {}

  void add(Table table, List<RunRecord> drifted, FeedSurvey survey) {
    String name = IngestTables.nameOf(table);
    Map<String, RunRecord> left = new HashMap<>();
    drifted.forEach(run -> left.put(run.runId(), run));
    List<SchemaHistory.Version> versions = SchemaHistory.of(table);
    for (SchemaHistory.Version version : versions) {
      String runId = version.runId();
      RunRecord run = runId == null ? null : left.remove(runId);
      steps.add(
          new Step(
              name,
              version.schemaId(),
              runId != null
                  ? "New schema"
                  : version.equals(versions.get(0)) ? "Table created" : "Changed outside feedberg",
              runId == null ? null : RunIds.start(runId),
              runId,
              causes(
                  version.changes(),
                  run == null ? List.of() : run.drift(),
                  feed -> files(survey, feed, runId))));
    }
    left.forEach(
        (runId, run) ->
            steps.add(
                new Step(
                    name,
                    run.schemaIdAfter(),
                    "Drift",
                    run.startedAt(),
                    runId,
                    causes(List.of(), run.drift(), feed -> files(survey, feed, runId)))));
  }

  private static List<Cause> causes(
      List<SchemaChange> changes, List<Drift> drift, UnaryOperator<String> files) {
    Map<String, Cause> byFeed = new LinkedHashMap<>();
    Function<String, Cause> start =
        feed -> new Cause(feed.isEmpty() ? null : feed, files.apply(feed), new ArrayList<>());
    for (Drift change : drift) {
      byFeed
          .computeIfAbsent(change.feed(), start)
          .lines
          .add(
              new Line(
                  change.field(),
                  Words.drift(change) + (change.file() == null ? "" : " in " + change.file()),
                  change));
    }
    for (SchemaChange change : changes) {
      byFeed
          .computeIfAbsent(Objects.requireNonNullElse(change.feed(), ""), start)
          .lines
          .add(new Line(change.column(), Words.change(change), null));
    }
    return List.copyOf(byFeed.values());
  }

  private static String files(FeedSurvey survey, String feed, @Nullable String runId) {
    List<String> names =
        survey.deliveries(feed).stream()
            .filter(delivery -> delivery.runId().equals(runId) && !delivery.arrival().isFailed())
            .map(delivery -> delivery.arrival().path())
            .filter(path -> !path.isEmpty())
            .distinct()
            .toList();
    return names.size() <= FILES_NAMED
        ? String.join(", ", names)
        : Words.count(names.size(), "file")
            + ", "
            + names.get(0)
            + " to "
            + names.get(names.size() - 1);
  }

  /** Newest first. A schema without a date stands just after the one that it followed. */
  List<Step> steps() {
    IdentityHashMap<Step, Instant> order = new IdentityHashMap<>();
    Map<String, Instant> previous = new HashMap<>();
    for (Step step : steps) {
      Instant at = step.at != null ? step.at : previous.getOrDefault(step.table, Instant.MIN);
      previous.put(step.table, at);
      order.put(step, at);
    }
    List<Step> sorted = new ArrayList<>(steps);
    sorted.sort(Comparator.comparing(step -> order.getOrDefault(step, Instant.MIN)));
    Collections.reverse(sorted);
    return sorted;
  }

  List<Fold<Step>> parts() {
    return Fold.after(6, steps().stream().limit(MOST_STEPS).toList(), step -> "from before");
  }
}
