package io.feedberg.spark;

import io.feedberg.merge.Rejection;
import io.feedberg.merge.SourceDocument;
import io.feedberg.merge.Version;
import io.feedberg.poll.FeedSplit;
import io.feedberg.poll.FileSplit;
import io.feedberg.poll.PollResult;
import java.io.Serializable;
import java.util.List;

/** What a polling task leaves on its executor: one summary, and then the rest. */
sealed interface Fetched extends Serializable {
  /**
   * All that the driver learns of a task.
   *
   * @param files for a task that read files of folders, what became of each
   */
  record TaskSummary(
      List<PollResult> results,
      List<SourceDocument> documents,
      FeedSplit.Remainder remainder,
      List<FileSplit.Result> files,
      boolean hasRejects)
      implements Fetched {}

  /**
   * Some of one document's versions.
   *
   * @param sequence restores the order of a feed's chunks after a shuffle
   */
  record RecordChunk(SourceDocument document, long sequence, List<Version> versions)
      implements Fetched {}

  record Rejected(Rejection reject) implements Fetched {}
}
