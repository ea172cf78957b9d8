package io.feedberg.alert;

import io.feedberg.config.CatalogSettings;
import io.feedberg.config.Causes;
import io.feedberg.config.Webhook;
import io.feedberg.maintenance.TableMaintenance;
import io.feedberg.run.RunRecord;
import io.feedberg.table.IngestTables;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.iceberg.Table;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One table's part of the message to one webhook, from storing its events to their delivery. */
final class Dispatch {
  private static final Logger LOG = LoggerFactory.getLogger(Dispatch.class);

  /** A run that dies while it is sending keeps the others from doing so for this long. */
  private static final Duration CLAIM = Duration.ofMinutes(1);

  private final CatalogSettings table;
  private final Webhook webhook;
  private final OutageMarker marker;
  private List<Event> events = List.of();
  private boolean isStored;

  Dispatch(CatalogSettings table, Webhook webhook, Map<String, String> environment) {
    this.table = table;
    this.webhook = webhook;
    this.marker = OutageMarker.of(table, webhook, environment);
  }

  /** What this run is to send. */
  List<Event> events() {
    return events;
  }

  /** Stores the run's events. If that fails, they get one try. */
  void prepare(RunRecord run) {
    Map<String, String> local = marker.isSet() ? Map.of(RunEvents.RUN_FAILING, "") : Map.of();
    if (run.schemaIdAfter() != null) {
      try (IngestTables tables = IngestTables.open(table)) {
        store(tables, run, local);
        return;
      } catch (RuntimeException e) {
        LOG.warn("Cannot store the events for {}: {}", webhook, Causes.oneLine(e));
      }
    }
    if (run.error() != null && !webhook.events().contains(Webhook.Topic.FAILING)) {
      marker.set();
    }
    // The feeds' conditions are unknown now. The next run that knows them tells of those.
    events = wanted(new RunEvents(table.table(), run.withFeeds(List.of()), local));
  }

  private void store(IngestTables tables, RunRecord run, Map<String, String> local) {
    Instant now = run.finishedAt().truncatedTo(ChronoUnit.MILLIS);
    // The random part tells this run's claim from that of one which ended at the same moment.
    Instant until =
        now.plus(CLAIM).minus(ThreadLocalRandom.current().nextInt(1_000_000), ChronoUnit.MICROS);
    Outbox stored =
        new AlertTable(tables)
            .update(
                webhook,
                outbox -> {
                  Map<String, String> before = new HashMap<>(outbox.conditions());
                  before.putAll(local);
                  RunEvents found = new RunEvents(table.table(), run, before);
                  return outbox.plus(found.conditions(), wanted(found)).claimed(now, until);
                });
    marker.clear();
    isStored = true;
    events = until.equals(stored.sendingUntil()) ? stored.pending() : List.of();
  }

  private List<Event> wanted(RunEvents found) {
    return found.events().stream()
        .filter(event -> webhook.events().contains(event.event()))
        .toList();
  }

  void delivered() {
    if (isStored) {
      release(events);
      return;
    }
    for (Event event : events) {
      if (event.event() == Webhook.Topic.FAILING) {
        marker.set();
      } else if (event.event() == Webhook.Topic.RECOVERED) {
        marker.clear();
      }
    }
  }

  void failed() {
    if (isStored) {
      release(List.of());
    }
  }

  private void release(List<Event> delivered) {
    try (IngestTables tables = IngestTables.open(table)) {
      new AlertTable(tables).update(webhook, outbox -> outbox.released(delivered));
      for (Table alerts : tables.opened()) {
        Event last = events.get(events.size() - 1);
        new TableMaintenance(alerts, last.runId(), Instant.now()).doWhatIsDue();
      }
    } catch (RuntimeException e) {
      LOG.warn("Cannot record what {} got, so it may get it again: {}", webhook, Causes.oneLine(e));
    }
  }
}
