package io.feedberg.run;

import io.feedberg.config.CatalogSettings;
import io.feedberg.poll.FeedState;
import io.feedberg.storage.Background;
import io.feedberg.table.IngestTables;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Commits one row to a table in memory. A JVM's first commit takes a tenth of a second to set up,
 * and this pays for it while a run is still waiting for its catalog and its feeds.
 */
final class Rehearsal {
  private static final AtomicBoolean DUE = new AtomicBoolean(true);

  private Rehearsal() {}

  /** Returns at once, and does nothing the second time. Nobody depends on its outcome. */
  static void start() {
    if (DUE.getAndSet(false)) {
      var unused = Background.start("feedberg-rehearsal", Rehearsal::commit);
    }
  }

  private static IngestTables commit() {
    try (IngestTables tables =
        IngestTables.inMemory(new CatalogSettings(null, null, Map.of(), "in_memory.rehearsal"))) {
      Instant never = Instant.EPOCH;
      FeedState state = FeedState.NEW;
      new FeedTable(tables)
          .rows()
          .upsert(
              List.of(
                  new FeedStatus(
                      "", never, never, never, never, null, state.health(), "", state.seen(), "")),
              (fresh, stored) -> true);
      return tables;
    }
  }
}
