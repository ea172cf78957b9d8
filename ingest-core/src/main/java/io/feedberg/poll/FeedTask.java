package io.feedberg.poll;

import io.feedberg.config.Feed;
import io.feedberg.source.Location;
import java.util.function.Supplier;

/**
 * One feed to read.
 *
 * @param host whose limit it counts against; empty for a file
 * @param location finds its source, or throws why there is none
 */
record FeedTask(String name, Feed feed, String host, Origin origin, Supplier<Location> location) {

  /** How the feed came to be in the run. */
  enum Origin {
    CONFIGURED,
    NAMELESS_FILE,
    LISTED
  }
}
