package io.feedberg.alert;

import io.feedberg.config.Webhook;
import io.feedberg.storage.Scans;
import io.feedberg.storage.Snapshots;
import io.feedberg.storage.StrictTransaction;
import io.feedberg.table.IngestTables;
import io.feedberg.table.SideTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;

/** The table with an {@link Outbox} for every webhook. */
public final class AlertTable {
  private static final String WEBHOOK = "webhook";

  private final SideTable<Outbox> rows;

  public AlertTable(IngestTables tables) {
    rows = new SideTable<>(tables, "_alerts", Outbox.ROW, WEBHOOK, Outbox::webhook);
  }

  public SideTable<?> rows() {
    return rows;
  }

  /** Changes one webhook's row, and returns it. A row that stays the same costs no commit. */
  Outbox update(Webhook webhook, UnaryOperator<Outbox> change) {
    return StrictTransaction.commit(
        rows.table(),
        transaction -> {
          List<Outbox> found = read(transaction, Expressions.equal(WEBHOOK, webhook.id()));
          Outbox before =
              found.isEmpty() ? new Outbox(webhook.id(), Map.of(), List.of(), null) : found.get(0);
          Outbox after = change.apply(before);
          if (!after.equals(before)) {
            rows.upsert(transaction, List.of(after), (fresh, stored) -> true);
          }
          return after;
        });
  }

  /** Removes these feeds' errors from the events that wait, since they quote values. */
  public void dropQuotes(Set<String> feeds) {
    UnaryOperator<Event> clear =
        event ->
            event.feed() != null && feeds.contains(event.feed()) ? event.withoutQuotes() : event;
    rows.find().ifPresent(table -> changePending(table, clear));
  }

  /** It always adds a snapshot, so that a run which read the rows before cannot put them back. */
  private void changePending(Table table, UnaryOperator<Event> change) {
    table.refresh();
    StrictTransaction.commit(
        table,
        transaction -> {
          Snapshots.appendEmpty(transaction.table(), Map.of());
          List<Outbox> changed =
              read(transaction, Expressions.alwaysTrue()).stream()
                  .map(outbox -> outbox.withPending(change))
                  .toList();
          return changed.isEmpty() ? 0 : rows.upsert(transaction, changed, (fresh, stored) -> true);
        });
  }

  private List<Outbox> read(StrictTransaction transaction, Expression filter) {
    List<Outbox> found = new ArrayList<>();
    rows.read(transaction.table(), Scans.files(transaction.table(), filter), filter, found::add);
    return found;
  }
}
