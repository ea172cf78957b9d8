package io.feedberg.merge;

import io.feedberg.state.Statement;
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
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/** Decides which stored row each incoming entry is, so that one post is one row. */
public final class RowMatcher {
  private final IncomingEntries incoming;
  private final Map<String, StoredRow> byId = new HashMap<>();
  private final Map<String, List<StoredRow>> byFamily = new HashMap<>();
  private final Map<Long, List<StoredRow>> departedByLook = new HashMap<>();
  private final Set<StoredRow> claimed = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Set<String> newIds = new HashSet<>();
  private final List<Change> changes = new ArrayList<>();
  private long stale;
  private long undecided;

  /**
   * Prepares to match against some of a feed's rows. They must include every row that shares a
   * family or a look with the entries asked about, and may include any others.
   */
  public RowMatcher(IncomingEntries incoming, Collection<StoredRow> rows) {
    this.incoming = incoming;
    rows.forEach(row -> byId.put(row.identity().id(), row));
    if (!incoming.posts().isEmpty()) {
      rows.stream().sorted(Comparator.comparing(row -> row.identity().id())).forEach(this::file);
    }
  }

  private void file(StoredRow row) {
    String family = row.identity().family();
    if (!incoming.posts().containsKey(family)) {
      family = row.laterFamily();
    }
    if (family != null && incoming.posts().containsKey(family)) {
      byFamily.computeIfAbsent(family, absent -> new ArrayList<>(1)).add(row);
    } else if (row.identity().isRecognisable()) {
      departedByLook.computeIfAbsent(row.identity().look(), absent -> new ArrayList<>(1)).add(row);
      if (row.identity().apartFromQuery() != 0) {
        departedByLook
            .computeIfAbsent(row.identity().apartFromQuery(), absent -> new ArrayList<>(1))
            .add(row);
      }
    }
  }

  /**
   * What one group of entries comes to.
   *
   * @param changes every entry that is new, or that may change its row
   * @param tally of all other entries
   * @param versions each row's, for the delivery log
   */
  public record Matches(
      FeedRules rules,
      List<Change> changes,
      Tally tally,
      Supplier<Stream<List<Version>>> versions) {
    /** What the delivery log is to keep. */
    public Stream<Statement> statements() {
      return !rules.logsStatements()
          ? Stream.empty()
          : versions
              .get()
              .flatMap(List::stream)
              .filter(version -> version.document().delivery() != null)
              .map(rules::statement);
    }
  }

  public Matches match(FileIO io) {
    return match(incoming.keyed().values(), incoming.posts().values(), io);
  }

  /** The same, where all but these entries are known to be unchanged. */
  public Matches match(
      Collection<List<Version>> keyed, Collection<List<Version>> families, FileIO io) {
    FeedRules rules = incoming.rules();
    List<List<Version>> missing =
        !rules.hasSnapshots()
            ? List.of()
            : byId.keySet().stream()
                .map(incoming::deletionsOf)
                .filter(versions -> !versions.isEmpty())
                .toList();
    Precedence precedence =
        new Precedence(
            rules,
            () ->
                Stream.of(keyed, missing, families)
                    .flatMap(Collection::stream)
                    .mapToLong(versions -> FeedRules.key(versions.get(0)))
                    .toArray(),
            io);
    for (Collection<List<Version>> rows : List.of(keyed, missing)) {
      rows.forEach(
          versions -> add(versions, byId.get(versions.get(0).identity().id()), precedence));
    }
    for (List<Version> posts : families) {
      Map<Version, StoredRow> known =
          pair(posts, byFamily.getOrDefault(posts.get(0).identity().family(), List.of()));
      // The oldest post gets the plain id, whatever the order of the document.
      for (Version post : posts.size() == 1 ? posts : oldestFirst(posts)) {
        add(List.of(post), known.get(post), precedence);
      }
    }
    Tally tally = new Tally();
    tally.add(
        rules.feed(),
        incoming.countsIfUnchanged().plus(new Counts(0, 0, 0, -undecided - stale, stale, 0)));
    if (!rules.isOrderCertain()) {
      incoming.keyed().values().stream()
          .filter(versions -> versions.size() > 1)
          .flatMap(versions -> OrderConflict.among(versions, rules).stream())
          .findFirst()
          .ifPresent(why -> tally.refuse(rules.feed(), why));
    }
    return new Matches(
        rules, changes, tally, () -> Stream.concat(incoming.lists(), missing.stream()));
  }

