package io.feedberg.runlog;

import static io.feedberg.storage.RowType.TEXT;
import static io.feedberg.storage.RowType.TIME;

import io.feedberg.conform.Reject;
import io.feedberg.merge.Digest;
import io.feedberg.merge.Rejection;
import io.feedberg.storage.RowType;
import io.feedberg.table.IngestTables;
import io.feedberg.table.SideTable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import org.apache.iceberg.expressions.Expressions;

/** The table of rejected entries. Each is there once, under the run that first met it. */
public final class RejectTable {
  /**
   * A row.
   *
   * @param raw the entry's fields, as JSON
   */
  public record Rejected(
      String rejectId,
      String runId,
      Instant rejectedAt,
      String feed,
      String document,
      String position,
      String reason,
      String raw) {}

  public static final RowType<Rejected> ROW =
      new RowType<>(
              row ->
                  new Rejected(
                      row.get("reject_id"),
                      row.get("run_id"),
                      row.get("rejected_at"),
                      row.get("feed"),
                      row.get("document"),
                      row.get("position"),
                      row.get("reason"),
                      row.get("raw")))
          .with("reject_id", TEXT, Rejected::rejectId)
          .with("run_id", TEXT, Rejected::runId)
          .with("rejected_at", TIME, Rejected::rejectedAt)
          .with("feed", TEXT, Rejected::feed)
          .with("document", TEXT, Rejected::document)
          .with("position", TEXT, Rejected::position)
          .with("reason", TEXT, Rejected::reason)
          .with("raw", TEXT, Rejected::raw);

  private static final long CHARS_PER_COMMIT = 16L << 20;

  private final SideTable<Rejected> rows;

  public RejectTable(IngestTables tables) {
    rows = new SideTable<>(tables, "_rejects", ROW, "reject_id", Rejected::rejectId);
  }

  public SideTable<Rejected> rows() {
    return rows;
  }

  public void forEachOf(String runId, Consumer<Rejected> action) {
    rows.scan(Expressions.equal("run_id", runId), action);
  }

  public void write(String runId, Iterator<Rejection> rejects) {
    while (rejects.hasNext()) {
      List<Rejected> batch = new ArrayList<>();
      for (long chars = 0; chars < CHARS_PER_COMMIT && rejects.hasNext(); ) {
        Rejection reject = rejects.next();
        Reject entry = reject.entry();
        String id = Digest.of(reject.feed() + "\n" + entry.raw()).hex();
        batch.add(
            new Rejected(
                id,
                runId,
                reject.fetched(),
                reject.feed(),
                reject.document(),
                entry.position(),
                entry.reason(),
                entry.raw()));
        chars += 2L * entry.raw().length() + entry.reason().length();
      }
      rows.upsert(batch, (fresh, stored) -> false);
    }
  }
}
