package io.feedberg.merge;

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
 */
public record MergeResult(
    Map<String, Counts> counts,
    Map<String, Refusal> refusals,
    Map<String, List<String>> notes,
    List<SchemaChange> schemaChanges,
    Position before,
    Position after) {

  /**
   * Why nothing of a feed was merged.
   *
   * @param brokeContract whether the table cannot honour its contract
   */
  public record Refusal(String reason, boolean brokeContract) {}

  /** Where the entries table stood. */
  public record Position(int schemaId, @Nullable Long snapshotId) {
    public static Position of(Table table) {
      Snapshot snapshot = table.currentSnapshot();
      return new Position(
          table.schema().schemaId(), snapshot == null ? null : snapshot.snapshotId());
    }
  }
}
