package io.feedberg.alert;

import static io.feedberg.storage.RowType.TEXT;
import static io.feedberg.storage.RowType.TIME;
import static io.feedberg.storage.RowType.word;

import io.feedberg.config.Webhook;
import io.feedberg.run.RunRecord;
import io.feedberg.storage.RowType;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One change of state.
 *
 * @param id stays the same if the event has to be sent again
 * @param feed null where the run as a whole failed or recovered
 * @param field for drift, the field; for a change of schema, the column
 */
record Event(
    String id,
    Webhook.Topic event,
    String table,
    @Nullable String feed,
    @Nullable String field,
    String detail,
    String runId,
    Instant time) {

  static final RowType<Event> ROW =
      new RowType<>(
              row ->
                  new Event(
                      row.get("id"),
                      row.get("event"),
                      row.get("table"),
                      row.get("feed"),
                      row.get("field"),
                      row.get("detail"),
                      row.get("run_id"),
                      row.get("time")))
          .with("id", TEXT, Event::id)
          .with("event", word(Webhook.Topic.class), Event::event)
          .with("table", TEXT, Event::table)
          .with("feed", TEXT, Event::feed)
          .with("field", TEXT, Event::field)
          .with("detail", TEXT, Event::detail)
          .with("run_id", TEXT, Event::runId)
          .with("time", TIME, Event::time);

  /** Only a failure's text may quote a value. */
  Event withoutQuotes() {
    return event == Webhook.Topic.FAILING
        ? new Event(id, event, table, feed, field, "failing: " + RunRecord.ERASED, runId, time)
        : this;
  }

  String subject() {
    return feed == null ? table : feed;
  }
}