  private void add(List<Version> versions, @Nullable StoredRow row, Precedence precedence) {
    if (row != null && (isStored(versions, row) || hasOnlyAFreshToken(versions.get(0), row))) {
      return;
    }
    List<Change.Step> steps = precedence.steps(versions, row);
    stale += versions.size() - steps.size();
    for (Change.Step step : steps) {
      undecided += step.version().isImplied() ? 0 : 1;
    }
    if (!steps.isEmpty()) {
      Version first = versions.get(0);
      String id =
          row != null
              ? row.identity().id()
              : first.document().isKeyed() ? first.identity().id() : freeId(first.identity());
      changes.add(new Change(id, steps, row));
    }
  }

  /** A post that is known by its link, which differs from its row's in nothing but the query. */
  private static boolean hasOnlyAFreshToken(Version post, StoredRow row) {
    return !post.document().isKeyed()
        && post.identity().apartFromQuery() != 0
        && post.identity().apartFromQuery() == row.identity().apartFromQuery()
        && post.identity().link() != row.identity().link()
        && !post.identity().family().equals(row.identity().family());
  }

  /** A post's hash always decides, since its row is not compared. */
  private boolean isStored(List<Version> versions, StoredRow row) {
    for (Version version : versions) {
      if (version.isDeletion()
          || !version.identity().hash().sameAs(row.identity().hash())
          || !(incoming.rules().trustsHashes() || version.document().hasPosts())) {
        return false;
      }
    }
    return true;
  }

  private Map<Version, StoredRow> pair(List<Version> posts, List<StoredRow> rows) {
    if (posts.size() == 1 && rows.size() == 1) {
      IdentityHashMap<Version, StoredRow> only = new IdentityHashMap<>(1);
      only.put(posts.get(0), rows.get(0));
      return only;
    } else if (rows.isEmpty() && departedByLook.isEmpty()) {
      return Collections.emptyMap();
    }
    IdentityHashMap<Version, StoredRow> known = new IdentityHashMap<>();
    pairBy(identity -> identity.hash().low(), posts, rows, known);
    pairBy(RowIdentity::look, posts, rows, known);
    pairBy(RowIdentity::link, posts, rows, known);
    pairBy(
        identity -> hasTimeOfDay(identity) ? identity.lookWithoutTitle() : 0, posts, rows, known);
    pairBy(
        identity ->
            hasTimeOfDay(identity) && identity.title() != 0 ? identity.lookWithoutLink() : 0,
        posts,
        rows,
        known);
    for (Version post : posts) {
      if (!known.containsKey(post) && post.identity().isRecognisable()) {
        Stream.of(post.identity().look(), post.identity().apartFromQuery())
            .flatMap(look -> departedByLook.getOrDefault(look, List.of()).stream())
            .filter(row -> !claimed.contains(row))
            .findFirst()
            .ifPresent(row -> claim(post, row, known));
      }
    }
    return known;
  }

  /** Pairs by a trait that just one post and one row have. A trait of 0 says nothing. */
  private void pairBy(
      ToLongFunction<RowIdentity> trait,
      List<Version> posts,
      List<StoredRow> rows,
      Map<Version, StoredRow> known) {
    Map<Long, List<StoredRow>> rowsWith =
        rows.stream().collect(Collectors.groupingBy(row -> trait.applyAsLong(row.identity())));
    posts.stream()
        .collect(Collectors.groupingBy(post -> trait.applyAsLong(post.identity())))
        .forEach(
            (value, alike) -> {
              List<StoredRow> candidates = rowsWith.getOrDefault(value, List.of());
              if (value != 0
                  && alike.size() == 1
                  && candidates.size() == 1
                  && !known.containsKey(alike.get(0))
                  && !claimed.contains(candidates.get(0))) {
                claim(alike.get(0), candidates.get(0), known);
              }
            });
  }

  private void claim(Version post, StoredRow row, Map<Version, StoredRow> known) {
    claimed.add(row);
    known.put(post, row);
  }

  /** Two notices of one day are common. Two of one second are the same notice. */
  private static boolean hasTimeOfDay(RowIdentity identity) {
    return identity.published() != null && identity.published().getEpochSecond() % 3_600 != 0;
  }

  private String freeId(RowIdentity post) {
    String id = post.id();
    for (int attempt = 0; byId.containsKey(id) || !newIds.add(id); attempt++) {
      id = post.siblingId(attempt);
    }
    return id;
  }

  private static List<Version> oldestFirst(List<Version> posts) {
    Comparator<RowIdentity> byDate =
        Comparator.comparing(
            RowIdentity::published, Comparator.nullsLast(Comparator.naturalOrder()));
    return posts.stream()
        .sorted(
            Comparator.comparing(Version::identity, byDate.thenComparingLong(RowIdentity::look)))
        .toList();
  }
}
