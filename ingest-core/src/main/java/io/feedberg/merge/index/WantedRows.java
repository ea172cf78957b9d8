package io.feedberg.merge.index;

import io.feedberg.bytes.KeySet;
import io.feedberg.bytes.LongList;
import io.feedberg.bytes.TextPredicate;
import io.feedberg.merge.Digest;
import io.feedberg.merge.RowIdentity;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The stored records that a merge has to read.
 *
 * @param keys theirs in the key index
 * @param days the days that they are filed under
 */
public record WantedRows(KeySet keys, Set<String> feeds, Set<Integer> days) {
  private static final long FAMILY_BITS = (1L << IndexEntry.KEY_BITS) - 1;

  /** The place of a row's key among the wanted; negative if it is none of them. */
  public int indexOf(String feed, String id) {
    return feeds.contains(feed)
        ? keys.indexOf(IndexEntry.familyKey(Digest.of(feed), RowIdentity.family(id)))
        : -1;
  }

  /** A test that passes the ids of all wanted rows and of few others. */
  public TextPredicate idTest() {
    Map<Long, List<Digest>> byFirstKey =
        feeds.stream().map(Digest::of).collect(Collectors.groupingBy(IndexEntry::firstKey));
    LongList hashes = new LongList(keys.size());
    for (int i = 0; i < keys.size(); i++) {
      long key = keys.get(i);
      byFirstKey
          .getOrDefault(key & ~FAMILY_BITS, List.of())
          .forEach(feed -> hashes.add((key ^ feed.low()) & FAMILY_BITS));
    }
    KeySet families = new KeySet(hashes.array(), hashes.size());
    return (id, start, length) ->
        families.indexOf(
                RowIdentity.familyHash(id, start, length, KeySet.hash(id, start, length))
                    & FAMILY_BITS)
            >= 0;
  }
}
