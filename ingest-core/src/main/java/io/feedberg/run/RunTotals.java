package io.feedberg.run;

import io.feedberg.config.Causes;
import io.feedberg.config.Contract;
import io.feedberg.drift.Drift;
import io.feedberg.merge.Counts;
import io.feedberg.merge.Effect;
import io.feedberg.merge.MergeResult;
import io.feedberg.merge.Rejection;
import io.feedberg.poll.PollResult;
import io.feedberg.run.RunRecord.FeedOutcome;
import io.feedberg.state.FeedState;
import io.feedberg.state.FeedStatus;
import io.feedberg.table.SchemaChange;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CancellationException;
import java.util.stream.Stream;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.CloseableIterator;
import org.jspecify.annotations.Nullable;

/** Adds up what a run has done, into its record and each feed's next row in the feeds table. */
final class RunTotals {
  /** A feed's row is rewritten at least this often, to keep its last success near the truth. */
  static final Duration REWRITE_EVERY = Duration.ofMinutes(10);

  private record FirstReject(String document, String note) {
    static FirstReject of(Rejection reject) {
      return new FirstReject(
          reject.document(),
          "rejected %s of %s: %s"
              .formatted(reject.entry().position(), reject.document(), reject.entry().reason()));
    }
  }

  private final RunRequest request;
  private final String engine;
  private final RunTables tables;
  private final Map<String, Counts> counts = new HashMap<>();
  private final Map<String, Long> rejected = new HashMap<>();
  private final Map<String, FirstReject> firstReject = new HashMap<>();
  private final Map<String, List<String>> notes = new HashMap<>();
  private final Map<String, MergeResult.Refusal> refusals = new HashMap<>();
  private final Map<String, Set<MergeResult.Cause>> refusedBy = new HashMap<>();
  private final Map<String, PollResult> results = new TreeMap<>();
  private final List<SchemaChange> schemaChanges = new ArrayList<>();
  private final List<Drift> drift = new ArrayList<>();
  private final List<Effect.Sample> samples = new ArrayList<>();
  private MergeResult.@Nullable Position before;
  private MergeResult.@Nullable Position after;

  RunTotals(RunRequest request, String engine, RunTables tables) {
    this.request = request;
    this.engine = engine;
    this.tables = tables;
  }

  /** The same rejects, which are counted as they are taken. */
  Iterator<Rejection> counting(Iterator<Rejection> rejects) {
    return CloseableIterator.transform(
        CloseableIterator.withClose(rejects),
        reject -> {
          rejected.merge(reject.feed(), 1L, Long::sum);
          firstReject.computeIfAbsent(reject.feed(), feed -> FirstReject.of(reject));
          return reject;
        });
  }

  /** Takes a merge, and the feeds whose last entries it has committed. */
  void add(MergeResult merged, List<PollResult> finished) {
    merged.counts().forEach((feed, more) -> counts.merge(feed, more, Counts::plus));
    refusals.putAll(merged.refusals());
    merged.refusals().forEach((feed, refusal) -> noteRefusal(feed, refusal.cause()));
    merged
        .notes()
        .forEach(
            (feed, more) -> notes.computeIfAbsent(feed, absent -> new ArrayList<>()).addAll(more));
    drift.addAll(merged.drift());
    samples.addAll(merged.samples());
    merged.schemaChanges().stream()
        .filter(change -> !schemaChanges.contains(change))
        .forEach(schemaChanges::add);
    before = before == null ? merged.before() : before;
    after = merged.after();
    for (PollResult result : finished) {
      if (result.brokeContract()) {
        noteRefusal(result.name(), MergeResult.Cause.CONTRACT);
      }
      MergeResult.Refusal refusal = refusals.get(result.name());
      results.put(result.name(), refusal == null ? result : refused(result, refusal));
    }
  }

  private void noteRefusal(String feed, MergeResult.Cause cause) {
    refusedBy.computeIfAbsent(feed, absent -> EnumSet.noneOf(MergeResult.Cause.class)).add(cause);
  }

  /** Where the table stands, for a run that has merged nothing. */
  void start(Table entries) {
    if (before == null) {
      before = MergeResult.Position.of(entries);
      after = before;
    }
  }

  /** A feed with a refusal must not remember that it has loaded what it read. */
  private PollResult refused(PollResult result, MergeResult.Refusal refusal) {
    FeedState old = tables.cached(result.name());
    String reason = request.secrets().redact(refusal.reason());
    FeedState state =
        new FeedState(
            FeedState.Seen.NOTHING,
            new FeedState.Health(old.health().failures() + 1, reason, null, false),
            old.fieldStatistics(),
            old.schedule());
    return new PollResult(
        result.name(),
        result.feed(),
        PollResult.Status.FAILED,
        result.error() == null ? reason : result.error() + "; " + reason,
        result.brokeContract() || refusal.cause() != MergeResult.Cause.SETTINGS,
        0,
        List.of(),
        List.of(),
        List.of(),
        state);
  }

  boolean changedTheTable() {
    return before != null
        && after != null
        && !Objects.equals(before.snapshotId(), after.snapshotId());
  }

  /** The finished feeds' rows, or none where the stored ones say the same. */
  List<FeedStatus> statuses(String epoch) {
    List<FeedStatus> statuses = polled().map(result -> status(result, epoch)).toList();
    // A feed with an interval is due by the time of its last poll.
    return polled().anyMatch(result -> result.feed().every() != null)
            || statuses.stream().anyMatch(this::isWorthWriting)
        ? statuses
        : List.of();
  }

