package io.feedberg.poll;

import io.feedberg.config.Feed;
import io.feedberg.drift.Drift;
import io.feedberg.state.Arrival;
import io.feedberg.state.FeedState;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How reading one feed ended.
 *
 * @param brokeContract the error is a broken contract, which no tolerance for failures excuses
 * @param filtered entries outside the run's window
 * @param notes what else a person should know, such as a possible gap
 * @param arrivals for the delivery log: the record files that were read, or that failed
 * @param state what to remember, once the feed's accepted documents are committed
 */
public record PollResult(
    String name,
    Feed feed,
    Status status,
    @Nullable String error,
    boolean brokeContract,
    long filtered,
    List<String> notes,
    List<Drift> drift,
    List<Arrival> arrivals,
    FeedState state)
    implements Serializable {

  public enum Status {
    OK,
    NOT_MODIFIED,
    /** Its {@code every} has not passed. If it was failing, it still has that error. */
    NOT_DUE,
    DEFERRED,
    FAILED
  }
}
