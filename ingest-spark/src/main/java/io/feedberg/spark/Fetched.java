package io.feedberg.spark;

import io.feedberg.merge.Rejection;
import io.feedberg.merge.SourceDocument;
import io.feedberg.merge.Version;
import io.feedberg.poll.FeedSplit;
import io.feedberg.poll.PollResult;
import java.io.Serializable;
import java.util.List;

/** What a polling task leaves on its executor: one summary, and then the rest. */
sealed interface Fetched extends Serializable {
  /**
   * All that the driver learns of a task.
   *
   * @param listed the feeds that its OPML lists name
   */
  record TaskSummary(
      List<PollResult> results,
      List<SourceDocument> documents,
      List<FeedSplit.Listed> listed,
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
