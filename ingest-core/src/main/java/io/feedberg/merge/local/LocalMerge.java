package io.feedberg.merge.local;

import io.feedberg.merge.FeedRules;
import io.feedberg.merge.IncomingEntries;
import io.feedberg.merge.MergeExecutor;
import io.feedberg.merge.MergeRules;
import io.feedberg.merge.SpooledDocument;
import io.feedberg.merge.index.KeyIndex;
import io.feedberg.merge.index.KeyRange;
import io.feedberg.merge.index.RecordProbe;
import io.feedberg.storage.Parallel;
import io.feedberg.storage.StrictTransaction;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.util.PropertyUtil;

/**
 * Merges spooled documents on iceberg-core, and keeps the key index in step. What does not fit into
 * memory is merged in parts: first the records, and then the feeds that have posts.
 */
final class LocalMerge implements MergeExecutor {
  /**
   * Dividing records into parts takes a few numbers for each, which is this many times less than
   * merging one. More records than that allows are first divided into ranges of their keys.
   */
  private static final int PARTS_PER_RANGE = 50;

  private final StrictTransaction transaction;
  private final MergeRules rules;
  private final KeyIndex index;
  private final long rowsPerPart;
  private final MergeListener listener;
  private final List<List<SpooledDocument>> feedsOfPosts = new ArrayList<>();
  private final List<SpooledDocument> records = new ArrayList<>();
  private final Deque<Supplier<Plan>> steps = new ArrayDeque<>();
  private long posts;

  LocalMerge(
      List<SpooledDocument> documents,
      StrictTransaction transaction,
      MergeRules rules,
      KeyIndex index,
      long rowsPerPart,
      MergeListener listener) {
    this.transaction = transaction;
    this.rules = rules;
    this.index = index;
    // A batch is taken when it is full, so it is always a little over.
    this.rowsPerPart = rowsPerPart + rowsPerPart / 7;
    this.listener = listener;
    for (List<SpooledDocument> ofFeed :
        documents.stream()
            .collect(
                Collectors.groupingBy(
                    spooled -> spooled.document().feed(), TreeMap::new, Collectors.toList()))
            .values()) {
      if (ofFeed.stream().anyMatch(spooled -> spooled.document().hasPosts())) {
        feedsOfPosts.add(ofFeed);
        posts += entries(ofFeed);
      } else {
        records.addAll(ofFeed);
      }
    }
    for (KeyRange range :
        KeyRange.ALL.divide(
            1 + Math.max(entries(records), deletable()) / PARTS_PER_RANGE / this.rowsPerPart)) {
      steps.add(() -> firstPartOf(range));
    }
  }

  private static long entries(List<SpooledDocument> documents) {
    return documents.stream().mapToLong(spooled -> spooled.document().entries()).sum();
  }

  /** A snapshot may delete every stored row. */
  private long deletable() {
    Snapshot current = transaction.table().currentSnapshot();
    return current == null || rules.feeds().values().stream().noneMatch(FeedRules::hasSnapshots)
        ? 0
        : PropertyUtil.propertyAsLong(current.summary(), SnapshotSummary.TOTAL_RECORDS_PROP, 0);
  }

  StrictTransaction transaction() {
    return transaction;
  }

  MergeRules rules() {
    return rules;
  }

  KeyIndex index() {
    return index;
  }

  MergeListener listener() {
    return listener;
  }

  @Override
  public Plan next() {
    return steps.remove().get();
  }

  @Override
  public boolean isDone() {
    return steps.isEmpty();
  }

  /**
   * Queues the range's other parts, and after the last range the posts, unless they fit beside it.
   */
  private Plan firstPartOf(KeyRange range) {
    boolean isLast = steps.isEmpty();
    RecordProbe probe = new RecordProbe(index, transaction.table(), records, rules, range);
    RecordParts parts = new RecordParts(probe);
    if (isLast && posts + parts.rows() <= rowsPerPart) {
      return new LocalPlan(this, posts(0, 1), parts.get(0), probe);
    } else if (parts.rows() > rowsPerPart) {
      parts.divide(transaction.table(), rules.columns(), rowsPerPart);
    }
    RecordProbe none = new RecordProbe(index, transaction.table(), List.of(), rules, range);
    for (int part = parts.count() - 1; part >= 0; part--) {
      int own = part;
      steps.addFirst(
          () ->
              new LocalPlan(
                  this, List.of(), parts.get(own), own == parts.count() - 1 ? probe : none));
    }
    int slices = isLast ? (int) ((posts + rowsPerPart - 1) / rowsPerPart) : 0;
    IntStream.range(0, slices)
        .forEach(
            slice ->
                steps.add(
                    () ->
                        new LocalPlan(
                            this, posts(slice, slices), new RecordParts(none).get(0), none)));
    return next();
  }

  private List<IncomingEntries> posts(int slice, int slices) {
    return Parallel.map(
        feedsOfPosts,
        ofFeed ->
            new IncomingEntries(
                rules.of(ofFeed.get(0).document().feed()),
                ofFeed.stream()
                    .flatMap(SpooledDocument::versions)
                    .filter(version -> version.slice(slices) == slice)));
  }

  @Override
  public void finish() {
    index.save();
  }
}
