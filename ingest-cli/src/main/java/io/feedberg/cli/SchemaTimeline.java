package io.feedberg.cli;

import io.feedberg.cli.output.Words;
import io.feedberg.runlog.RunLog;
import io.feedberg.table.ColumnMapping;
import io.feedberg.table.IngestTables;
import io.feedberg.table.RunIds;
import io.feedberg.table.SchemaChange;
import io.feedberg.table.SchemaHistory;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** The schema's history, and for one feed its drift too, as one list in order of time. */
final class SchemaTimeline {

  /** One line of the story. A schema that was made outside feedberg has no run and no date. */
  record Event(
      @Nullable Integer schemaId,
      @Nullable Instant at,
      @Nullable String runId,
      @Nullable String feed,
      @Nullable String column,
      String change) {}

  private SchemaTimeline() {}

  static List<Event> of(IngestTables tables, @Nullable String feed) {
    Table table = tables.existingEntries();
    List<Event> events = new ArrayList<>();
    for (SchemaHistory.Version version : SchemaHistory.of(table)) {
      String run = version.runId();
      Instant at = run == null ? null : RunIds.start(run);
      if (version.changes().isEmpty()) {
        events.add(
            new Event(
                version.schemaId(),
                at,
                run,
                null,
                null,
                events.isEmpty() ? "created" : "same columns"));
      }
      for (SchemaChange change : version.changes()) {
        events.add(
            new Event(
                version.schemaId(),
                at,
                run,
                change.feed(),
                change.column(),
                Words.change(change) + (run == null ? ", outside feedberg" : "")));
      }
    }
    if (feed == null) {
      return events;
    }
    events.removeIf(event -> !feed.equals(event.feed) && !isColumnOf(table, event, feed));
    new RunLog(tables)
        .forEach(
            run ->
                run.drift().stream()
                    .filter(drift -> drift.feed().equals(feed))
                    .forEach(
                        drift ->
                            events.add(
                                new Event(
                                    run.schemaIdAfter(),
                                    run.startedAt(),
                                    run.runId(),
                                    feed,
                                    drift.field(),
                                    "drift: " + Words.drift(drift)))));
    events.sort(
        Comparator.comparing(
                Event::schemaId, Comparator.nullsLast(Comparator.<Integer>naturalOrder()))
            .thenComparing(Event::at, Comparator.nullsFirst(Comparator.naturalOrder())));
    return events;
  }

  /** A person's rename of a column belongs to the story of the feed that brought it. */
  private static boolean isColumnOf(Table table, Event event, String feed) {
    Types.NestedField column =
        event.column == null || event.schemaId == null
            ? null
            : SchemaHistory.schema(table, event.schemaId)
                .asStruct()
                .field(event.column.split("\\.", -1)[0]);
    ColumnMapping mapping =
        column == null ? null : ColumnMapping.of(table.properties(), column.fieldId());
    return mapping != null && mapping.feed().equals(feed);
  }
}
