package io.feedberg.spark;

import io.feedberg.conform.Field;
import io.feedberg.merge.SpooledDocument;
import io.feedberg.merge.Version;
import io.feedberg.poll.FeedSplit;
import io.feedberg.poll.PollResult;
import io.feedberg.run.RejectTable;
import java.io.Serializable;
import java.util.List;
import java.util.Map;

/** What a fetching task leaves on its executor: one receipt, and then the rest. */
sealed interface Fetched extends Serializable {

  /**
   * All that the driver learns of a task.
   *
   * @param contents by feed, for those that have entries
   * @param listed the feeds that its OPML lists name
   */
  record TaskSummary(
      List<PollResult> polled,
      Map<String, Contents> contents,
      List<FeedSplit.Listed> listed,
      boolean hasRejects)
      implements Fetched {}

  /**
   * Some of one feed's versions.
   *
   * @param sequence restores the order of a feed's parcels after a shuffle
   */
  record RecordChunk(String feed, long sequence, List<Version> versions) implements Fetched {}

  record Rejection(RejectTable.Rejected reject) implements Fetched {}

  /**
   * What one feed's documents hold.
   *
   * @param isKeyed whether every entry is known by its id alone
   */
  record Contents(long entries, List<Field> fields, boolean isKeyed) implements Serializable {
    static Contents of(List<SpooledDocument> loads) {
      return new Contents(
          loads.stream().mapToLong(SpooledDocument::size).sum(),
          loads.stream()
              .flatMap(load -> load.origin().schema().fields().stream())
              .distinct()
              .toList(),
          loads.stream().allMatch(load -> load.origin().isKeyed()));
    }
  }
}
