package io.feedberg.merge.local;

import io.feedberg.merge.Batch;
import io.feedberg.merge.MergeExecutor;
import io.feedberg.merge.MergeRules;
import io.feedberg.merge.Rejection;
import io.feedberg.merge.SourceDocument;
import io.feedberg.merge.SpooledDocument;
import io.feedberg.merge.Version;
import io.feedberg.merge.index.KeyIndex;
import io.feedberg.poll.PollResult;
import io.feedberg.storage.StrictTransaction;
import io.feedberg.table.RowKey;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.CloseableIterable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Documents that wait in this process's spool. */
public final class LocalBatch implements Batch {
  private static final Logger LOG = LoggerFactory.getLogger(LocalBatch.class);

  private final List<SpooledDocument> spooled;
  private final List<PollResult> results;
  private final long rowsPerPart;
  private final MergeListener listener;
  private boolean indexIsLost;

  public LocalBatch(
      List<SpooledDocument> spooled,
      List<PollResult> results,
      long rowsPerPart,
      MergeListener listener) {
    this.spooled = spooled;
    this.results = results;
    this.rowsPerPart = rowsPerPart;
    this.listener = listener;
  }

  @Override
  public List<SourceDocument> documents() {
    return spooled.stream().map(SpooledDocument::document).toList();
  }

  @Override
  public List<PollResult> results() {
    return results;
  }

  @Override
  public Iterator<Rejection> rejects() {
    // A flattened stream's iterator would hold a whole document's.
    return CloseableIterable.concat(
            spooled.stream()
                .map(
                    document ->
                        CloseableIterable.<Rejection>withNoopClose(
                            () -> document.rejects().iterator()))
                .toList())
        .iterator();
  }

  @Override
  public Set<RowKey> among(Set<RowKey> keys) {
    return spooled.stream()
        .flatMap(SpooledDocument::versions)
        .map(Version::key)
        .filter(keys::contains)
        .collect(Collectors.toSet());
  }

  @Override
  public MergeExecutor executor(StrictTransaction transaction, MergeRules rules) {
    KeyIndex.Keeping keeping =
        rules.dryRun() ? KeyIndex.Keeping.IN_MEMORY : KeyIndex.Keeping.ON_STORAGE;
    KeyIndex index =
        indexIsLost
            ? KeyIndex.rebuilt(transaction, keeping)
            : KeyIndex.current(transaction, keeping);
    return new LocalMerge(
        spooled.stream().filter(document -> rules.admits(document.document())).toList(),
        transaction,
        rules,
        index,
        rowsPerPart,
        listener);
  }

  /**
   * The key index is only a shortcut. If a file of it is lost or damaged, the rows make a new one.
   */
  @Override
  public boolean canDoWithout(NotFoundException missing) {
    LOG.debug("Rebuilding the key index", missing);
    boolean isFirstTime = !indexIsLost;
    indexIsLost = true;
    return isFirstTime;
  }
}
