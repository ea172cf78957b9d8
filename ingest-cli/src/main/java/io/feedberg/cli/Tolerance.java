package io.feedberg.cli;

import io.feedberg.config.ConfigException;
import io.feedberg.config.Threshold;
import io.feedberg.run.RunRecord;

/** How many feeds may fail without failing the run. */
record Tolerance(Threshold most) {
  static Tolerance parse(String text) {
    try {
      return new Tolerance(Threshold.parse(text));
    } catch (ConfigException e) {
      throw new ConfigException("--max-failed: " + e.getMessage(), e);
    }
  }

  /** A table that failed as a whole is never excused. */
  boolean excuses(RunRecord run) {
    return run.error() == null
        && run.feeds().stream().noneMatch(RunRecord.FeedOutcome::essential)
        && most.allows(run.feedsFailed(), run.feeds().size());
  }
}
