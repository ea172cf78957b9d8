package io.feedberg.merge;

import io.feedberg.changelog.RowChange;
import io.feedberg.storage.RowJson;
import io.feedberg.table.Columns;
import java.io.Serializable;
import java.util.Map;
import org.apache.iceberg.data.Record;
import org.jspecify.annotations.Nullable;

/**
 * What one version did to its row.
 *
 * @param before null for an insert
 * @param after null for a delete
 */
public record Effect(SourceDocument document, @Nullable Record before, @Nullable Record after) {
  Counts counts() {
    return before == null ? Counts.INSERTED : after == null ? Counts.DELETED : Counts.UPDATED;
  }

  public RowChange toChange(Columns columns) {
    return RowChange.of(columns, before, after, document.delivery());
  }

  public Sample toSample(Columns columns) {
    RowChange change = toChange(columns);
    return new Sample(change.op(), change.feed(), change.id(), values(before), values(after));
  }

  private static Map<String, String> values(@Nullable Record row) {
    return row == null ? Map.of() : RowJson.cells(row);
  }

  /** One of the changes that a dry run would make, with each row's values as text. */
  public record Sample(
      RowChange.Op op,
      String feed,
      String id,
      Map<String, String> before,
      Map<String, String> after)
      implements Serializable {}
}
