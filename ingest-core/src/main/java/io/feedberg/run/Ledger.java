package io.feedberg.run;

import io.feedberg.config.Causes;
import io.feedberg.config.Contract;
import io.feedberg.merge.Counts;
import io.feedberg.merge.MergeResult;
import io.feedberg.poll.FeedState;
import io.feedberg.poll.PollResult;
import io.feedberg.run.RunRecord.FeedOutcome;
import io.feedberg.table.SchemaChange;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.CancellationException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Adds up what a run has done, into its record and each feed's next row in the feeds table. */
final class Ledger {
  /** A feed's row is rewritten at least this often, to keep its last success near the truth. */
  private static final Duration STALE = Duration.ofMinutes(10);

  private final RunRequest request;
  private final Tables tables;
  private final Map<String, Counts> counts = new HashMap<>();
  private final Map<String, Long> rejected = new HashMap<>();
  private final Map<String, String> firstReject = new HashMap<>();
  private final Map<String, String> refusals = new HashMap<>();
  private final Map<String, PollResult> settled = new TreeMap<>();
  private final List<SchemaChange> schemaChanges = new ArrayList<>();
  private MergeResult.@Nullable Position before;
  private MergeResult.@Nullable Position after;

  Ledger(RunRequest request, Tables tables) {
    this.request = request;
    this.tables = tables;
  }

  void add(MergeResult merged) {
    merged.counts().forEach((feed, more) -> counts.merge(feed, more, Counts::plus));
    refusals.putAll(merged.refusals());
    merged.schemaChanges().stream()
        .filter(change -> !schemaChanges.contains(change))
        .forEach(schemaChanges::add);
    before = before == null ? merged.before() : before;
    after = merged.after();
  }

  void add(RejectTable.Rejected reject) {
    rejected.merge(reject.feed(), 1L, Long::sum);
    firstReject.putIfAbsent(
        reject.feed(),
        "set aside " + reject.position() + " of " + reject.document() + ": " + reject.reason());
  }

  /**
   * A feed whose contract the table refused has loaded nothing, and must not remember that it has.
   */
  void settle(PollResult polled) {
    String refusal = refusals.get(polled.name());
    if (refusal == null) {
      settled.put(polled.name(), polled);
      return;
    }
    FeedState old = tables.state(polled.name());
    FeedState state =
        new FeedState(
            FeedState.Seen.NOTHING,
            new FeedState.Health(old.health().failures() + 1, refusal, null, false),
            old.fieldStatistics());
    settled.put(
        polled.name(),
        new PollResult(
            polled.name(),
            polled.feed(),
            PollResult.Status.FAILED,
            refusal,
            true,
            0,
            List.of(),
            List.of(),
            state));
  }

  boolean changedTheTable() {
    return before != null
        && after != null
        && !Objects.equals(before.snapshotId(), after.snapshotId());
  }

  /** The settled feeds' rows, or none where the stored ones say the same. */
  List<FeedStatus> statuses(String history) {
    List<FeedStatus> statuses =
        settled.values().stream().map(polled -> status(polled, history)).toList();
    return statuses.stream().anyMatch(this::isWorthWriting) ? statuses : List.of();
  }

  private FeedStatus status(PollResult polled, String history) {
    FeedStatus old = tables.status(polled.name());
    Instant now = request.start();
    boolean succeeded =
        polled.status() == PollResult.Status.OK
            || polled.status() == PollResult.Status.NOT_MODIFIED;
    // A backfill saves no validators, and after its edits the old ones describe another table.
    boolean isOutdated =
        !request.polling().window().isAll()
            && counts.getOrDefault(polled.name(), Counts.NONE).updated() > 0;
    FeedState state = isOutdated ? polled.state().withNothingSeen() : polled.state();
    return new FeedStatus(
        polled.name(),
        old == null ? now : old.firstPolled(),
        now,
        succeeded ? now : old == null ? null : old.lastSuccess(),
        hasNews(polled) ? now : old == null ? null : old.lastNews(),
        silence(polled),
        state.health(),
        history,
        state.seen(),
        state.fieldStatistics());
  }

