package io.feedberg.cli;

import io.feedberg.config.CatalogSettings;
import io.feedberg.run.Progress;
import io.feedberg.state.FeedState;
import io.feedberg.state.FeedStateTable;
import io.feedberg.state.FeedStatus;
import io.feedberg.storage.Background;
import io.feedberg.table.IngestTables;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Commits one row to a table in memory. A JVM's first commit takes a tenth of a second to set up,
 * and this pays for it while a run is still waiting for its feeds.
 */
final class Warmup {
  private static final AtomicBoolean DUE = new AtomicBoolean(true);

  private Warmup() {}

  /** The same progress, whose first step starts the warm-up. Nobody depends on its outcome. */
  static Progress alongside(Progress progress) {
    return (stage, done, total) -> {
      if (DUE.get() && DUE.getAndSet(false)) {
        var unused = Background.start("feedberg-warmup", Warmup::commit);
      }
      progress.advance(stage, done, total);
    };
  }

  private static IngestTables commit() {
    try (IngestTables tables =
        IngestTables.inMemory(new CatalogSettings(null, null, Map.of(), "in_memory.warmup"))) {
      Instant never = Instant.EPOCH;
      FeedState state = FeedState.NEW;
      new FeedStateTable(tables)
          .rows()
          .upsert(
              List.of(
                  new FeedStatus(
                      "",
                      never,
                      never,
                      never,
                      never,
                      null,
                      state.health(),
                      "",
                      state.seen(),
                      "",
                      null)),
              (fresh, stored) -> true);
      return tables;
    }
  }
}
