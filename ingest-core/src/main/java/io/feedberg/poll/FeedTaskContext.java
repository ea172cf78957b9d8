package io.feedberg.poll;

import io.feedberg.config.Secrets;
import io.feedberg.conform.DocumentSchema;
import io.feedberg.conform.FieldCounts;
import io.feedberg.conform.Reject;
import io.feedberg.conform.Row;
import io.feedberg.conform.RowBlock;
import io.feedberg.conform.RowSink;
import io.feedberg.drift.Drift;
import io.feedberg.drift.FieldStatistics;
import io.feedberg.poll.PollResult.Status;
import io.feedberg.source.http.FetchException;
import io.feedberg.state.Arrival;
import io.feedberg.state.FeedState;
import io.feedberg.state.FeedState.Health;
import io.feedberg.state.FeedState.Seen;
import io.feedberg.state.KeySetting;
import io.feedberg.state.ReadPolicy;
import io.feedberg.state.Schedule;
import io.feedberg.state.StoredState;
import java.io.Serializable;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One feed's progress, and its only way to the sink. A worker may be stuck where nothing can abort
 * it, so another thread can defer the feed at any moment; the worker is then shut out.
 */
final class FeedTaskContext {
  private static final int MOST_NOTES = 20;

  private final FeedTask task;
  private final FeedState before;
  private final DocumentSink sink;
  private final PollContext context;
  private final ReadPolicy policy;
  private final Map<String, Arrival> arrivals = new LinkedHashMap<>();
  private final Failures failures = new Failures();
  private final Set<String> notes = new LinkedHashSet<>();
  private final List<Drift> drift = new ArrayList<>();
  private @Nullable Supplier<Seen> seen;
  private @Nullable Secrets secrets;
  private String statistics;
  private Schedule schedule;
  private long filtered;
  private boolean loaded;
  private boolean staysDue;
  private boolean finished;

  /** What loading some documents has added to a feed's result. */
  record Progress(List<Arrival> arrivals, List<String> notes, long filtered, boolean loaded)
      implements Serializable {}

  FeedTaskContext(FeedTask task, StoredState stored, DocumentSink sink, PollContext context) {
    this.task = task;
    this.before = context.cancellation().ask(() -> stored.cached(task.name()));
    this.sink = sink;
    this.context = context;
    this.policy =
        new ReadPolicy(
            task.feed(),
            before,
            () -> context.cancellation().ask(() -> stored.deliveries(task.name())),
            context.settings().reading());
    this.statistics = before.fieldStatistics();
    this.schedule = before.schedule();
  }

  FeedTask task() {
    return task;
  }

  FeedState before() {
    return before;
  }

  synchronized Secrets secrets() {
    if (secrets == null) {
      secrets = Secrets.of(task.feed(), context.settings().environment());
    }
    return secrets;
  }

  ReadPolicy policy() {
    return policy;
  }

  /** Says that these files, which were read as parts, make up a whole snapshot. */
  synchronized void complete(List<String> paths) {
    paths.forEach(path -> arrivals.computeIfPresent(path, (name, part) -> part.whole()));
  }

  /** For a file that the delivery log must know of, though none of its rows is merged. */
  synchronized void log(Arrival arrival) {
    arrivals.put(arrival.path(), arrival);
  }

  /** The supplier is asked once, when the feed ends, on whichever thread ends it. */
  synchronized void remember(Supplier<Seen> latest) {
    seen = latest;
  }

  /** Compares a document's fields with the past. The file is named where it is a delivery. */
  synchronized void observeDrift(FieldCounts counts, @Nullable String file) {
    if (policy().usesCache()) {
      FieldStatistics.Observation observed =
          FieldStatistics.parse(statistics).observe(task.name(), counts);
      statistics = observed.next().toJson();
      observed.drift().forEach(found -> drift.add(file == null ? found : found.in(file)));
    }
  }

  synchronized void learnPace(Duration pace) {
    schedule = schedule.withPace(pace);
  }

  synchronized void countFiltered(long entries) {
    filtered += entries;
  }

  synchronized void note(String note) {
    if (notes.size() < MOST_NOTES) {
      notes.add(presentable(note));
    }
  }

  /** Notes a file that a later run must read. The feed's interval must not delay that. */
  synchronized void leaveForLater(String note) {
    note(note);
    staysDue = task.feed().every() != null;
  }

  synchronized void fail(String place, Throwable failure) {
    // Whatever a stop breaks on its way out is no fault of the feed's.
    context.cancellation().check();
    failures.add(place, failure);
  }

  synchronized void fail(Failures.Failure failure) {
    failures.add(failure);
  }

  /** Puts a failure into words that hold no secret, for {@link #fail} on any machine. */
  Failures.Failure describe(String place, Throwable thrown) {
    context.cancellation().check();
    Failures.Failure failure = Failures.Failure.of(place, thrown);
    return new Failures.Failure(presentable(failure.message()), failure.brokeContract());
  }

