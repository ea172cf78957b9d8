package io.feedberg.changelog;

import static io.feedberg.storage.RowType.INT;
import static io.feedberg.storage.RowType.LONG;
import static io.feedberg.storage.RowType.TEXT;
import static io.feedberg.storage.RowType.TIME;
import static io.feedberg.storage.RowType.word;

import io.feedberg.storage.RowType;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A row of the change log.
 *
 * @param cursor counts the table's changes from 1, in commit order
 * @param schemaId the entries table's schema that {@code before} has
 * @param undoes the run that this change takes back, if it does
 */
public record LoggedChange(
    long cursor,
    RowChange change,
    String runId,
    Instant changedAt,
    int schemaId,
    @Nullable String undoes) {
  public static final String CURSOR = "cursor";
  public static final String RUN_ID = "run_id";
  static final String ID = "id";
  static final String PUBLISHED = "published";

  static final RowType<LoggedChange> ROW =
      new RowType<>(
              row ->
                  new LoggedChange(
                      row.get(CURSOR),
                      new RowChange(
                          row.get("op"),
                          row.get("feed"),
                          row.get(ID),
                          row.get("source"),
                          row.get(PUBLISHED),
                          row.get("before")),
                      row.get(RUN_ID),
                      row.get("changed_at"),
                      row.get("schema_id"),
                      row.get("undoes")))
          .with(CURSOR, LONG, LoggedChange::cursor)
          .with("op", word(RowChange.Op.class), logged -> logged.change.op())
          .with("feed", TEXT, logged -> logged.change.feed())
          .with(ID, TEXT, logged -> logged.change.id())
          .with(RUN_ID, TEXT, LoggedChange::runId)
          .with("changed_at", TIME, LoggedChange::changedAt)
          .with("source", TEXT, logged -> logged.change.source())
          .with(PUBLISHED, TIME, logged -> logged.change.published())
          .with("before", TEXT, logged -> logged.change.before())
          .with("schema_id", INT, LoggedChange::schemaId)
          .with("undoes", TEXT, LoggedChange::undoes);
}
