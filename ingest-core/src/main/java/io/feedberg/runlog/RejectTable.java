package io.feedberg.runlog;

import static io.feedberg.storage.RowType.TEXT;
import static io.feedberg.storage.RowType.TIME;

import io.feedberg.conform.Reject;
import io.feedberg.merge.Digest;
import io.feedberg.merge.Rejection;
import io.feedberg.storage.RowType;
import io.feedberg.storage.Scans;
import io.feedberg.table.IngestTables;
import io.feedberg.table.RowKey;
import io.feedberg.table.SideTable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.iceberg.expressions.Expressions;
import org.jspecify.annotations.Nullable;

/** The table of rejected entries. Each is there once, under the run that first met it. */
public final class RejectTable {
  /**
   * A row.
   *
   * @param raw the entry's fields, as JSON
   * @param entryId null where its key could not be read
   * @param resolvedBy the run that has since loaded the entry
   */
  public record Rejected(
      String rejectId,
      String runId,
      Instant rejectedAt,
      String feed,
      String document,
      String position,
      String reason,
      String raw,
      @Nullable String entryId,
      @Nullable String resolvedBy) {
    public Optional<RowKey> key() {
      return Optional.ofNullable(entryId).map(id -> new RowKey(feed, id));
    }
  }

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
                      row.get("raw"),
                      row.get("entry_id"),
                      row.get("resolved_by")))
          .with("reject_id", TEXT, Rejected::rejectId)
          .with("run_id", TEXT, Rejected::runId)
          .with("rejected_at", TIME, Rejected::rejectedAt)
          .with("feed", TEXT, Rejected::feed)
          .with("document", TEXT, Rejected::document)
          .with("position", TEXT, Rejected::position)
          .with("reason", TEXT, Rejected::reason)
          .with("raw", TEXT, Rejected::raw)
          .with("entry_id", TEXT, Rejected::entryId)
          .with("resolved_by", TEXT, Rejected::resolvedBy);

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

  /** Without their texts, since there may be many. */
  public List<Rejected> unresolved(Set<String> feeds) {
    List<Rejected> open = new ArrayList<>();
    rows.scan(
        Scans.among("feed", feeds),
        reject -> {
          if (reject.resolvedBy == null && feeds.contains(reject.feed)) {
            open.add(
                new Rejected(
                    reject.rejectId,
                    reject.runId,
                    reject.rejectedAt,
                    reject.feed,
                    reject.document,
                    "",
                    "",
                    "",
                    reject.entryId,
                    null));
          }
        });
    return open;
  }

  public void resolve(String runId, List<Rejected> rejects) {
    Set<String> ids = rejects.stream().map(Rejected::rejectId).collect(Collectors.toSet());
    List<Rejected> resolved = new ArrayList<>();
    if (!ids.isEmpty()) {
      rows.scan(
          Scans.among("reject_id", ids),
          reject -> {
            if (ids.contains(reject.rejectId)) {
              resolved.add(
                  new Rejected(
                      reject.rejectId,
                      reject.runId,
                      reject.rejectedAt,
                      reject.feed,
                      reject.document,
                      reject.position,
                      reject.reason,
                      reject.raw,
                      reject.entryId,
                      runId));
            }
          });
    }
    rows.upsert(resolved, (fresh, stored) -> true);
  }

  /**
   * Stores those that are new, or that had been resolved.
   *
   * @param known hears the ID of each that was there already
   */
  public void write(String runId, Iterator<Rejection> rejects, Consumer<String> known) {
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
                entry.raw(),
                entry.id(),
                null));
        chars += 2L * entry.raw().length() + entry.reason().length();
      }
      rows.upsert(
          batch,
          (fresh, stored) -> {
            known.accept(stored.rejectId);
            return stored.resolvedBy != null;
          });
    }
  }
}
