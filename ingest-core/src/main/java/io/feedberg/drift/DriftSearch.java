package io.feedberg.drift;

import io.feedberg.conform.FieldCounts;
import io.feedberg.conform.FieldCounts.Count;
import io.feedberg.conform.Resemblance;
import io.feedberg.conform.ValueKind;
import io.feedberg.drift.FieldHistory.Presence;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Compares one document's fields with what has been usual for its feed. */
final class DriftSearch {
  /** Fields past this many are not followed, which bounds a feed's state. */
  private static final int FOLLOWED = 500;

  private final String feed;
  private final FieldCounts counts;
  private final Map<String, FieldHistory> past;
  private final long largest;
  private final double fresh;
  private final boolean sameEntries;
  private final Map<String, FieldHistory> next;
  private final List<Drift> drift = new ArrayList<>();

  /**
   * Prepares the comparison.
   *
   * @param marks those of the last document
   * @param largest the size of the feed's largest document
   */
  DriftSearch(
      String feed,
      FieldCounts counts,
      Map<String, FieldHistory> past,
      List<Integer> marks,
      long largest) {
    this.feed = feed;
    this.counts = counts;
    this.past = past;
    this.largest = largest;
    this.next = new LinkedHashMap<>(past);
    Set<Integer> known = Set.copyOf(marks);
    long shared = counts.marks().stream().filter(known::contains).count();
    this.fresh = 1 - (double) shared / Math.max(1, counts.marks().size());
    this.sameEntries = shared >= 2 && shared * 2 >= marks.size();
  }

  Map<String, FieldHistory> histories() {
    return next;
  }

  List<Drift> run() {
    List<String> gained = new ArrayList<>();
    counts.fields().forEach((name, count) -> follow(name, count, gained));
    List<String> lost = new ArrayList<>();
    past.forEach(
        (name, history) -> {
          if (history.presence() != Presence.GONE && !counts.fields().containsKey(name)) {
            lost.add(name);
          }
        });
    pairRenames(lost, gained);
    boolean fullFile = isFullFile(lost.size());
    for (String name : lost) {
      FieldHistory history = history(name);
      boolean vanished =
          counts.declared()
              ? fullFile && history.presence() != Presence.OCCASIONAL
              : isEmptied(history, Count.NONE);
      if (vanished) {
        report(name, Drift.Kind.VANISHED, "was " + percent(history.filled().share()) + " filled");
      }
      next.put(name, vanished ? history.with(Presence.GONE) : absent(history));
    }
    for (String name : gained) {
      report(name, Drift.Kind.APPEARED, percent(shareOf(name)) + " filled");
    }
    return past.isEmpty() ? List.of() : List.copyOf(drift);
  }

  private void follow(String name, Count count, List<String> gained) {
    FieldHistory history = past.get(name);
    if (history != null && history.presence() != Presence.GONE) {
      next.put(name, compare(name, history, count));
    } else if (history != null && counts.declared()) {
      next.put(name, FieldHistory.of(count, counts.entries()).with(Presence.OCCASIONAL));
    } else if (history != null || next.size() < FOLLOWED) {
      next.put(name, FieldHistory.of(count, counts.entries()));
      gained.add(name);
    }
  }

  private FieldHistory compare(String name, FieldHistory history, Count count) {
    FieldHistory restarted = FieldHistory.of(count, counts.entries());
    Rate filled = history.filled().plus(count.filled(), counts.entries(), fresh);
    if (isEmptied(history, count)) {
      String was = percent(history.filled().share());
      report(name, Drift.Kind.EMPTIED, "was " + was + " filled, now " + percent(shareOf(name)));
      filled = restarted.filled();
    }
    Presence presence =
        history.presence() == Presence.OCCASIONAL ? Presence.OCCASIONAL : Presence.PRESENT;
    if (count.filled() == 0) {
      return new FieldHistory(presence, filled, history.form(), history.formed());
    }
    ValueKind form = newForm(history, count);
    if (form != null && !form.plural.equals(history.form().plural)) {
      report(name, Drift.Kind.RESHAPED, "held " + history.form().plural + ", now " + form.plural);
    }
    if (form != null || history.formed().share() == 0) {
      return new FieldHistory(presence, filled, restarted.form(), restarted.formed());
    }
    Rate formed = history.formed().plus(count.of(history.form()), count.sampled(), fresh);
    return new FieldHistory(presence, filled, history.form(), formed);
  }

