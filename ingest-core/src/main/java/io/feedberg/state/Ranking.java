package io.feedberg.state;

import io.feedberg.config.Feed;
import java.io.Serializable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Enters what a poll found into its feed's log. It is done anew for each attempt to commit, so that
 * it takes in what overlapping runs have logged since the poll.
 */
public final class Ranking implements Serializable {
  private final FeedLog log;
  private final FileOrder order;
  private final Map<String, Ranked> ranked = new LinkedHashMap<>();
  private final Map<Integer, Integer> positionBySlot = new HashMap<>();
  private final List<String> notes = new ArrayList<>();
  private final Set<String> incomplete = new HashSet<>();
  private boolean changedLog;

  /**
   * A delivery that is to be applied.
   *
   * @param isReload whether it has been applied before
   */
  public record Ranked(Delivery delivery, boolean isReload) implements Serializable {}

  /**
   * Changes the log.
   *
   * @param now no run that has committed can have seen anything later
   */
  public Ranking(
      FeedLog log,
      Feed feed,
      List<Arrival> arrivals,
      ReadOptions options,
      String runId,
      Instant now) {
    this.log = log;
    this.order = new FileOrder(feed.order());
    Set<Integer> met = new HashSet<>();
    List<Arrival> fresh = new ArrayList<>();
    for (Arrival file : arrivals) {
      Delivery known = log.find(file);
      if (known == null) {
        fresh.add(file);
      } else if (met.add(known.number())) {
        enterAgain(known, file, options.mustReload(feed, known), runId);
      }
    }
    for (Arrival file : order.sort(fresh, Arrival::name, Arrival::modified)) {
      boolean hasRank = log.latest(file, known -> true) != null;
      if (log.find(file) == null && !isOvertaken(file, now) && !(file.isFailed() && hasRank)) {
        Delivery delivery = log.insert(position(file, now), file, runId);
        if (!file.isFailed()) {
          ranked.put(file.path(), new Ranked(delivery, false));
        }
      }
    }
    arrivals.forEach(this::moveWatermark);
    arrivals.stream()
        .filter(file -> !ranked.containsKey(file.path()))
        .forEach(file -> incomplete.add(file.snapshot()));
    log.deliveries.forEach(
        delivery -> positionBySlot.putIfAbsent(delivery.slot(), positionBySlot.size()));
  }

  private void enterAgain(Delivery known, Arrival file, boolean mustReload, String runId) {
    Arrival first = known.isNameless() ? file : known.arrival();
    if (mustReload && !file.isFailed()) {
      Delivery again =
          new Delivery(
              known.number(),
              known.slot(),
              first.readAs(file),
              known.arrival().isFailed() ? runId : known.runId(),
              true,
              false);
      log.replace(known, again);
      ranked.put(file.path(), new Ranked(again, !known.arrival().isFailed()));
    } else if (known.isNameless() && !file.isFailed()) {
      log.replace(known, known.with(file));
      changedLog = true;
    }
  }

  /** A read that an overlapping run has overtaken is not applied, so it moves nothing. */
  private void moveWatermark(Arrival read) {
    Watermark.Move move = read.watermark();
    if (move != null && log.find(read) != null && move.continues(log.watermark)) {
      changedLog |= !move.to().equals(log.watermark);
      log.watermark = move.to();
    }
  }

  /** Whether an overlapping run has logged a later content of the same file. */
  private boolean isOvertaken(Arrival file, Instant now) {
    Delivery namesake = log.latest(file, known -> known.place().equals(file.place()));
    return namesake != null && wasSeenLater(namesake.arrival(), file, now);
  }

  private static boolean wasSeenLater(Arrival known, Arrival file, Instant now) {
    return known.seen().isAfter(file.seen()) && !known.seen().isAfter(now);
  }

  private int position(Arrival file, Instant now) {
    int position = end(file);
    for (int i = position - 1; i >= 0 && !log.deliveries.get(i).isBaseline(); i--) {
      Arrival known = log.deliveries.get(i).arrival();
      if (order.ranks(file) && !order.ranks(known)) {
        continue;
      }
      boolean goesFirst =
          order.ranks(file)
              ? order.isLate(file, known)
              : file.isInFolder() && known.isInFolder() && wasSeenLater(known, file, now);
      if (!goesFirst) {
        break;
      }
      position = i;
    }
    return position;
  }

  /** Where nothing says which files the stored rows came from, any that is older may be one. */
  private int end(Arrival file) {
    boolean hasBaseline = log.keysKnownSince.isAfter(Instant.EPOCH);
    for (int i = 0; hasBaseline && file.isInFolder() && i < log.deliveries.size(); i++) {
      Delivery known = log.deliveries.get(i);
      if (known.isBaseline() && file.modified().isBefore(known.arrival().modified())) {
        if (notes.isEmpty()) {
          notes.add(
              file.path()
                  + " is older than rows whose files are not on record, so it changes none of them; to apply it, ingest it by itself under another name");
        }
        return i;
      }
    }
    return log.deliveries.size();
  }

  /**
   * Whether a file of this snapshot has been read and is not applied, since it is known or failed.
   */
  public boolean lacksPartOf(String snapshot) {
    return incomplete.contains(snapshot);
  }

  /** For a snapshot that deletes nothing, and so says nothing of the rows that it lacks. */
  public void markIncomplete(String path) {
    Ranked known = Objects.requireNonNull(ranked.get(path));
    Delivery inPart = known.delivery.with(known.delivery.arrival().inPart());
    log.replace(known.delivery, inPart);
    ranked.put(path, new Ranked(inPart, known.isReload));
  }

  public FeedLog log() {
    return log;
  }

  /** Null for a file that the log already has. */
  public @Nullable Ranked of(String path) {
    return ranked.get(path);
  }

  public Collection<Ranked> all() {
    return ranked.values();
  }

  /** Whether the log has to be written. A failed file alone is not worth a commit. */
  public boolean changedLog() {
    return changedLog || !ranked.isEmpty();
  }

  public List<String> notes() {
    return notes;
  }

  /** Greater for a higher rank. */
  public long rank(int slot, int number) {
    return ((long) positionBySlot.getOrDefault(slot, -1) << Integer.SIZE) | number;
  }

  public long rank(Delivery delivery) {
    return rank(delivery.slot(), delivery.number());
  }

  /** Whether one statement about a column beats another. */
  public boolean outranks(Statement one, Statement other) {
    boolean goesByTime =
        one.updated() != Statement.UNDATED
            && other.updated() != Statement.UNDATED
            && one.updated() != other.updated();
    return goesByTime
        ? one.updated() > other.updated()
        : rank(one.slot(), one.number()) > rank(other.slot(), other.number());
  }

  /** Whether two of the deliveries, of which the first ranks lower, are surely in that order. */
  public boolean isCertain(Ranked lower, Ranked higher) {
    return lower.isReload
        || higher.isReload
        || order.isCertain(lower.delivery.arrival(), higher.delivery.arrival());
  }
}
