package io.feedberg.poll;

import io.feedberg.config.Window;
import io.feedberg.state.ReadOptions;
import java.io.Serializable;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a run asks of every poll.
 *
 * @param deadline feeds that are unfinished by then are deferred
 * @param environment the variables for {@code ${VAR}} and for proxies
 * @param storage the catalog properties with which sources are read
 */
public record PollSettings(
    ReadOptions reading,
    @Nullable Instant deadline,
    Map<String, String> environment,
    Map<String, String> storage)
    implements Serializable {

  public Window window() {
    return reading.window();
  }

  @Override
  public String toString() {
    return "PollSettings[" + reading + "]";
  }
}
