package io.feedberg.merge;

import io.feedberg.drift.Drift;
import io.feedberg.table.SchemaChange;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;

/**
 * What one merge did.
 *
 * @param counts by feed
 * @param refusals the feeds that were left out
 * @param notes by feed, what else a person should know
 * @param samples some of the changes, in a dry run
 */
public record MergeResult(
    Map<String, Counts> counts,
    Map<String, Refusal> refusals,
    Map<String, List<String>> notes,
    List<Drift> drift,
    List<Effect.Sample> samples,
    List<SchemaChange> schemaChanges,
    Position before,
    Position after) {

  /** Why a feed, or one of its deliveries, was not merged. */
  public record Refusal(String reason, Cause cause) {}

  public enum Cause {
    SETTINGS,
    CONTRACT,
    GUARD
  }

  /** Where the entries table stood. */
  public record Position(int schemaId, @Nullable Long snapshotId) {
    public static Position of(Table table) {
      Snapshot snapshot = table.currentSnapshot();
      return new Position(
          table.schema().schemaId(), snapshot == null ? null : snapshot.snapshotId());
    }
  }
}
