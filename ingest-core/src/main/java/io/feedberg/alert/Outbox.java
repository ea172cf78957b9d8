package io.feedberg.alert;

import static io.feedberg.storage.RowType.TEXT;
import static io.feedberg.storage.RowType.TIME;
import static io.feedberg.storage.RowType.list;

import io.feedberg.storage.RowType;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A row of the alerts table: what one webhook has been told of, and what it has yet to get.
 *
 * @param sendingUntil while one run is sending, an overlapping one only adds to {@code pending}
 */
record Outbox(
    String webhook,
    Map<String, String> conditions,
    List<Event> pending,
    @Nullable Instant sendingUntil) {

  private static final int MOST_PENDING = 10_000;

  private static final RowType<Map.Entry<String, String>> CONDITION =
      new RowType<Map.Entry<String, String>>(row -> Map.entry(row.get("name"), row.get("variant")))
          .with("name", TEXT, Map.Entry::getKey)
          .with("variant", TEXT, Map.Entry::getValue);

  static final RowType<Outbox> ROW =
      new RowType<>(
              row ->
                  new Outbox(
                      row.get("webhook"),
                      row.<List<Map.Entry<String, String>>>get("conditions").stream()
                          .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)),
                      row.get("pending"),
                      row.get("sending_until")))
          .with("webhook", TEXT, Outbox::webhook)
          .with(
              "conditions",
              list(CONDITION.asStruct()),
              box -> List.copyOf(box.conditions.entrySet()))
          .with("pending", list(Event.ROW.asStruct()), Outbox::pending)
          .with("sending_until", TIME, Outbox::sendingUntil);

  Outbox plus(Map<String, String> now, List<Event> events) {
    List<Event> all =
        Stream.concat(pending.stream(), events.stream())
            .skip(Math.max(0, pending.size() + events.size() - MOST_PENDING))
            .toList();
    return new Outbox(webhook, now, all, sendingUntil);
  }

  /** Takes the sending on until then, unless there is nothing to send or another run has. */
  Outbox claimed(Instant now, Instant until) {
    return pending.isEmpty() || (sendingUntil != null && sendingUntil.isAfter(now))
        ? this
        : new Outbox(webhook, conditions, pending, until);
  }

  Outbox withPending(UnaryOperator<Event> change) {
    return new Outbox(webhook, conditions, pending.stream().map(change).toList(), sendingUntil);
  }

  Outbox released(List<Event> delivered) {
    Set<String> done = delivered.stream().map(Event::id).collect(Collectors.toSet());
    return new Outbox(
        webhook,
        conditions,
        pending.stream().filter(event -> !done.contains(event.id())).toList(),
        null);
  }
}
