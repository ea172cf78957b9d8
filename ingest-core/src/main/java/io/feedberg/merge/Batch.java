package io.feedberg.merge;

import io.feedberg.poll.PollResult;
import io.feedberg.storage.StrictTransaction;
import io.feedberg.table.RowKey;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import org.apache.iceberg.exceptions.NotFoundException;

/** What an engine has read, for one commit. */
public interface Batch {
  /** In each feed's order. A feed's deliveries are all in the batch that has its result. */
  List<SourceDocument> documents();

  /** Of the feeds that have nothing more to come. */
  List<PollResult> results();

  Iterator<Rejection> rejects();

  /** Those of these rows that it has an entry for. */
  Set<RowKey> among(Set<RowKey> keys);

  /** Starts one attempt to merge the documents that the rules admit. */
  MergeExecutor executor(StrictTransaction transaction, MergeRules rules);

  /** Whether another attempt can do without a file that the last one missed. */
  default boolean canDoWithout(NotFoundException missing) {
    return false;
  }
}
