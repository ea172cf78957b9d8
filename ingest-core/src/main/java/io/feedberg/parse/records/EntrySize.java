package io.feedberg.parse.records;

import io.feedberg.config.Limits;
import org.jspecify.annotations.Nullable;

/** Holds one entry to {@link Limits#ENTRY_CHARS}, so that values past it are never kept. */
final class EntrySize {
  static final String TOO_LARGE = "it has more than " + Limits.ENTRY_CHARS + " characters";

  /** Each value takes memory of its own, so millions of tiny ones must count too. */
  static final int OVERHEAD = 16;

  private long chars;
  private long nodes;

  /** Counts a value, and tells whether there is still room for it. */
  boolean admits(int length) {
    chars += length + OVERHEAD;
    return chars <= Limits.ENTRY_CHARS;
  }

  /** Counts a part of a nested value, which takes memory even if it is null or empty. */
  boolean admitsNode() {
    nodes += OVERHEAD / 2;
    return fault() == null;
  }

  @Nullable String fault() {
    return Math.max(chars, nodes) > Limits.ENTRY_CHARS ? TOO_LARGE : null;
  }
}
