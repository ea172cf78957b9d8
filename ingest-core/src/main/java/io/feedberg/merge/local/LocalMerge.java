package io.feedberg.merge.local;

import io.feedberg.merge.IncomingEntries;
import io.feedberg.merge.MergeExecutor;
import io.feedberg.merge.MergeRules;
import io.feedberg.merge.SpooledDocument;
import io.feedberg.merge.index.KeyIndex;
import io.feedberg.merge.index.RecordProbe;
import io.feedberg.storage.Parallel;
import io.feedberg.storage.StrictTransaction;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Merges spooled documents on iceberg-core, and keeps the key index in step. What does not fit into
 * memory is merged in parts: first the records, and then the feeds that have posts.
 */
final class LocalMerge implements MergeExecutor {
  private final StrictTransaction transaction;
  private final MergeRules rules;
  private final KeyIndex index;
  private final MergeListener listener;
  private final List<List<SpooledDocument>> feedsOfPosts = new ArrayList<>();
  private final RecordProbe records;
  private final RecordParts recordParts;
  private final int firstOfPosts;
  private final int parts;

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
    this.listener = listener;
    List<SpooledDocument> ofRecords = new ArrayList<>();
    long posts = 0;
    for (List<SpooledDocument> ofFeed :
        documents.stream()
            .collect(
                Collectors.groupingBy(
                    spooled -> spooled.document().feed(), TreeMap::new, Collectors.toList()))
            .values()) {
      if (ofFeed.stream().anyMatch(spooled -> spooled.document().hasPosts())) {
        feedsOfPosts.add(ofFeed);
        posts += ofFeed.stream().mapToLong(spooled -> spooled.document().entries()).sum();
      } else {
        ofRecords.addAll(ofFeed);
      }
    }
    records = new RecordProbe(index, transaction.table(), ofRecords, rules);
    recordParts = new RecordParts(records);
    // A batch is taken when it is full, so it is always a little over.
    long most = rowsPerPart + rowsPerPart / 7;
    boolean fits = posts + recordParts.rows() <= most;
    if (recordParts.rows() > most) {
      recordParts.divide(transaction.table(), rules.columns(), rowsPerPart);
    }
    firstOfPosts = fits || ofRecords.isEmpty() ? 0 : recordParts.count();
    parts = fits ? 1 : firstOfPosts + (int) ((posts + most - 1) / most);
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
  public int parts() {
    return parts;
  }

  @Override
  public Plan plan(int part) {
    int slices = parts - firstOfPosts;
    List<IncomingEntries> posts =
        part < firstOfPosts
            ? List.of()
            : Parallel.map(
                feedsOfPosts,
                ofFeed ->
                    new IncomingEntries(
                        rules.of(ofFeed.get(0).document().feed()),
                        ofFeed.stream()
                            .flatMap(SpooledDocument::versions)
                            .filter(version -> version.slice(slices) == part - firstOfPosts)));
    RecordProbe none = new RecordProbe(index, transaction.table(), List.of(), rules);
    return new LocalPlan(
        this,
        posts,
        (part < recordParts.count() ? recordParts.get(part) : new RecordParts(none).get(0)),
        part == recordParts.count() - 1 ? records : none);
  }

  @Override
  public void finish() {
    index.save();
  }
}
