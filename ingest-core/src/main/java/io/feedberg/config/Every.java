package io.feedberg.config;

import java.io.Serializable;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How often a feed is polled.
 *
 * @param fixed null for {@code auto}
 */
public record Every(@Nullable Duration fixed) implements Serializable {
  public static final Every AUTO = new Every(null);

  public static Every parse(String text) {
    if (text.strip().equalsIgnoreCase("auto")) {
      return AUTO;
    }
    Duration interval = Times.duration(text);
    if (interval.isZero()) {
      throw new ConfigException("an interval must be longer than zero");
    }
    return new Every(interval);
  }
}
