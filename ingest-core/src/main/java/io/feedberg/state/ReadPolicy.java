package io.feedberg.state;

import io.feedberg.config.Checksum;
import io.feedberg.config.Every;
import io.feedberg.config.Feed;
import io.feedberg.config.FeedNames;
import io.feedberg.config.SettingsDigest;
import io.feedberg.source.Download;
import io.feedberg.source.SourceFile;
import io.feedberg.source.Validators;
import io.feedberg.state.FeedState.Seen;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Says whether something of one feed must be read. The cache may spare a request or a download.
 * Whether records have been applied is only ever taken from the delivery log.
 */
public final class ReadPolicy {
  /** Some servers' validators freeze, so they are not believed for longer than this. */
  private static final Duration VALIDATOR_LIFE = Duration.ofDays(1);

  /** How long a file that ends in mid-line is watched, for a writer to show itself. */
  private static final Duration WATCH = Duration.ofSeconds(1);

  /** How long it is left alone, if the feed's files have so far ended in a line break. */
  private static final Duration STALLED_UPLOAD = Duration.ofMinutes(5);

  private final Feed feed;
  private final FeedState before;
  private final Supplier<FeedLog> log;
  private final ReadOptions options;
  private final String settings;

  /** What to do with a file whose content is known. */
  public enum Verdict {
    READ,
    /** It has been applied. */
    SKIP,
    /** It has the content of an applied file that it is named after, or that has a later date. */
    SKIP_COPY,
    /** It was applied before there was a log, which now learns its name. */
    SKIP_AND_LOG
  }

  public ReadPolicy(Feed feed, FeedState before, Supplier<FeedLog> log, ReadOptions options) {
    this.feed = feed;
    this.before = before;
    this.log = log;
    this.options = options;
    this.settings = SettingsDigest.of(feed);
  }

  /**
   * A run with a window sees only part of each document, so it neither uses the cache nor fills it.
   */
  public boolean usesCache() {
    return options.window().isAll();
  }

  public boolean settingsChanged() {
    return !before.seen().settings().isEmpty() && !before.seen().settings().equals(settings);
  }

  /** What of the cache counts for this run. */
  public Seen cached() {
    return usesCache() && !options.reload() && before.seen().settings().equals(settings)
        ? before.seen()
        : new Seen(settings, null, null, List.of(), null, "");
  }

  /** Whether an earlier failure still holds the feed back. A changed setting lifts that. */
  public boolean isBackingOff(Instant now) {
    Instant retryAt = before.health().retryAt();
    return retryAt != null && now.isBefore(retryAt) && !settingsChanged() && !options.reload();
  }

  /** Whether the feed's {@code every} lets this run poll it. */
  public boolean isDue(Instant now) {
    Every every = feed.every();
    int failures = before.health().failures();
    return every == null
        || settingsChanged()
        || options.reload()
        || !usesCache()
        || (failures > 0 && failures < FeedState.Health.FAILURES_BEFORE_WAITING)
        || before.schedule().isDue(every, before.health(), now);
  }

  /** What to send with the request, so that the server may answer that nothing has changed. */
  public Validators validators(Instant now) {
    Seen seen = cached();
    boolean isFresh =
        seen.fullyFetched() != null && now.isBefore(seen.fullyFetched().plus(VALIDATOR_LIFE));
    return isFresh ? new Validators(seen.etag(), seen.lastModified()) : Validators.NONE;
  }

  /** Whether the store vouches that a source's one file is the same as last time. */
  public boolean isUnchanged(SourceFile file) {
    String etag = file.validators().etag();
    return etag != null && etag.equals(cached().etag());
  }

  /** Whether a source's one document is the same as last time. */
  public boolean isUnchanged(Download download) {
    return cached().contents().equals(List.of(download.hash()));
  }

  public FileHashes fileHashes() {
    return new FileHashes(cached().contents());
  }

  /** Describes a document of this feed, as read with today's settings. */
  public Arrival arrival(
      FileName name, Arrival.Via via, String content, Instant modified, Instant seen) {
    return new Arrival(
        name,
        via,
        Checksum.of(FeedNames.ofUrl(feed.source())),
        content,
        modified,
        seen,
        options.settings(feed),
        false,
        options.window().isAll(),
        null);
  }

