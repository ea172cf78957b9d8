package io.feedberg.merge;

import io.feedberg.state.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Some of one feed's entries in one merge. This is where an entry that is listed twice, or that
 * stands in several pages, becomes one.
 */
public final class IncomingEntries {
  private static final Comparator<Version> NEWEST_FIRST =
      Comparator.comparing(
              (Version version) -> version.identity().updated(),
              Comparator.nullsFirst(Comparator.<Instant>naturalOrder()))
          .thenComparing(version -> version.identity().fetched())
          .thenComparingLong(version -> version.document().order())
          .reversed();

  private final FeedRules rules;
  private final Map<String, List<Version>> keyed = new LinkedHashMap<>();
  private final Map<String, List<Version>> posts = new LinkedHashMap<>();
  private final List<Version> overridden = new ArrayList<>();
  private long read;
  private long erased;
  private final long distinct;

  /** Takes versions in the order of their documents, and in each document's own order. */
  public IncomingEntries(FeedRules rules, Stream<Version> versions) {
    this.rules = rules;
    Map<Long, Version> byLook = new HashMap<>();
    versions.forEachOrdered(
        version -> {
          read++;
          if (rules.erased().has(version)) {
            erased++;
          } else if (version.document().isKeyed()) {
            keyed.merge(version.identity().id(), List.of(version), this::join);
          } else if (!isOnAnEarlierPage(version, byLook)) {
            posts
                .computeIfAbsent(version.identity().family(), family -> new ArrayList<>(1))
                .add(version);
          }
        });
    posts.replaceAll((family, listed) -> listed.size() == 1 ? listed : distinctPosts(listed));
    distinct = lists().mapToLong(List::size).sum();
    keyed.replaceAll(this::inRankOrder);
  }

  /** With a deletion for each snapshot that lacks the row. */
  private List<Version> inRankOrder(String id, List<Version> read) {
    if (read.size() == 1
        && (!rules.hasSnapshots()
            || rules.snapshots().stream().noneMatch(snapshot -> snapshot.lacks(id, read)))) {
      return read;
    }
    List<Version> versions = new ArrayList<>(read);
    rules.snapshots().stream()
        .filter(snapshot -> snapshot.lacks(id, read))
        .forEach(snapshot -> versions.add(Version.lacking(id, snapshot.last())));
    versions.sort(Comparator.comparingLong(version -> rules.rank(version.document())));
    return versions;
  }

  /** The deletions of a stored row that no entry names. */
  public List<Version> deletionsOf(String id) {
    return !rules.hasSnapshots() || keyed.containsKey(id) ? List.of() : inRankOrder(id, List.of());
  }

  public String feed() {
    return rules.feed();
  }

  public FeedRules rules() {
    return rules;
  }

  /** The entries that are known by their id alone: a version from each delivery, in rank order. */
  public Map<String, List<Version>> keyed() {
    return keyed;
  }

  /** By family. A family has several posts where they share a guid or a link. */
  public Map<String, List<Version>> posts() {
    return posts;
  }

  /** The counts of all entries, if each that is left changed nothing. */
  Counts countsIfUnchanged() {
    return new Counts(0, 0, 0, distinct, erased, read - erased - distinct);
  }

  /** The records that a later one of their delivery has replaced with other values. */
  public Stream<Rejection> overridden() {
    return overridden.stream().map(Rejection::ofDuplicate);
  }

  Stream<List<Version>> lists() {
    return Stream.concat(keyed.values().stream(), posts.values().stream());
  }

  private List<Version> join(List<Version> earlier, List<Version> one) {
    List<Version> versions = earlier instanceof ArrayList ? earlier : new ArrayList<>(earlier);
    Version last = versions.get(versions.size() - 1);
    Version next = one.get(0);
    if (last.document().hasPosts() && next.document().hasPosts()) {
      versions.set(versions.size() - 1, newerPost(last, next));
    } else if (Objects.equals(last.document().delivery(), next.document().delivery())) {
      versions.set(versions.size() - 1, laterRecord(last, next));
    } else {
      versions.add(next);
    }
    return versions;
  }

  /** A feed lists its newest version first. */
  private static Version newerPost(Version first, Version next) {
    boolean isNewer =
        first.document().order() == next.document().order()
            ? NEWEST_FIRST.compare(next, first) < 0
            : !next.identity().isOlderThan(first.identity());
    return isNewer ? next : first;
  }

  /** A record file lists it last. */
  private Version laterRecord(Version first, Version next) {
    long firstTime = rules.updated(first);
    long nextTime = rules.updated(next);
    if (firstTime != nextTime && firstTime != Statement.UNDATED && nextTime != Statement.UNDATED) {
      return firstTime > nextTime ? first : next;
    } else if (rules.changes().deleteWhen().isEmpty()
        && !first.identity().hash().sameAs(next.identity().hash())) {
      overridden.add(first);
    }
    return next;
  }

  /** A site that makes up guids for each request repeats a pinned post under a new one per page. */
  private static boolean isOnAnEarlierPage(Version post, Map<Long, Version> byLook) {
    Version first =
        post.identity().isRecognisable() ? byLook.putIfAbsent(post.identity().look(), post) : null;
    return first != null
        && first.document().order() != post.document().order()
        && !first.identity().family().equals(post.identity().family());
  }

  /**
   * Entries with one link are versions of one post if they differ in {@code updated}, or if no
   * document shows two of them side by side.
   */
  private static List<Version> distinctPosts(List<Version> listed) {
    listed.sort(NEWEST_FIRST);
    Map<Long, Instant> newestByLink = new HashMap<>();
    Set<Long> sharedLinks = sharedLinks(listed);
    Set<Long> links = new HashSet<>();
    Set<Long> looks = new HashSet<>();
    List<Version> posts = new ArrayList<>();
    for (Version version : listed) {
      RowIdentity identity = version.identity();
      Instant newest =
          identity.updated() == null
              ? null
              : newestByLink.putIfAbsent(identity.link(), identity.updated());
      // Without a date, only their text can tell two notices of one title apart.
      long look = identity.published() == null ? identity.hash().low() : identity.look();
      boolean mayBeAnother =
          links.add(identity.link())
              || (sharedLinks.contains(identity.link())
                  && (newest == null || newest.equals(identity.updated())));
      if (mayBeAnother && looks.add(look)) {
        posts.add(version);
      }
    }
    return posts;
  }

  /** The links that stand more than once in one document. */
  private static Set<Long> sharedLinks(List<Version> listed) {
    Set<List<Long>> seen = new HashSet<>();
    return listed.stream()
        .filter(
            version -> !seen.add(List.of(version.document().order(), version.identity().link())))
        .map(version -> version.identity().link())
        .collect(Collectors.toSet());
  }
}
