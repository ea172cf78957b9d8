package io.feedberg.run;

import io.feedberg.conform.Reject;
import io.feedberg.merge.Digest;
import io.feedberg.merge.Origin;
import io.feedberg.table.IngestTables;
import io.feedberg.table.SideTable;
import java.io.Serializable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import org.apache.iceberg.expressions.Expressions;

/**
 * The table of entries that were set aside. Each is there once, under the run that first met it.
 */
public final class RejectTable {

  /**
   * A row, whose columns are named after these components.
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
      String raw)
      implements Serializable {

    public static Rejected of(String runId, Origin origin, Reject reject) {
      String id = Digest.of(origin.feed() + "\n" + reject.raw()).hex();
      return new Rejected(
          id,
          runId,
          origin.fetched(),
          origin.feed(),
          origin.document(),
          reject.position(),
          reject.reason(),
          reject.raw());
    }
  }

  private static final long CHARS_PER_COMMIT = 16L << 20;

  private final SideTable<Rejected> rows;

  public RejectTable(IngestTables tables) {
    rows = new SideTable<>(tables, "_rejects", Rejected.class, "reject_id", Rejected::rejectId);
  }

  public SideTable<Rejected> rows() {
    return rows;
  }

  public void forEachOf(RunRecord run, Consumer<Rejected> action) {
    rows.scan(Expressions.equal("run_id", run.runId()), action);
  }

  void write(Iterator<Rejected> rejects) {
    while (rejects.hasNext()) {
      List<Rejected> batch = new ArrayList<>();
      for (long chars = 0; chars < CHARS_PER_COMMIT && rejects.hasNext(); ) {
        Rejected reject = rejects.next();
        batch.add(reject);
        chars += 2L * reject.raw().length() + reject.reason().length();
      }
      rows.upsert(batch, (fresh, stored) -> false);
    }
  }
}