  /** The feed's watermark, unless it was reached under other settings. */
  public @Nullable Watermark watermark() {
    Watermark logged = log.get().watermark();
    return logged != null && logged.settings().equals(settings) ? logged : null;
  }

  /** Where an incremental read goes on from; null unless the run asks only for what is new. */
  public @Nullable Watermark resumesFrom() {
    return options.reload() || !options.window().isAll() ? null : watermark();
  }

  /** Describes a read of all of an API that has reached its last page. */
  public Arrival endOfRead(Arrival pages) {
    return pages.ended(options.window().isAll(), null);
  }

  /**
   * Describes an incremental read that has reached its last page.
   *
   * @param reached the new watermark, if there is one
   */
  public Arrival endOfIncrement(Arrival pages, @Nullable String reached) {
    return pages.ended(
        false,
        reached == null || !options.window().isAll()
            ? null
            : new Watermark.Move(resumesFrom(), new Watermark(reached, settings)));
  }

  /**
   * Describes all the files that a folder has of one snapshot. If one is new, they all have to be
   * read, to tell which rows are missing. None is complete if others have been archived.
   */
  public List<Arrival> asSnapshot(List<Arrival> files) {
    FileName name = files.get(0).name();
    Set<String> present = files.stream().map(Arrival::path).collect(Collectors.toSet());
    boolean hadOthers =
        log.get().deliveries().stream()
            .map(Delivery::arrival)
            .anyMatch(
                known ->
                    known.isInFolder()
                        && !known.isFailed()
                        && !present.contains(known.path())
                        && known.snapshot().equals(name.snapshot()));
    boolean isNew = name.isInArchive() || !files.stream().allMatch(this::wasApplied);
    // An archive or an undated export is replaced as a whole.
    boolean isWhole = !hadOthers || name.isInArchive() || (isNew && !name.isDated());
    String digest =
        Checksum.of(
            files.stream().map(file -> file.path() + file.content()).sorted().toList().toString());
    return files.stream()
        .map(file -> isNew && (files.size() > 1 || name.isInArchive()) ? file.among(digest) : file)
        .map(file -> isWhole ? file : file.inPart())
        .toList();
  }

  public Verdict judge(Arrival file) {
    Delivery known = log.get().find(file);
    if (known == null || options.mustReload(feed, known)) {
      return Verdict.READ;
    }
    return known.isNameless()
        ? Verdict.SKIP_AND_LOG
        : known.arrival().path().equals(file.path()) ? Verdict.SKIP : Verdict.SKIP_COPY;
  }

  /** Whether the file's fields have been seen before, so that it can show no drift. */
  public boolean wasApplied(Arrival file) {
    Delivery known = log.get().find(file);
    return known != null && !known.arrival().isFailed();
  }

  /**
   * Why a file has to wait for a later run, if it may still be being written. Where there is only a
   * slight doubt, this takes a moment to watch it.
   */
  public Optional<String> reasonToWait(SourceFile file, Arrival arrival, Instant now) {
    Duration age = Duration.between(file.modified(), now).abs();
    if (feed.settle() != null) {
      return age.compareTo(feed.settle()) < 0 && !feed.source().equals("-")
          ? Optional.of("it has not yet been left alone for as long as `settle` asks")
          : Optional.empty();
    } else if (!arrival.endsMidLine()
        || age.compareTo(STALLED_UPLOAD) >= 0
        || wasApplied(arrival)) {
      return Optional.empty();
    } else if (lastFrom(arrival.place()).filter(last -> !last.endsMidLine()).isPresent()) {
      return Optional.of(
          "it is new and lacks the line break that the file before it ended in, so it may be cut off; it is read once it is "
              + STALLED_UPLOAD.toMinutes()
              + " minutes old, or with `settle: 0s`");
    }
    LockSupport.parkNanos(WATCH.minus(age).toNanos());
    return Optional.empty();
  }

  private Optional<Arrival> lastFrom(String place) {
    return log.get().deliveries().stream()
        .filter(known -> known.arrival().place().equals(place) && !known.arrival().isFailed())
        .max(Comparator.comparingInt(Delivery::number))
        .map(Delivery::arrival);
  }
}
