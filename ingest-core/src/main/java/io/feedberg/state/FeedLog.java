package io.feedberg.state;

import io.feedberg.config.Checksum;
import io.feedberg.storage.sorted.SortedFile;
import java.io.Serializable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One feed's deliveries in rank order, and where their {@linkplain Statement statements} are. */
public final class FeedLog implements Serializable {
  /** Of a file that is overwritten again and again, so many contents stay listed. */
  private static final int CONTENTS_PER_SLOT = 20;

  final List<Delivery> deliveries = new ArrayList<>();
  final List<Set<String>> columnSets = new ArrayList<>();
  final List<SortedFile> statementFiles = new ArrayList<>();

  /** The fields that the feed's ids were made of; null where that is not known. */
  @Nullable List<String> key;

  /** Only a row from before this can have been stated by a delivery whose keys are not known. */
  Instant keysKnownSince = Instant.EPOCH;

  @Nullable Watermark watermark;

  private final Map<String, List<Delivery>> byName = new HashMap<>();
  private final Map<String, List<Delivery>> byContent = new HashMap<>();
  private int lastNumber;

  FeedLog copy() {
    FeedLog copy = new FeedLog();
    deliveries.forEach(copy::append);
    copy.columnSets.addAll(columnSets);
    copy.statementFiles.addAll(statementFiles);
    copy.key = key;
    copy.watermark = watermark;
    copy.keysKnownSince = keysKnownSince;
    return copy;
  }

  /** Lowest rank first. */
  public List<Delivery> deliveries() {
    return Collections.unmodifiableList(deliveries);
  }

  public @Nullable List<String> key() {
    return key;
  }

  public @Nullable Watermark watermark() {
    return watermark;
  }

  public Instant keysKnownSince() {
    return keysKnownSince;
  }

  /** The ID by which statements name these columns. */
  public int idOf(Set<String> columns) {
    if (!columnSets.contains(columns)) {
      columnSets.add(Set.copyOf(columns));
    }
    return columnSets.indexOf(columns);
  }

  public Set<String> columnSet(int id) {
    return columnSets.get(id);
  }

  /** The logged delivery that a file is, or is a copy of. Null means that it is a new one. */
  @Nullable Delivery find(Arrival file) {
    Delivery namesake = latest(file, known -> known.place().equals(file.place()));
    namesake = namesake != null ? namesake : latest(file, known -> known.via() == file.via());
    if (namesake != null) {
      return namesake.arrival().hasContentOf(file) ? namesake : null;
    }
    List<Delivery> equal = byContent.getOrDefault(file.content(), List.of());
    String nameDigest = Checksum.of(file.path());
    for (Delivery known : equal) {
      String place = known.arrival().place();
      if (known.isNameless()
          ? place.isEmpty() || place.equals(nameDigest)
          : known.arrival().path().equals(file.path())) {
        return known;
      }
    }
    return equal.stream().filter(known -> isCopy(file, known.arrival())).findFirst().orElse(null);
  }

  /** The last delivery under the file's name. */
  @Nullable Delivery latest(Arrival file, Predicate<Arrival> filter) {
    return byName.getOrDefault(file.path(), List.of()).stream()
        .filter(known -> filter.test(known.arrival()))
        .max(Comparator.comparingInt(Delivery::number))
        .orElse(null);
  }

  /** Known content under a later name is no copy: prices do change back. */
  private boolean isCopy(Arrival file, Arrival original) {
    FileName name = file.name();
    if (!file.isInFolder() || original.isFailed() || original.path().isEmpty()) {
      return false;
    }
    int byDate = name.date().compareTo(original.name().date());
    return byDate < 0
        || (byDate == 0
            && name.isNamedAfter(original.name())
            && deliveries.stream()
                .noneMatch(known -> name.followsInSeries(known.arrival().name())));
  }

  void append(Delivery delivery) {
    add(deliveries.size(), delivery);
  }

  /** Logs a new delivery at this position. */
  Delivery insert(int position, Arrival file, String runId) {
    Delivery before = position == 0 ? null : deliveries.get(position - 1);
    boolean overwrites =
        before != null
            && before.keysKnown()
            && before.arrival().path().equals(file.path())
            && before.arrival().via() == file.via()
            && before.arrival().place().equals(file.place());
    int number = lastNumber + 1;
    Delivery delivery =
        new Delivery(
            number,
            before != null && overwrites ? before.slot() : number,
            file,
            runId,
            true,
            false);
    add(position, delivery);
    int oldest = position - CONTENTS_PER_SLOT;
    if (oldest >= 0 && deliveries.get(oldest).slot() == delivery.slot()) {
      remove(oldest);
    }
    return delivery;
  }

  /** Logs a delivery from before the log, above those that are there. */
  void adopt(Arrival file) {
    append(new Delivery(lastNumber + 1, lastNumber + 1, file, "", false, false));
  }

  /** Gives a delivery other details at the same rank. */
  void replace(Delivery old, Delivery next) {
    int position = deliveries.indexOf(old);
    remove(position);
    add(position, next);
  }

  private void add(int position, Delivery delivery) {
    deliveries.add(position, delivery);
    byName.computeIfAbsent(delivery.arrival().path(), name -> new ArrayList<>()).add(delivery);
    byContent
        .computeIfAbsent(delivery.arrival().content(), hash -> new ArrayList<>())
        .add(delivery);
    lastNumber = Math.max(lastNumber, delivery.number());
  }

  private void remove(int position) {
    Delivery delivery = deliveries.remove(position);
    Objects.requireNonNull(byName.get(delivery.arrival().path())).remove(delivery);
    Objects.requireNonNull(byContent.get(delivery.arrival().content())).remove(delivery);
  }

  /** For statements that are lost: each delivery may then have stated any row that there is. */
  void forgetKeys(Instant now) {
    statementFiles.clear();
    keysKnownSince = now;
    for (Delivery known : List.copyOf(deliveries)) {
      replace(
          known,
          new Delivery(
              known.number(),
              known.slot(),
              known.arrival(),
              known.runId(),
              false,
              known.isUndone()));
    }
  }

  /** For a feed that has no rows any more: nothing is left that a late file could overwrite. */
  public void forgetRows() {
    statementFiles.clear();
    keysKnownSince = Instant.EPOCH;
    watermark = null;
  }

  /** Marks the deliveries that a run applied first, and returns how many there are. */
  long undo(String runId) {
    List<Delivery> undone =
        deliveries.stream()
            .filter(
                known ->
                    known.runId().equals(runId) && !known.arrival().isFailed() && !known.isUndone())
            .toList();
    undone.forEach(
        known ->
            replace(
                known,
                new Delivery(
                    known.number(),
                    known.slot(),
                    known.arrival(),
                    runId,
                    known.keysKnown(),
                    true)));
    return undone.size();
  }
}