  /** No statistics are needed where the very entries that all had a value now have none. */
  private boolean isEmptied(FieldHistory history, Count count) {
    return (sameEntries && history.filled().isAlways() && count.filled() == 0)
        || history.filled().collapses(count.filled(), counts.entries(), fresh);
  }

  /**
   * Null for none. Chance makes no array of a scalar, nor the reverse, so one such value counts.
   */
  private @Nullable ValueKind newForm(FieldHistory history, Count count) {
    ValueKind flipped =
        history.formed().share() < 1
            ? null
            : count.forms().keySet().stream()
                .filter(form -> (form == ValueKind.ARRAY) != (history.form() == ValueKind.ARRAY))
                .findFirst()
                .orElse(null);
    return flipped == null && isReshaped(history, count) ? count.commonest() : flipped;
  }

  private boolean isReshaped(FieldHistory history, Count count) {
    int usual = count.of(history.form());
    boolean certain = sameEntries && history.filled().isAlways() && history.formed().isAlways();
    return count.commonest() != history.form()
        && ((certain && usual == 0) || history.formed().collapses(usual, count.sampled(), fresh));
  }

  /** A delta is told from a file that has lost a column by having fewer rows or few columns. */
  private boolean isFullFile(int lostColumns) {
    return counts.entries() >= 0.9 * largest && counts.fields().size() > lostColumns;
  }

  private FieldHistory absent(FieldHistory history) {
    Presence presence =
        history.presence() == Presence.OCCASIONAL ? Presence.OCCASIONAL : Presence.ABSENT;
    Rate filled =
        counts.declared() ? history.filled() : history.filled().plus(0, counts.entries(), fresh);
    return new FieldHistory(presence, filled, history.form(), history.formed());
  }

  /** Pairs fields with like names, and then the one that has just left with the one that came. */
  private void pairRenames(List<String> lost, List<String> gained) {
    for (String old : List.copyOf(lost)) {
      List<String> heirs = gained.stream().filter(name -> mayReplace(old, name)).toList();
      Resemblance.closest(old, heirs)
          .filter(name -> Resemblance.closest(name, lost).filter(old::equals).isPresent())
          .ifPresent(name -> rename(old, name, lost, gained));
    }
    List<String> justLeft =
        lost.stream()
            .filter(name -> history(name).presence() == Presence.PRESENT)
            .filter(name -> gained.size() == 1 && mayReplace(name, gained.get(0)))
            .toList();
    if (justLeft.size() == 1) {
      rename(justLeft.get(0), gained.get(0), lost, gained);
    }
  }

  /** Without a header, optional fields come and go, so the two must be about as well filled. */
  private boolean mayReplace(String old, String name) {
    if (counts.declared()) {
      return true;
    }
    FieldHistory history = history(old);
    boolean everywhere = history.filled().isAlways() && shareOf(name) == 1 && counts.entries() > 1;
    return (everywhere || isEmptied(history, Count.NONE))
        && Math.abs(history.filled().share() - shareOf(name)) <= 0.25;
  }

  private void rename(String old, String name, List<String> lost, List<String> gained) {
    lost.remove(old);
    gained.remove(name);
    next.put(old, history(old).with(Presence.GONE));
    report(old, Drift.Kind.RENAMED, "likely now " + name);
  }

  private FieldHistory history(String name) {
    return Objects.requireNonNull(past.get(name));
  }

  private double shareOf(String name) {
    return (double) counts.fields().getOrDefault(name, Count.NONE).filled() / counts.entries();
  }

  private void report(String name, Drift.Kind kind, String detail) {
    drift.add(new Drift(feed, name, kind, detail));
  }

  private static String percent(double share) {
    return share > 0 && share < 0.005 ? "under 1%" : Math.round(share * 100) + "%";
  }
}
