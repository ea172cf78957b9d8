package io.feedberg.run;

import io.feedberg.merge.Counts;

/** What became of a run's entries, or of one feed's. Each that was read is in exactly one count. */
public interface EntryCounts {
  Counts counts();

  long rejected();

  /** Those outside {@code --since} and {@code --until}. */
  long filtered();

  default long inserted() {
    return counts().inserted();
  }

  default long updated() {
    return counts().updated();
  }

  default long deleted() {
    return counts().deleted();
  }

  default long unchanged() {
    return counts().unchanged();
  }

  default long stale() {
    return counts().stale();
  }

  default long duplicates() {
    return counts().duplicates();
  }
}
