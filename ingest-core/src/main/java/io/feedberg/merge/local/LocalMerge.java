package io.feedberg.merge.local;

import io.feedberg.merge.FeedRules;
import io.feedberg.merge.IncomingEntries;
import io.feedberg.merge.MergeExecutor;
import io.feedberg.merge.MergeRules;
import io.feedberg.merge.SpooledDocument;
import io.feedberg.merge.Version;
import io.feedberg.merge.index.KeyIndex;
import io.feedberg.storage.Parallel;
import io.feedberg.storage.StrictTransaction;
import io.feedberg.table.FeedRows;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Merges spooled documents on iceberg-core, and keeps the key index in step. */
record LocalMerge(
    List<SpooledDocument> documents,
    StrictTransaction transaction,
    MergeRules rules,
    KeyIndex index,
    long rowsPerPart,
    MergeListener listener)
    implements MergeExecutor {

  /** A batch is taken when it is full, so it is always a little over. */
  @Override
  public int parts() {
    long rows = documents.stream().mapToLong(spooled -> spooled.document().entries()).sum();
    // A snapshot may delete every stored row.
    long stored =
        rules.feeds().values().stream()
            .filter(FeedRules::hasSnapshots)
            .flatMap(feed -> FeedRows.files(transaction.table(), feed.feed()).stream())
            .mapToLong(file -> file.file().recordCount())
            .sum();
    return (int) (1 + Math.max(rows, stored) * 7 / 8 / rowsPerPart);
  }

  @Override
  public Plan plan(int part, int parts) {
    Map<String, List<SpooledDocument>> byFeed =
        documents.stream()
            .collect(
                Collectors.groupingBy(
                    spooled -> spooled.document().feed(), TreeMap::new, Collectors.toList()));
    List<IncomingEntries> feeds =
        Parallel.map(
            List.copyOf(byFeed.entrySet()),
            feed ->
                new IncomingEntries(
                    rules.of(feed.getKey()),
                    feed.getValue().stream()
                        .flatMap(SpooledDocument::versions)
                        .filter(version -> version.slice(parts) == part)));
    return new LocalPlan(this, feeds, id -> Version.slice(id, parts) == part);
  }

  @Override
  public void finish() {
    index.save();
  }
}
