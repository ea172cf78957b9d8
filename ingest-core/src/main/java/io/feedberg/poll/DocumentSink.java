package io.feedberg.poll;

import io.feedberg.conform.DocumentSchema;
import io.feedberg.conform.RowSink;
import io.feedberg.state.KeySetting;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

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
    /** Queues the rows for the merge. It may block while earlier ones are committed. */
    void accept(Accepted document);
  }

  /**
   * A document that has passed as a whole.
   *
   * @param name the file's name or the page's number, for messages
   * @param delivery the {@linkplain PollResult#arrivals arrival} that it belongs to; null for a
   *     feed's posts, which are not logged
   * @param fetched when the request for it was made
   */
  record Accepted(
      String feed,
      String name,
      @Nullable String delivery,
      KeySetting key,
      DocumentSchema schema,
      Instant fetched) {}
}