  /** Removes the progress so far, for the poller that will end the feed. */
  synchronized Progress takeProgress() {
    Progress taken =
        new Progress(List.copyOf(arrivals.values()), List.copyOf(notes), filtered, loaded);
    arrivals.clear();
    notes.clear();
    filtered = 0;
    loaded = false;
    return taken;
  }

  synchronized void addProgress(Progress progress) {
    progress.arrivals.forEach(this::log);
    progress.notes.forEach(this::note);
    filtered += progress.filtered;
    loaded |= progress.loaded;
  }

  synchronized GatedStaging open() {
    checkUnfinished();
    return new GatedStaging(context.cancellation().ask(sink::open));
  }

  synchronized void finishNotDue() {
    end(Status.NOT_DUE, before.health());
  }

  synchronized void finishWaiting() {
    Health was = before.health();
    end(Status.FAILED, new Health(was.failures(), was.error(), was.retryAt(), false));
  }

  synchronized void finish() {
    if (failures.isEmpty()) {
      end(loaded ? Status.OK : Status.NOT_MODIFIED, new Health(0, null, null, staysDue));
      return;
    }
    int count = policy.settingsChanged() && policy.usesCache() ? 1 : before.health().failures() + 1;
    FetchException fetch = failures.lastFetch();
    Instant retryAt =
        fetch == null ? null : BackOff.retryAt(fetch, count, context.clock().instant());
    end(Status.FAILED, new Health(count, presentable(failures.message()), retryAt, false));
  }

  /** A list of feeds is no feed, but a failure on its record must be cleared. */
  synchronized void finishList() {
    if (failures.isEmpty() && before.health().equals(Health.FINE)) {
      withdraw();
    } else {
      finish();
    }
  }

  /** Does nothing once the feed has ended. */
  synchronized void defer() {
    Health was = policy.settingsChanged() ? Health.FINE : before.health();
    end(Status.DEFERRED, new Health(was.failures(), was.error(), was.retryAt(), true));
  }

  /** Ends the feed without a word to the sink. */
  synchronized void withdraw() {
    finished = true;
  }

  /** Leaves it to another poller to end the feed, unless it has just been deferred. */
  synchronized void handOver(Runnable handing) {
    checkUnfinished();
    withdraw();
    handing.run();
  }

  private void end(Status status, Health health) {
    if (finished) {
      return;
    }
    finished = true;
    Seen latest = !policy.usesCache() ? before.seen() : seen == null ? policy.cached() : seen.get();
    PollResult polled =
        new PollResult(
            task.name(),
            task.feed(),
            status,
            status == Status.DEFERRED ? null : error(health),
            status == Status.FAILED && failures.brokeContract(),
            filtered,
            List.copyOf(notes),
            List.copyOf(drift),
            List.copyOf(arrivals.values()),
            new FeedState(latest, health, statistics, schedule));
    context.cancellation().tell(() -> sink.finish(polled));
  }

  private static @Nullable String error(Health health) {
    Instant retryAt = health.retryAt();
    return retryAt == null
        ? health.error()
        : health.error() + " (next try after " + retryAt.truncatedTo(ChronoUnit.SECONDS) + ")";
  }

  /** One line, with no secret and nothing that a terminal would obey. */
  private String presentable(String message) {
    return secrets().redact(message).replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}]+", " ").strip();
  }

  private void checkUnfinished() {
    context.cancellation().check();
    if (finished) {
      throw new CancellationException();
    }
  }

  final class GatedStaging implements RowSink {
    private final DocumentSink.Staging staging;

    GatedStaging(DocumentSink.Staging staging) {
      this.staging = staging;
    }

    @Override
    public void begin(
        DocumentSchema.Kind kind,
        DocumentSchema.DateRole published,
        DocumentSchema.DateRole updated) {
      staging.begin(kind, published, updated);
    }

    @Override
    public void accept(Row row) {
      pass(() -> staging.accept(row));
    }

    @Override
    public Prepared prepare(RowBlock block) {
      Prepared prepared = staging.prepare(block);
      return (from, to) -> pass(() -> prepared.accept(from, to));
    }

    /** The rows and their arrival are taken together or not at all, however the feed ends. */
    void accept(
        String document, @Nullable Arrival arrival, DocumentSchema schema, Instant fetched) {
      pass(
          () -> {
            staging.accept(
                new DocumentSink.Accepted(
                    task.name(),
                    document,
                    arrival == null ? null : arrival.path(),
                    KeySetting.of(task.feed()),
                    schema,
                    fetched));
            if (arrival != null) {
              log(arrival);
            }
            loaded = true;
          });
    }

    @Override
    public void reject(Reject reject) {
      pass(() -> staging.reject(reject));
    }

    private void pass(Runnable call) {
      synchronized (FeedTaskContext.this) {
        checkUnfinished();
        context.cancellation().tell(call);
      }
    }
  }
}
