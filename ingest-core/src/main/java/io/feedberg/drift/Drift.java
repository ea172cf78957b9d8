package io.feedberg.drift;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * A change in what a feed delivers.
 *
 * @param detail a phrase for people, such as {@code was 98% filled, now 3%}
 * @param file the delivery that showed it; null for posts and for a URL
 */
public record Drift(String feed, String field, Kind kind, String detail, @Nullable String file)
    implements Serializable {

  public Drift(String feed, String field, Kind kind, String detail) {
    this(feed, field, kind, detail, null);
  }

  public Drift in(String delivery) {
    return new Drift(feed, field, kind, detail, delivery);
  }

  public enum Kind {
    APPEARED,
    VANISHED,
    EMPTIED,
    RESHAPED,
    RENAMED
  }
}
