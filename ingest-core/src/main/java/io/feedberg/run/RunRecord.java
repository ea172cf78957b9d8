package io.feedberg.run;

import io.feedberg.drift.Drift;
import io.feedberg.merge.Counts;
import io.feedberg.merge.Effect;
import io.feedberg.merge.MergeResult;
import io.feedberg.poll.PollResult;
import io.feedberg.table.SchemaChange;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a run did. It is also a row of the run log.
 *
 * @param error why the run as a whole failed
 * @param filtered entries outside {@code --since} and {@code --until}
 * @param schemaIdBefore null only where the table could not be opened
 * @param snapshotIdAfter the table as the run left it; null while it has no snapshot
 * @param feeds every feed's outcome; the log keeps those that are {@linkplain FeedOutcome#isNews
 *     news}
 * @param tables for a run that filled several, each one's own record, with its schema and snapshot
 *     IDs
 * @param samples in a dry run, some of the changes
 */
public record RunRecord(
    String runId,
    Status status,
    @Nullable String error,
    Instant startedAt,
    Instant finishedAt,
    String engine,
    List<String> arguments,
    Counts counts,
    long rejected,
    long filtered,
    int feedsPolled,
    int feedsFailed,
    @Nullable Integer schemaIdBefore,
    @Nullable Integer schemaIdAfter,
    List<SchemaChange> schemaChanges,
    List<Drift> drift,
    @Nullable Long snapshotIdBefore,
    @Nullable Long snapshotIdAfter,
    List<FeedOutcome> feeds,
    Map<String, RunRecord> tables,
    List<Effect.Sample> samples)
    implements EntryCounts {
  /** What {@code erase} leaves of a feed's error. */
  public static final String ERASED = "its message was erased";

  /**
   * For a run that changed a table without reading any feed, or that is known only by its
   * snapshots.
   */
  public static RunRecord withoutFeeds(
      String runId,
      Status status,
      Instant startedAt,
      Instant finishedAt,
      String engine,
      List<String> arguments,
      Counts counts,
      List<SchemaChange> schemaChanges,
      MergeResult.Position before,
      MergeResult.Position after) {
    return new RunRecord(
        runId,
        status,
        null,
        startedAt,
        finishedAt,
        engine,
        arguments,
        counts,
        0,
        0,
        0,
        0,
        before.schemaId(),
        after.schemaId(),
        schemaChanges,
        List.of(),
        before.snapshotId(),
        after.snapshotId(),
        List.of(),
        Map.of(),
        List.of());
  }

  public enum Status {
    OK,
    /** Some feeds failed, and the others are committed. */
    PARTIAL,
    /** The run failed, or every feed did. */
    FAILED,
    /** It was told to stop. What it had read by then is committed, if there was time. */
    INTERRUPTED,
    /** It committed and then died. A later run wrote this record from its snapshots. */
    RECOVERED
  }

  /**
   * What became of one feed.
   *
   * @param essential it failed, and is required or broke its contract
   * @param refusedBy what kept its entries out in this run; the log does not keep it
   * @param rejectedFrom the document of its first reject; the log does not keep it
   */
  public record FeedOutcome(
      String name,
      PollResult.Status status,
      @Nullable String error,
      boolean essential,
      Set<MergeResult.Cause> refusedBy,
      Counts counts,
      long rejected,
      @Nullable String rejectedFrom,
      long filtered,
      @Nullable Integer contractVersion,
      List<String> notes)
      implements EntryCounts {

    /** Without the texts that may quote a value. */
    public FeedOutcome withoutQuotes() {
      return new FeedOutcome(
          name,
          status,
          error == null ? null : ERASED,
          essential,
          refusedBy,
          counts,
          rejected,
          rejectedFrom,
          filtered,
          contractVersion,
          List.of());
    }

    public boolean isNews() {
      return status == PollResult.Status.FAILED
          || status == PollResult.Status.DEFERRED
          || counts.changed() + counts.stale() + counts.duplicates() + rejected + filtered > 0
          || contractVersion != null
          || !notes.isEmpty();
    }
  }

  public RunRecord withFeeds(List<FeedOutcome> kept) {
    return new RunRecord(
        runId,
        status,
        error,
        startedAt,
        finishedAt,
        engine,
        arguments,
        counts,
        rejected,
        filtered,
        feedsPolled,
        feedsFailed,
        schemaIdBefore,
        schemaIdAfter,
        schemaChanges,
        drift,
        snapshotIdBefore,
        snapshotIdAfter,
        kept,
        tables,
        samples);
  }
}
