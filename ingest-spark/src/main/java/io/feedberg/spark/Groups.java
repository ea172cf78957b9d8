package io.feedberg.spark;

import io.feedberg.merge.SourceDocument;
import io.feedberg.merge.StoredRow;
import java.io.Serializable;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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

  static Groups of(List<SourceDocument> documents, long storedRows, long rowsPerGroup) {
    Map<String, Integer> slices = new HashMap<>();
    documents.stream()
        .collect(Collectors.groupingBy(SourceDocument::feed))
        .forEach(
            (feed, ofFeed) -> {
              long entries = ofFeed.stream().mapToLong(SourceDocument::entries).sum();
              slices.put(
                  feed,
                  ofFeed.stream().allMatch(SourceDocument::isKeyed)
                      ? 1 + (int) ((entries + storedRows) / rowsPerGroup)
                      : 1);
            });
    return new Groups(slices);
  }

  /** Null for a row of a feed that takes no part. */
  @Nullable Key of(StoredRow row) {
    Integer count = slices.get(row.feed());
    return count == null ? null : new Key(row.feed(), row.slice(count));
  }

  Iterator<Tuple2<Key, Fetched.RecordChunk>> split(Fetched.RecordChunk chunk) {
    String feed = chunk.document().feed();
    int count = Objects.requireNonNull(slices.get(feed));
    return chunk.versions().stream()
        .collect(Collectors.groupingBy(version -> version.slice(count)))
        .entrySet()
        .stream()
        .map(
            slice ->
                new Tuple2<>(
                    new Key(feed, slice.getKey()),
                    new Fetched.RecordChunk(chunk.document(), chunk.sequence(), slice.getValue())))
        .iterator();
  }
}