  private boolean isWorthWriting(FeedStatus fresh) {
    FeedStatus old = tables.status(fresh.feed());
    return old == null
        || old.lastPolled().plus(STALE).isBefore(fresh.lastPolled())
        || !old.history().equals(fresh.history())
        || !Objects.equals(old.lastNews(), fresh.lastNews())
        || !Objects.equals(old.silence(), fresh.silence())
        || !old.state().equals(fresh.state());
  }

  private boolean hasNews(PollResult polled) {
    return counts.getOrDefault(polled.name(), Counts.NONE).changed() > 0;
  }

  private @Nullable String silence(PollResult polled) {
    Duration expected = polled.feed().expectEvery();
    FeedStatus old = tables.status(polled.name());
    if (expected == null || old == null || hasNews(polled) || !request.polling().window().isAll()) {
      return null;
    }
    Instant since = Objects.requireNonNullElse(old.lastNews(), old.firstPolled());
    return since.plus(expected).isBefore(request.start())
        ? "no news since "
            + since.truncatedTo(ChronoUnit.SECONDS)
            + ", which is longer than its expect_every"
        : null;
  }

  /**
   * The run's record.
   *
   * @param start where the entries table stood when the run began, if it could be opened
   */
  RunRecord record(
      String engine, MergeResult.@Nullable Position start, @Nullable Throwable failure) {
    List<FeedOutcome> feeds = settled.values().stream().map(this::outcome).toList();
    int failed =
        (int) feeds.stream().filter(feed -> feed.status() == PollResult.Status.FAILED).count();
    Counts total = counts.values().stream().reduce(Counts.NONE, Counts::plus);
    MergeResult.Position first = before != null ? before : start;
    MergeResult.Position last = after != null ? after : start;
    return new RunRecord(
        request.runId(),
        status(failure, feeds.size(), failed, total),
        failure == null || failure instanceof CancellationException
            ? null
            : request.secrets().redact(Causes.oneLine(failure)),
        request.start(),
        request.clock().instant(),
        engine,
        request.arguments().stream().map(request.secrets()::redact).toList(),
        total.inserted(),
        total.updated(),
        total.unchanged(),
        rejected.values().stream().mapToLong(Long::longValue).sum(),
        feeds.stream().mapToLong(FeedOutcome::filtered).sum(),
        feeds.size(),
        failed,
        first == null ? null : first.schemaId(),
        last == null ? null : last.schemaId(),
        List.copyOf(schemaChanges),
        settled.values().stream().flatMap(polled -> polled.drift().stream()).toList(),
        first == null ? null : first.snapshotId(),
        last == null ? null : last.snapshotId(),
        feeds);
  }

  private RunRecord.Status status(
      @Nullable Throwable failure, int feeds, int failed, Counts total) {
    if (request.stop().isRequested()) {
      return RunRecord.Status.INTERRUPTED;
    } else if (failure != null || (failed > 0 && failed == feeds && total.changed() == 0)) {
      return RunRecord.Status.FAILED;
    }
    return failed > 0 ? RunRecord.Status.PARTIAL : RunRecord.Status.OK;
  }

  private FeedOutcome outcome(PollResult polled) {
    String name = polled.name();
    String error =
        polled.error() != null || polled.status() == PollResult.Status.DEFERRED
            ? polled.error()
            : silence(polled);
    PollResult.Status status =
        error != null && polled.status() != PollResult.Status.DEFERRED
            ? PollResult.Status.FAILED
            : polled.status();
    Counts of = counts.getOrDefault(name, Counts.NONE);
    Contract contract = polled.feed().contract();
    return new FeedOutcome(
        name,
        status,
        error,
        status == PollResult.Status.FAILED && (polled.brokeContract() || polled.feed().required()),
        of.inserted(),
        of.updated(),
        of.unchanged(),
        rejected.getOrDefault(name, 0L),
        polled.filtered(),
        contract == null ? null : contract.version(),
        Stream.concat(polled.notes().stream(), Stream.ofNullable(firstReject.get(name))).toList());
  }
}
