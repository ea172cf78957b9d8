package io.feedberg.state;

import io.feedberg.config.Feed;
import java.io.Serializable;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The order of a folder's files.
 *
 * @param setting the feed's {@code order}; without one, names and times must agree where it matters
 */
public record FileOrder(Feed.@Nullable Order setting) implements Serializable {
  /** Copying or unpacking a folder gives its files times that are close, and in no useful order. */
  private static final Duration TOGETHER = Duration.ofMinutes(1);

  private record Sortable<T>(T file, FileName name, Instant modified) {}

  /** Sorts files that came together, first to apply first. */
  public <T> List<T> sort(
      List<T> files, Function<T, FileName> name, Function<T, Instant> modified) {
    List<Sortable<T>> sorted = new ArrayList<>();
    files.forEach(file -> sorted.add(new Sortable<>(file, name.apply(file), modified.apply(file))));
    Comparator<Sortable<T>> byName = Comparator.comparing(file -> file.name.sortable());
    Comparator<Sortable<T>> byRole = Comparator.comparing(file -> file.name.role());
    Comparator<Sortable<T>> byTime = Comparator.comparing(Sortable::modified);
    if (setting == Feed.Order.NAME) {
      sorted.sort(byName);
    } else if (setting == Feed.Order.MODIFIED) {
      sorted.sort(byTime.thenComparing(byRole).thenComparing(byName));
    } else {
      // A series stays together, in the order of its numbers.
      Map<String, Instant> starts = new HashMap<>();
      Function<Sortable<T>, String> series = file -> file.name.date() + file.name.series();
      sorted.stream()
          .sorted(byTime)
          .forEach(file -> starts.putIfAbsent(series.apply(file), file.modified));
      sorted.sort(
          Comparator.comparing((Sortable<T> file) -> dateOf(file.name))
              .thenComparing(byRole)
              .thenComparing(file -> starts.getOrDefault(series.apply(file), file.modified))
              .thenComparing(byName));
    }
    return sorted.stream().map(Sortable::file).toList();
  }

  /** A file without a date goes before or after all that have one. */
  private String dateOf(FileName name) {
    return name.isDated() || name.role() == FileName.Role.MAIN || setting == Feed.Order.DATE
        ? name.date()
        : "~";
  }

  /** Whether the file has a place of its own. Any other ranks after all that came before it. */
  boolean ranks(Arrival file) {
    return file.isInFolder() && !file.path().isEmpty() && (file.name().isDated() || !goesByDate());
  }

  /**
   * For two files that it {@linkplain #ranks ranks}: whether the one that came later goes first.
   */
  boolean isLate(Arrival file, Arrival known) {
    if (setting == Feed.Order.NAME) {
      return file.name().sortable().compareTo(known.name().sortable()) < 0;
    } else if (setting == Feed.Order.MODIFIED) {
      return file.modified().isBefore(known.modified());
    }
    int byDate = file.name().date().compareTo(known.name().date());
    boolean mayCorrect =
        file.name().role() == FileName.Role.UNSTATED && known.name().role() == FileName.Role.DELTA;
    return byDate < 0 || (byDate == 0 && !mayCorrect && file.name().compareWords(known.name()) < 0);
  }

  /** Whether two files that came together, and were sorted so, are surely in that order. */
  public boolean isCertain(Arrival earlier, Arrival later) {
    FileName first = earlier.name();
    FileName second = later.name();
    if (!goesByDate() || !earlier.isInFolder()) {
      return true;
    } else if (!first.date().equals(second.date())) {
      return setting == Feed.Order.DATE
          || (second.isDated() && (first.isDated() || first.role() == FileName.Role.MAIN));
    }
    int byWords = first.compareWords(second);
    Duration apart = Duration.between(earlier.modified(), later.modified());
    boolean timesDiffer = apart.abs().compareTo(TOGETHER) > 0;
    return byWords == 0
        ? timesDiffer && !apart.isNegative()
        : byWords < 0 && (first.isDated() || !timesDiffer || !apart.isNegative());
  }

  private boolean goesByDate() {
    return setting == null || setting == Feed.Order.DATE;
  }
}
