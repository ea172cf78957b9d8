package io.feedberg.runlog;

import static io.feedberg.storage.RowType.COUNT;
import static io.feedberg.storage.RowType.FLAG;
import static io.feedberg.storage.RowType.INT;
import static io.feedberg.storage.RowType.LONG;
import static io.feedberg.storage.RowType.TEXT;
import static io.feedberg.storage.RowType.TIME;
import static io.feedberg.storage.RowType.list;
import static io.feedberg.storage.RowType.word;

import io.feedberg.drift.Drift;
import io.feedberg.merge.Counts;
import io.feedberg.poll.PollResult;
import io.feedberg.run.EntryCounts;
import io.feedberg.run.RunRecord;
import io.feedberg.run.RunRecord.FeedOutcome;
import io.feedberg.storage.RowType;
import io.feedberg.table.SchemaChange;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The run log's columns, which are also the members of a run's JSON. */
public final class RunRows {
  public static final RowType<SchemaChange> SCHEMA_CHANGE =
      new RowType<>(
              row ->
                  new SchemaChange(
                      row.get("schema_id"),
                      row.get("kind"),
                      row.get("column"),
                      row.get("type"),
                      row.get("previous"),
                      row.get("feed")))
          .with("schema_id", INT, SchemaChange::schemaId)
          .with("kind", word(SchemaChange.Kind.class), SchemaChange::kind)
          .with("column", TEXT, SchemaChange::column)
          .with("type", TEXT, SchemaChange::type)
          .with("previous", TEXT, SchemaChange::previous)
          .with("feed", TEXT, SchemaChange::feed);

  private static final RowType<Drift> DRIFT =
      new RowType<>(
              row ->
                  new Drift(
                      row.get("feed"),
                      row.get("field"),
                      row.get("kind"),
                      row.get("detail"),
                      row.get("file")))
          .with("feed", TEXT, Drift::feed)
          .with("field", TEXT, Drift::field)
          .with("kind", word(Drift.Kind.class), Drift::kind)
          .with("detail", TEXT, Drift::detail)
          .with("file", TEXT, Drift::file);

  private static final RowType<FeedOutcome> FEED =
      withCounts(
              new RowType<>(
                      row ->
                          new FeedOutcome(
                              row.get("name"),
                              row.get("status"),
                              row.get("error"),
                              row.get("essential"),
                              Set.of(),
                              counts(row),
                              row.get("rejected"),
                              null,
                              row.get("filtered"),
                              row.get("contract_version"),
                              row.get("notes")))
                  .with("name", TEXT, FeedOutcome::name)
                  .with("status", word(PollResult.Status.class), FeedOutcome::status)
                  .with("error", TEXT, FeedOutcome::error)
                  .with("essential", FLAG, FeedOutcome::essential))
          .with("contract_version", INT, FeedOutcome::contractVersion)
          .with("notes", list(TEXT), FeedOutcome::notes);

  public static final RowType<RunRecord> RUN =
      withCounts(
              new RowType<>(RunRows::run)
                  .with("run_id", TEXT, RunRecord::runId)
                  .with("status", word(RunRecord.Status.class), RunRecord::status)
                  .with("error", TEXT, RunRecord::error)
                  .with("started_at", TIME, RunRecord::startedAt)
                  .with("finished_at", TIME, RunRecord::finishedAt)
                  .with("engine", TEXT, RunRecord::engine)
                  .with("arguments", list(TEXT), RunRecord::arguments))
          .with("feeds_polled", INT, RunRecord::feedsPolled)
          .with("feeds_failed", INT, RunRecord::feedsFailed)
          .with("schema_id_before", INT, RunRecord::schemaIdBefore)
          .with("schema_id_after", INT, RunRecord::schemaIdAfter)
          .with("schema_changes", list(SCHEMA_CHANGE.asStruct()), RunRecord::schemaChanges)
          .with("drift", list(DRIFT.asStruct()), RunRecord::drift)
          .with("snapshot_id_before", LONG, RunRecord::snapshotIdBefore)
          .with("snapshot_id_after", LONG, RunRecord::snapshotIdAfter)
          .with("feeds", list(FEED.asStruct()), RunRecord::feeds);

  private RunRows() {}

  private static <T extends EntryCounts> RowType<T> withCounts(RowType<T> type) {
    return type.with("inserted", COUNT, T::inserted)
        .with("updated", COUNT, T::updated)
        .with("deleted", COUNT, T::deleted)
        .with("unchanged", COUNT, T::unchanged)
        .with("stale", COUNT, T::stale)
        .with("duplicates", COUNT, T::duplicates)
        .with("rejected", COUNT, T::rejected)
        .with("filtered", COUNT, T::filtered);
  }

  private static Counts counts(RowType.Cells row) {
    return new Counts(
        row.get("inserted"),
        row.get("updated"),
        row.get("deleted"),
        row.get("unchanged"),
        row.get("stale"),
        row.get("duplicates"));
  }

  private static RunRecord run(RowType.Cells row) {
    return new RunRecord(
        row.get("run_id"),
        row.get("status"),
        row.get("error"),
        row.get("started_at"),
        row.get("finished_at"),
        row.get("engine"),
        row.get("arguments"),
        counts(row),
        row.get("rejected"),
        row.get("filtered"),
        row.get("feeds_polled"),
        row.get("feeds_failed"),
        row.get("schema_id_before"),
        row.get("schema_id_after"),
        row.get("schema_changes"),
        row.get("drift"),
        row.get("snapshot_id_before"),
        row.get("snapshot_id_after"),
        row.get("feeds"),
        Map.of(),
        List.of());
  }
}
