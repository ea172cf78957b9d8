package io.feedberg.merge;

import io.feedberg.state.ReadOptions;
import java.time.Clock;

/**
 * What a run asks of each of its merges.
 *
 * @param force whether to let through what a guard would refuse
 */
public record MergeOptions(
    String runId, String engine, ReadOptions reading, boolean dryRun, boolean force, Clock clock) {}
