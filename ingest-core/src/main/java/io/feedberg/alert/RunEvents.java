package io.feedberg.alert;

import io.feedberg.config.Checksum;
import io.feedberg.config.Webhook.Topic;
import io.feedberg.drift.Drift;
import io.feedberg.merge.MergeResult;
import io.feedberg.poll.PollResult;
import io.feedberg.run.RunRecord;
import io.feedberg.run.RunRecord.FeedOutcome;
import io.feedberg.table.SchemaChange;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Finds the events in one table's record. A failure and a reject last from run to run, so they are
 * kept as conditions, and only a change in those is an event.
 */
final class RunEvents {
  static final String RUN_FAILING = "run failing";

  private final String table;
  private final RunRecord run;
  private final Map<String, String> conditions;
  private final List<Event> events = new ArrayList<>();

  /** Takes the conditions before the run, each with what tells one case of it from the next. */
  RunEvents(String table, RunRecord run, Map<String, String> before) {
    this.table = table;
    this.run = run;
    this.conditions = new TreeMap<>(before);
    if (run.error() != null && begins(RUN_FAILING, "")) {
      add(Topic.FAILING, null, null, "the run failed: " + run.error());
    } else if (run.error() == null
        && run.status() != RunRecord.Status.INTERRUPTED
        && ends(RUN_FAILING)) {
      add(Topic.RECOVERED, null, null, "runs work again");
    }
    run.feeds().forEach(this::health);
    run.drift().forEach(drift -> add(Topic.DRIFT, drift.feed(), drift.field(), describe(drift)));
    // A change without a feed is one of feedberg's own columns.
    run.schemaChanges().stream()
        .filter(change -> change.feed() != null)
        .forEach(change -> add(Topic.SCHEMA, change.feed(), change.column(), describe(change)));
    run.feeds().forEach(this::rejects);
  }

  List<Event> events() {
    return events;
  }

  Map<String, String> conditions() {
    return conditions;
  }

  /** A guard or a contract that stops a feed is news, also if the feed was failing before. */
  private void health(FeedOutcome feed) {
    String failing = "failing " + feed.name();
    if (feed.status() == PollResult.Status.FAILED) {
      if (begins(failing, withCauses(conditions.getOrDefault(failing, ""), feed))) {
        add(Topic.FAILING, feed.name(), null, "failing: " + feed.error());
      }
    } else if (feed.status() != PollResult.Status.DEFERRED && ends(failing)) {
      add(Topic.RECOVERED, feed.name(), null, "recovered");
    }
  }

  /** All that has refused the feed since it began to fail, so that each cause is told once. */
  private static String withCauses(String told, FeedOutcome feed) {
    return Arrays.stream(MergeResult.Cause.values())
        .filter(cause -> feed.refusedBy().contains(cause) || told.contains(cause.name()))
        .map(MergeResult.Cause::name)
        .collect(Collectors.joining(","));
  }

  /** The reason may quote a value, which is neither stored here nor sent. */
  private void rejects(FeedOutcome feed) {
    String rejecting = "rejecting " + feed.name();
    if (feed.rejected() == 0) {
      if (feed.status() == PollResult.Status.OK) {
        ends(rejecting);
      }
      return;
    }
    String file = Objects.requireNonNullElse(feed.rejectedFrom(), feed.name());
    if (begins(rejecting, file)) {
      add(
          Topic.REJECTS,
          feed.name(),
          null,
          "%d %s rejected, from %s; see `feedberg runs %s`"
              .formatted(
                  feed.rejected(), feed.rejected() == 1 ? "entry" : "entries", file, run.runId()));
    }
  }

  private boolean begins(String condition, String variant) {
    return !variant.equals(conditions.put(condition, variant));
  }

  private boolean ends(String condition) {
    return conditions.remove(condition) != null;
  }

  private static String describe(Drift drift) {
    String what =
        switch (drift.kind()) {
          case RENAMED -> "is " + drift.detail();
          case APPEARED -> "is new, " + drift.detail();
          case VANISHED -> "is gone, and " + drift.detail();
          case EMPTIED, RESHAPED -> drift.detail();
        };
    return drift.field() + " " + what + (drift.file() == null ? "" : ", since " + drift.file());
  }

  private static String describe(SchemaChange change) {
    return switch (change.kind()) {
      case ADDED -> "new column " + change.column() + " (" + change.type() + ")";
      case RENAMED -> "column " + change.previous() + " is now " + change.column();
      case RETYPED -> "column " + change.column() + " is now " + change.type();
      case DROPPED -> "column " + change.column() + " is dropped";
    };
  }

  private void add(Topic topic, @Nullable String feed, @Nullable String field, String detail) {
    String id =
        Checksum.of(Arrays.asList(run.runId(), table, topic, feed, field, detail).toString());
    events.add(new Event(id, topic, table, feed, field, detail, run.runId(), run.startedAt()));
  }
}
