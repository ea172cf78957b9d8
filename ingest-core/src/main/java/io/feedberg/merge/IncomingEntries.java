package io.feedberg.merge;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One feed's entries in one merge, each once. This is where an entry that is listed twice, or that
 * stands in several files or pages, becomes one.
 *
 * @param keyed entries that are known by their id alone
 * @param posts by family; a family has several posts where they share a guid or a link
 */
public record IncomingEntries(
    String feed, Map<String, Version> keyed, Map<String, List<Version>> posts) {
  private static final Comparator<Version> NEWEST_FIRST =
      Comparator.comparing(
              (Version version) -> version.identity().updated(),
              Comparator.nullsFirst(Comparator.<Instant>naturalOrder()))
          .thenComparing(version -> version.identity().fetched())
          .thenComparingLong(version -> version.origin().order())
          .reversed();

  /** Takes versions in the order of their documents, and in each document's own order. */
  public static IncomingEntries of(String feed, Stream<Version> versions) {
    IncomingEntries incoming =
        new IncomingEntries(feed, new LinkedHashMap<>(), new LinkedHashMap<>());
    Map<Long, Version> byLook = new HashMap<>();
    versions.forEachOrdered(
        version -> {
          if (version.origin().isKeyed()) {
            incoming.keyed.merge(version.identity().id(), version, IncomingEntries::winner);
          } else if (!isOnAnEarlierPage(version, byLook)) {
            incoming
                .posts
                .computeIfAbsent(version.identity().family(), family -> new ArrayList<>(1))
                .add(version);
          }
        });
    incoming.posts.replaceAll(
        (family, listed) -> listed.size() == 1 ? listed : distinctPosts(listed));
    return incoming;
  }

  public long size() {
    return keyed.size() + posts.values().stream().mapToLong(List::size).sum();
  }

  /** A feed lists its newest version first, and a record file last. */
  private static Version winner(Version first, Version next) {
    if (first.origin().order() != next.origin().order()) {
      if (next.identity().isOlderThan(first.identity())) {
        return first;
      }
    } else if (next.origin().hasPosts()) {
      return NEWEST_FIRST.compare(next, first) < 0 ? next : first;
    }
    Version earlier = next.isPatch() ? uncovered(first, next) : null;
    return earlier == null
        ? next
        : new Version(next.origin(), next.identity(), next.body(), earlier);
  }

  /** What is left of a chain of versions under a patch: those that set some other column. */
  private static @Nullable Version uncovered(@Nullable Version chain, Version patch) {
    while (chain != null && chain.isPatch() && patch.origin().covers(chain.origin())) {
      chain = chain.earlier();
    }
    return chain;
  }

  /** A site that makes up guids for each request repeats a pinned post under a new one per page. */
  private static boolean isOnAnEarlierPage(Version post, Map<Long, Version> byLook) {
    Version first =
        post.identity().isRecognisable() ? byLook.putIfAbsent(post.identity().look(), post) : null;
    return first != null
        && first.origin().order() != post.origin().order()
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
        .filter(version -> !seen.add(List.of(version.origin().order(), version.identity().link())))
        .map(version -> version.identity().link())
        .collect(Collectors.toSet());
  }
}
