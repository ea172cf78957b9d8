package io.feedberg.merge;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Decides which stored row each incoming entry is, so that one post is one row. */
public final class Matching {
  private final Incoming incoming;
  private final Map<String, Stored> byId = new HashMap<>();
  private final Map<String, List<Stored>> byFamily = new HashMap<>();
  private final Map<Long, List<Stored>> departedByLook = new HashMap<>();
  private final Set<Stored> claimed = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Set<String> newIds = new HashSet<>();

  /**
   * Prepares to match against some of a feed's rows. They must include every row that shares a
   * family or a look with the entries asked about, and may include any others.
   */
  public Matching(Incoming incoming, Collection<Stored> rows) {
    this.incoming = incoming;
    rows.forEach(row -> byId.put(row.stamp().id(), row));
    if (!incoming.posts().isEmpty()) {
      rows.stream().sorted(Comparator.comparing(row -> row.stamp().id())).forEach(this::file);
    }
  }

  private void file(Stored row) {
    String family = row.stamp().family();
    if (!incoming.posts().containsKey(family)) {
      family = row.laterFamily();
    }
    if (family != null && incoming.posts().containsKey(family)) {
      byFamily.computeIfAbsent(family, absent -> new ArrayList<>(1)).add(row);
    } else if (row.stamp().isRecognisable()) {
      departedByLook.computeIfAbsent(row.stamp().look(), absent -> new ArrayList<>(1)).add(row);
    }
  }

  /** Every entry that is new, or that may change its row. */
  public List<Change> changes() {
    return changes(incoming.keyed().values(), incoming.posts().values());
  }

  /** The same, for some of the entries. */
  List<Change> changes(Collection<Version> keyed, Collection<List<Version>> families) {
    List<Change> changes = new ArrayList<>();
    for (Version version : keyed) {
      add(changes, version, byId.get(version.stamp().id()));
    }
    for (List<Version> posts : families) {
      Map<Version, Stored> known =
          pair(posts, byFamily.getOrDefault(posts.get(0).stamp().family(), List.of()));
      // The oldest post gets the plain id, whatever the order of the document.
      for (Version post : posts.size() == 1 ? posts : oldestFirst(posts)) {
        add(changes, post, known.get(post));
      }
    }
    return changes;
  }

  private void add(List<Change> changes, Version version, @Nullable Stored row) {
    if (row == null) {
      changes.add(
          new Change(
              version.origin().isKeyed() ? version.stamp().id() : freeId(version.stamp()),
              version,
              null));
    } else if (version.mayChange(row.stamp())) {
      changes.add(new Change(row.stamp().id(), version, row));
    }
  }

  private Map<Version, Stored> pair(List<Version> posts, List<Stored> rows) {
    if (posts.size() == 1 && rows.size() == 1) {
      IdentityHashMap<Version, Stored> only = new IdentityHashMap<>(1);
      only.put(posts.get(0), rows.get(0));
      return only;
    } else if (rows.isEmpty() && departedByLook.isEmpty()) {
      return Collections.emptyMap();
    }
    IdentityHashMap<Version, Stored> known = new IdentityHashMap<>();
    pairBy(stamp -> stamp.hash().low(), posts, rows, known);
    pairBy(Stamp::look, posts, rows, known);
    pairBy(Stamp::link, posts, rows, known);
    pairBy(stamp -> hasTimeOfDay(stamp) ? stamp.lookWithoutTitle() : 0, posts, rows, known);
    pairBy(
        stamp -> hasTimeOfDay(stamp) && stamp.title() != 0 ? stamp.lookWithoutLink() : 0,
        posts,
        rows,
        known);
    for (Version post : posts) {
      if (!known.containsKey(post) && post.stamp().isRecognisable()) {
        departedByLook.getOrDefault(post.stamp().look(), List.of()).stream()
            .filter(row -> !claimed.contains(row))
            .findFirst()
            .ifPresent(row -> claim(post, row, known));
      }
    }
    return known;
  }

  /** Pairs by a trait that just one post and one row have. A trait of 0 says nothing. */
  private void pairBy(
      ToLongFunction<Stamp> trait,
      List<Version> posts,
      List<Stored> rows,
      Map<Version, Stored> known) {
    Map<Long, List<Stored>> rowsWith =
        rows.stream().collect(Collectors.groupingBy(row -> trait.applyAsLong(row.stamp())));
    posts.stream()
        .collect(Collectors.groupingBy(post -> trait.applyAsLong(post.stamp())))
        .forEach(
            (value, alike) -> {
              List<Stored> candidates = rowsWith.getOrDefault(value, List.of());
              if (value != 0
                  && alike.size() == 1
                  && candidates.size() == 1
                  && !known.containsKey(alike.get(0))
                  && !claimed.contains(candidates.get(0))) {
                claim(alike.get(0), candidates.get(0), known);
              }
            });
  }

  private void claim(Version post, Stored row, Map<Version, Stored> known) {
    claimed.add(row);
    known.put(post, row);
  }

  /** Two notices of one day are common. Two of one second are the same notice. */
  private static boolean hasTimeOfDay(Stamp stamp) {
    return stamp.published() != null && stamp.published().getEpochSecond() % 3_600 != 0;
  }

  private String freeId(Stamp post) {
    String id = post.id();
    for (int attempt = 0; byId.containsKey(id) || !newIds.add(id); attempt++) {
      id = post.siblingId(attempt);
    }
    return id;
  }

  private static List<Version> oldestFirst(List<Version> posts) {
    Comparator<Stamp> byDate =
        Comparator.comparing(Stamp::published, Comparator.nullsLast(Comparator.naturalOrder()));
    return posts.stream()
        .sorted(Comparator.comparing(Version::stamp, byDate.thenComparingLong(Stamp::look)))
        .toList();
  }
}