  /** When the first of the feeds with an interval is due again. */
  Optional<Instant> nextDue() {
    return results.values().stream()
        .filter(result -> result.feed().every() != null)
        .map(this::dueAt)
        .min(Comparator.naturalOrder());
  }

  private Instant dueAt(PollResult result) {
    FeedState state =
        result.status() == PollResult.Status.NOT_DUE ? result.state() : status(result, "").state();
    return state.schedule().dueAt(Objects.requireNonNull(result.feed().every()), state.health());
  }

  private Stream<PollResult> polled() {
    return results.values().stream().filter(result -> result.status() != PollResult.Status.NOT_DUE);
  }

  private FeedStatus status(PollResult result, String epoch) {
    FeedStatus old = tables.status(result.name());
    Instant now = request.start();
    boolean succeeded =
        result.status() == PollResult.Status.OK
            || result.status() == PollResult.Status.NOT_MODIFIED;
    // A backfill saves no validators, and after its edits the old ones describe another table.
    boolean isOutdated =
        !request.polling().window().isAll()
            && counts.getOrDefault(result.name(), Counts.NONE).updated() > 0;
    FeedState state = isOutdated ? result.state().withNothingSeen() : result.state();
    return new FeedStatus(
        result.name(),
        old == null ? now : old.firstPolled(),
        now,
        succeeded ? now : old == null ? null : old.lastSuccess(),
        hasNews(result) ? now : old == null ? null : old.lastNews(),
        silence(result),
        state.health(),
        epoch,
        state.seen(),
        state.fieldStatistics(),
        state.schedule().pace());
  }

  private boolean isWorthWriting(FeedStatus fresh) {
    FeedStatus old = tables.status(fresh.feed());
    return old == null
        || old.lastPolled().plus(REWRITE_EVERY).isBefore(fresh.lastPolled())
        || !old.epoch().equals(fresh.epoch())
        || !Objects.equals(old.lastNews(), fresh.lastNews())
        || !Objects.equals(old.silence(), fresh.silence())
        || !old.seen().equals(fresh.seen())
        || !old.health().equals(fresh.health())
        || !old.fieldStatistics().equals(fresh.fieldStatistics());
  }

  private boolean hasNews(PollResult result) {
    return counts.getOrDefault(result.name(), Counts.NONE).changed() > 0;
  }

  private @Nullable String silence(PollResult result) {
    Duration expected = result.feed().expectEvery();
    FeedStatus old = tables.status(result.name());
    if (expected == null || old == null || hasNews(result) || !request.polling().window().isAll()) {
      return null;
    }
    Instant since = Objects.requireNonNullElse(old.lastNews(), old.firstPolled());
    return since.plus(expected).isBefore(request.start())
        ? "no news since "
            + since.truncatedTo(ChronoUnit.SECONDS)
            + ", which is longer than its expect_every"
        : null;
  }

  RunRecord record(@Nullable Throwable failure) {
    List<FeedOutcome> feeds = results.values().stream().map(this::outcome).toList();
    int failed =
        (int) feeds.stream().filter(feed -> feed.status() == PollResult.Status.FAILED).count();
    Counts total = Counts.sum(counts.values());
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
        total,
        rejected.values().stream().mapToLong(Long::longValue).sum(),
        feeds.stream().mapToLong(FeedOutcome::filtered).sum(),
        (int) polled().count(),
        failed,
        before == null ? null : before.schemaId(),
        after == null ? null : after.schemaId(),
        List.copyOf(schemaChanges),
        Stream.concat(
                results.values().stream().flatMap(result -> result.drift().stream()),
                drift.stream())
            .toList(),
        before == null ? null : before.snapshotId(),
        after == null ? null : after.snapshotId(),
        feeds,
        Map.of(),
        List.copyOf(samples));
  }

  private RunRecord.Status status(
      @Nullable Throwable failure, int feeds, int failed, Counts total) {
    if (request.cancellation().isRequested()) {
      return RunRecord.Status.INTERRUPTED;
    } else if (failure != null || (failed > 0 && failed == feeds && total.changed() == 0)) {
      return RunRecord.Status.FAILED;
    }
    return failed > 0 ? RunRecord.Status.PARTIAL : RunRecord.Status.OK;
  }

  private FeedOutcome outcome(PollResult result) {
    String name = result.name();
    String error =
        result.error() != null || result.status() == PollResult.Status.DEFERRED
            ? result.error()
            : silence(result);
    PollResult.Status status =
        error != null && result.status() != PollResult.Status.DEFERRED
            ? PollResult.Status.FAILED
            : result.status();

    Contract contract = result.feed().contract();
    FirstReject first = firstReject.get(name);
    return new FeedOutcome(
        name,
        status,
        error,
        status == PollResult.Status.FAILED && (result.brokeContract() || result.feed().required()),
        Set.copyOf(refusedBy.getOrDefault(name, Set.of())),
        counts.getOrDefault(name, Counts.NONE),
        rejected.getOrDefault(name, 0L),
        first == null ? null : first.document(),
        result.filtered(),
        contract == null || result.status() == PollResult.Status.NOT_DUE
            ? null
            : contract.version(),
        Stream.of(
                result.notes(),
                notes.getOrDefault(name, List.of()),
                Stream.ofNullable(first).map(FirstReject::note).toList())
            .flatMap(List::stream)
            .toList());
  }
}
