package io.feedberg.drift;

import java.io.Serializable;

/**
 * A change in what a feed delivers.
 *
 * @param detail a phrase for people, such as {@code was 98% filled, now 3%}
 */
public record Drift(String feed, String field, Kind kind, String detail) implements Serializable {
  public enum Kind {
    APPEARED,
    VANISHED,
    EMPTIED,
    RESHAPED,
    RENAMED
  }
}
