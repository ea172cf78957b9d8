package io.feedberg.merge;

import io.feedberg.table.SchemaChange;
import io.feedberg.table.SchemaHistory;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;

/**
 * What one merge did.
 *
 * @param counts by feed
 * @param refusals feeds that were left out because the table cannot honour their contract, and why
 */
public record MergeResult(
    Map<String, Counts> counts,
    Map<String, String> refusals,
    List<SchemaChange> schemaChanges,
    Position before,
    Position after) {

  /** For a merge that has brought the table from {@code before} to where it is now. */
  public static MergeResult of(
      Map<String, Counts> counts, Map<String, String> refusals, Position before, Table table) {
    Position after = Position.of(table);
    return new MergeResult(
        counts,
        refusals,
        SchemaHistory.diff(table, before.schemaId(), after.schemaId()),
        before,
        after);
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
