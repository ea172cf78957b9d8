package io.feedberg.merge.index;

import io.feedberg.merge.Digest;
import io.feedberg.merge.IncomingEntries;
import io.feedberg.merge.RowIdentity;
import io.feedberg.merge.RowMatcher;
import io.feedberg.merge.StoredRow;
import io.feedberg.merge.Version;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.apache.iceberg.io.FileIO;

/**
 * Sorts the entries of one feed of posts with the key index. Most are plainly stored already or
 * plainly new. For the rest, the index names the days whose rows can settle it.
 */
public final class IndexProbe {
  private final IncomingEntries incoming;
  private final Digest feed;
  private final List<List<Version>> keyed = new ArrayList<>();
  private final List<List<Version>> families = new ArrayList<>();
  private final Set<Long> wantedKeys = new HashSet<>();
  private final Map<Long, List<IndexEntry>> entries;
  private final Set<Integer> days = new HashSet<>();

  /** All the keys that {@link #IndexProbe} needs the entries of. */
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
              posts.forEach(post -> otherKeys(feed, post.identity()).forEach(keys));
            });
    return keys.build();
  }

  IndexProbe(IncomingEntries incoming, Map<Long, List<IndexEntry>> entries) {
    this.incoming = incoming;
    this.entries = entries;
    feed = Digest.of(incoming.feed());
    if (entries.isEmpty()) {
      keyed.addAll(incoming.keyed().values());
      families.addAll(incoming.posts().values());
      return;
    }
    incoming
        .keyed()
        .forEach(
            (id, versions) -> {
              long key = IndexEntry.familyKey(feed, RowIdentity.family(id));
              if (!areStored(versions, under(key))) {
                keyed.add(versions);
                want(key);
              }
            });
    incoming
        .posts()
        .forEach(
            (family, posts) -> {
              long key = IndexEntry.familyKey(feed, family);
              if (!areStored(posts, under(key))) {
                families.add(posts);
                want(key);
                posts.forEach(post -> otherKeys(feed, post.identity()).forEach(this::want));
              }
            });
  }

  /** Those by which a post is known when its id has changed. */
  private static LongStream otherKeys(Digest feed, RowIdentity post) {
    long look = IndexEntry.lookKey(feed, post);
    return post.apartFromQuery() == 0
        ? LongStream.of(look)
        : LongStream.of(look, IndexEntry.key(feed, post.apartFromQuery()));
  }

  private boolean areStored(List<Version> versions, List<IndexEntry> entries) {
    if (entries.isEmpty() || !incoming.rules().trustsHashes()) {
      return false;
    }
    Set<Long> hashes =
        entries.size() == 1
            ? Set.of(entries.get(0).hash())
            : entries.stream().map(IndexEntry::hash).collect(Collectors.toSet());
    for (Version version : versions) {
      if (version.isDeletion() || !hashes.contains(version.identity().hash().low())) {
        return false;
      }
    }
    return true;
  }

  private List<IndexEntry> under(long key) {
    return entries.getOrDefault(key, List.of());
  }

  private void want(long key) {
    for (IndexEntry entry : under(key)) {
      wantedKeys.add(key);
      days.add(entry.day());
    }
  }

  /** The days whose rows have to be read. */
  public Set<Integer> days() {
    return days;
  }

  /** Whether a row of this feed bears on an entry in doubt. */
  public boolean concerns(StoredRow row) {
    String laterFamily = row.laterFamily();
    return wantedKeys.contains(IndexEntry.familyKey(feed, row.identity().family()))
        || wantedKeys.contains(IndexEntry.lookKey(feed, row.identity()))
        || wantedKeys.contains(IndexEntry.key(feed, row.identity().apartFromQuery()))
        || (laterFamily != null && wantedKeys.contains(IndexEntry.familyKey(feed, laterFamily)));
  }

  public String feed() {
    return incoming.feed();
  }

  /** Matches the doubtful entries against the rows that it concerns. */
  public RowMatcher.Matches match(Collection<StoredRow> rows, FileIO io) {
    return new RowMatcher(incoming, rows).match(keyed, families, io);
  }
}
