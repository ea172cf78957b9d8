package io.feedberg.run;

import io.feedberg.config.CatalogSettings;
import java.time.Instant;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * What a process that repeats the same run keeps from one to the next, so that a run which finds
 * nothing new commits nothing. Losing it costs some early polls.
 */
public final class WatchState {
  private final Map<CatalogSettings, TableWatch> tables = new ConcurrentHashMap<>();

  TableWatch of(CatalogSettings table) {
    return tables.computeIfAbsent(table, absent -> new TableWatch());
  }

  /** Whether the last run had nothing to tell, and so is in no run log. */
  public boolean wasIdle() {
    return tables.values().stream().allMatch(TableWatch::wasIdle);
  }

  /** When the first of the last run's feeds is due again. */
  public Optional<Instant> nextDue() {
    return tables.values().stream()
        .flatMap(table -> table.nextDue().stream())
        .min(Comparator.naturalOrder());
  }
}
