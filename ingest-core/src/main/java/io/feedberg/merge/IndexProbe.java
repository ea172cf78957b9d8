package io.feedberg.merge;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Sorts one feed's entries with the key index. Most are plainly stored already or plainly new. For
 * the rest, the index names the days whose rows can settle it.
 */
final class IndexProbe {
  private final IncomingEntries incoming;
  private final Digest feed;
  private final List<Version> keyed = new ArrayList<>();
  private final List<List<Version>> families = new ArrayList<>();
  private final Set<Long> wantedKeys = new HashSet<>();
  private final Set<Integer> days = new HashSet<>();

  /** All the keys that {@link #IndexProbe} needs the marks of. */
  static LongStream keys(IncomingEntries incoming) {
    Digest feed = Digest.of(incoming.feed());
    LongStream.Builder keys = LongStream.builder();
    incoming
        .keyed()
        .keySet()
        .forEach(id -> keys.add(IndexEntry.familyKey(feed, RowIdentity.family(id))));
    incoming
        .posts()
        .forEach(
            (family, posts) -> {
              keys.add(IndexEntry.familyKey(feed, family));
              posts.forEach(post -> keys.add(IndexEntry.lookKey(feed, post.identity())));
            });
    return keys.build();
  }

  IndexProbe(IncomingEntries incoming, Map<Long, List<IndexEntry>> marks) {
    this.incoming = incoming;
    feed = Digest.of(incoming.feed());
    if (marks.isEmpty()) {
      keyed.addAll(incoming.keyed().values());
      families.addAll(incoming.posts().values());
      return;
    }
    incoming
        .keyed()
        .forEach(
            (id, version) -> {
              long key = IndexEntry.familyKey(feed, RowIdentity.family(id));
              if (!areStored(List.of(version), marks.get(key))) {
                keyed.add(version);
                want(key, marks);
              }
            });
    incoming
        .posts()
        .forEach(
            (family, posts) -> {
              long key = IndexEntry.familyKey(feed, family);
              if (!areStored(posts, marks.get(key))) {
                families.add(posts);
                want(key, marks);
                posts.forEach(post -> want(IndexEntry.lookKey(feed, post.identity()), marks));
              }
            });
  }

  private static boolean areStored(List<Version> versions, @Nullable List<IndexEntry> marks) {
    if (marks == null) {
      return false;
    }
    Set<Long> hashes =
        marks.size() == 1
            ? Set.of(marks.get(0).hash())
            : marks.stream().map(IndexEntry::hash).collect(Collectors.toSet());
    for (Version version : versions) {
      if (version.earlier() != null || !hashes.contains(version.identity().hash().low())) {
        return false;
      }
    }
    return true;
  }

  private void want(long key, Map<Long, List<IndexEntry>> marks) {
    for (IndexEntry mark : marks.getOrDefault(key, List.of())) {
      wantedKeys.add(key);
      days.add(mark.day());
    }
  }

  /** The days whose rows have to be read. */
  Set<Integer> days() {
    return days;
  }

  /** Whether a row of this feed bears on an entry in doubt. */
  boolean concern(StoredRow row) {
    String laterFamily = row.laterFamily();
    return wantedKeys.contains(IndexEntry.familyKey(feed, row.identity().family()))
        || wantedKeys.contains(IndexEntry.lookKey(feed, row.identity()))
        || (laterFamily != null && wantedKeys.contains(IndexEntry.familyKey(feed, laterFamily)));
  }

  List<Change> settle(Collection<StoredRow> rows) {
    return new RowMatcher(incoming, rows).changes(keyed, families);
  }
}
