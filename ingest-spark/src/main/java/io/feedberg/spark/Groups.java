package io.feedberg.spark;

import io.feedberg.merge.StoredRow;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/**
 * Divides incoming versions and stored rows into groups that can be matched apart. A feed's posts
 * are one group, since any may turn out to be another under a new guid. Keyed entries are sliced.
 *
 * @param slices by feed, for the feeds that take part in the merge
 */
record Groups(Map<String, Integer> slices) implements Serializable {

  record Key(String feed, int slice) implements Serializable {}

  static Groups of(Map<String, Fetched.Contents> feeds, long storedRows, long rowsPerGroup) {
    Map<String, Integer> slices = new HashMap<>();
    feeds.forEach(
        (feed, contents) ->
            slices.put(
                feed,
                contents.isKeyed()
                    ? 1 + (int) ((contents.entries() + storedRows) / rowsPerGroup)
                    : 1));
    return new Groups(slices);
  }

  /** Null for a row of a feed that takes no part. */
  @Nullable Key of(StoredRow row) {
    Integer count = slices.get(row.feed());
    return count == null ? null : new Key(row.feed(), row.slice(count));
  }

  Iterator<Tuple2<Key, Fetched.RecordChunk>> split(Fetched.RecordChunk chunk) {
    String feed = chunk.feed();
    Integer count = slices.get(feed);
    List<Tuple2<Key, Fetched.RecordChunk>> parts = new ArrayList<>();
    if (count != null) {
      chunk.versions().stream()
          .collect(Collectors.groupingBy(version -> version.slice(count)))
          .forEach(
              (slice, versions) ->
                  parts.add(
                      new Tuple2<>(
                          new Key(feed, slice),
                          new Fetched.RecordChunk(feed, chunk.sequence(), versions))));
    }
    return parts.iterator();
  }
}
