package io.feedberg.poll;

import io.feedberg.conform.DocumentSchema;
import io.feedberg.conform.RowSink;
import java.time.Instant;

/**
 * Where a poll leaves what it reads. It is called from many threads, but in order for each feed.
 */
public interface DocumentSink {

  /** Starts on one document: a feed's page, or one file of a folder. */
  Staging open();

  /** Ends a feed, once for each. Every document of it has been accepted or dropped by then. */
  void finish(PollResult polled);

  /** One document's rows. Unless they are accepted they are dropped, with no further call. */
  interface Staging extends RowSink {
    /**
     * Queues the rows for the merge. It may block while earlier ones are committed.
     *
     * @param document the file's name or the page's number, for messages
     * @param fetched when the request for it was made
     */
    void accept(String feed, String document, DocumentSchema schema, Instant fetched);
  }
}
