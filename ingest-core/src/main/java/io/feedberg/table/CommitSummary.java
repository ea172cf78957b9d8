package io.feedberg.table;

import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.Snapshot;

/**
 * What a snapshot says of the run that made it: enough to write the run into the log if it dies.
 *
 * @param engine {@code local} or {@code spark} for a merge, else the command's name or {@link
 *     #MAINTENANCE}
 */
public record CommitSummary(
    String runId,
    String engine,
    int schemaIdBefore,
    int schemaIdAfter,
    long inserted,
    long updated,
    long deleted) {
  public static final String RENAME = "rename";

  public static final String RETYPE = "retype";
  public static final String UNDO = "undo";
  public static final String ERASE = "erase";
  public static final String MAINTENANCE = "upkeep";

  private static final String RUN_ID = "feedberg.run-id";
  private static final String ENGINE = "feedberg.engine";
  private static final String SCHEMA_BEFORE = "feedberg.schema-id-before";
  private static final String SCHEMA_AFTER = "feedberg.schema-id-after";
  private static final String INSERTED = "feedberg.inserted";
  private static final String UPDATED = "feedberg.updated";
  private static final String DELETED = "feedberg.deleted";

  public Map<String, String> toProperties() {
    return Map.of(
        RUN_ID,
        runId,
        ENGINE,
        engine,
        SCHEMA_BEFORE,
        String.valueOf(schemaIdBefore),
        SCHEMA_AFTER,
        String.valueOf(schemaIdAfter),
        INSERTED,
        String.valueOf(inserted),
        UPDATED,
        String.valueOf(updated),
        DELETED,
        String.valueOf(deleted));
  }

  public static Optional<CommitSummary> of(Snapshot snapshot) {
    Map<String, String> summary = snapshot.summary();
    if (summary == null || !summary.containsKey(RUN_ID)) {
      return Optional.empty();
    }
    return Optional.of(
        new CommitSummary(
            summary.get(RUN_ID),
            summary.getOrDefault(ENGINE, ""),
            Integer.parseInt(summary.get(SCHEMA_BEFORE)),
            Integer.parseInt(summary.get(SCHEMA_AFTER)),
            Long.parseLong(summary.get(INSERTED)),
            Long.parseLong(summary.get(UPDATED)),
            Long.parseLong(summary.getOrDefault(DELETED, "0"))));
  }

  public static boolean isMerge(Snapshot snapshot) {
    return of(snapshot).filter(summary -> !summary.engine.equals(RENAME)).isPresent();
  }
}
