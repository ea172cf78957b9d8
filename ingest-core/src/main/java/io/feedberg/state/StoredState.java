package io.feedberg.state;

import java.io.Serializable;
import java.util.Map;

/**
 * What earlier runs left of each feed. Its methods may wait for the catalog, and throw if that
 * fails.
 */
public interface StoredState {
  /** Only what is still valid of the feed's cached state. */
  FeedState cached(String feed);

  FeedLog deliveries(String feed);

  /** All of it at once, to send to other machines. */
  Copy copy();

  record Copy(Map<String, FeedState> states, Map<String, FeedLog> logs)
      implements StoredState, Serializable {
    @Override
    public FeedState cached(String feed) {
      return states.getOrDefault(feed, FeedState.NEW);
    }

    @Override
    public FeedLog deliveries(String feed) {
      return logs.getOrDefault(feed, new FeedLog());
    }

    @Override
    public Copy copy() {
      return this;
    }
  }
}
