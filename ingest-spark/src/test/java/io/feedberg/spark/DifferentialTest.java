package io.feedberg.spark;

import static org.assertj.core.api.Assertions.assertThat;

import io.feedberg.config.Feed;
import io.feedberg.run.Engine;
import io.feedberg.run.LocalEngine;
import io.feedberg.run.RunRecord;
import io.feedberg.table.IngestTables;
import io.feedberg.table.SchemaChange;
import io.feedberg.testing.Workbench;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.data.Record;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Sends one random history through each engine, and through both in turn. {@code -Dseed=N} picks
 * another.
 */
class DifferentialTest {
  private static final Instant START = Instant.parse("2026-06-01T00:00:00Z");
  private static final int POLLS = 6;

  @TempDir Path folder;

  @Test
  void enginesLeaveEqualTablesAndAChangeOfEngineUpdatesNothing() {
    List<Map<String, String>> history = new RandomHistory(Long.getLong("seed", 1)).polls(POLLS);
    Engine local = new LocalEngine();
    Engine spark = new SparkEngine(60);

    Outcome expected = replay("local", history, List.of(local));

    assertThat(expected.runs).filteredOn(run -> run.updated > 0).hasSize(POLLS - 1);
    assertThat(replay("spark", history, List.of(spark))).isEqualTo(expected);
    assertThat(replay("turns", history, List.of(local, spark))).isEqualTo(expected);
  }

  private record Outcome(List<Tally> runs, String schema, Set<Record> rows) {}

  private record Tally(long inserted, long updated, long unchanged, List<SchemaChange> changes) {}

  /** Ends by reading the last documents again on each engine, with nothing remembered of them. */
  private Outcome replay(String name, List<Map<String, String>> history, List<Engine> turns) {
    try (Workbench bench = new Workbench(folder.resolve(name), LocalEngine::new)) {
      List<Tally> runs = new ArrayList<>();
      for (int poll = 0; poll < history.size(); poll++) {
        runs.add(poll(bench, history.get(poll), poll, turns.get(poll % turns.size())));
      }
      for (Engine engine : List.of(new LocalEngine(), new SparkEngine())) {
        IngestTables tables = bench.tables();
        tables.catalog().dropTable(tables.named("_feeds"));
        Tally again = poll(bench, history.get(history.size() - 1), history.size(), engine);
        assertThat(again.inserted + again.updated).isZero();
        assertThat(again.unchanged).isPositive();
      }
      List<Record> rows = bench.rows();
      rows.forEach(row -> row.setField("_run_id", null));
      assertThat(bench.show("feed", "id")).doesNotHaveDuplicates();
      return new Outcome(runs, bench.table().schema().toString(), new HashSet<>(rows));
    }
  }

  private static Tally poll(
      Workbench bench, Map<String, String> documents, int hour, Engine engine) {
    Feed.Builder[] feeds =
        documents.keySet().stream()
            .map(file -> bench.feed(file, file, documents.get(file)))
            .toArray(Feed.Builder[]::new);
    Clock clock = Clock.fixed(START.plus(Duration.ofHours(hour)), ZoneOffset.UTC);
    RunRecord run = bench.prepare(feeds).engine(engine).clock(clock).run();
    assertThat(run.error()).isNull();
    assertThat(run.feedsFailed()).isZero();
    return new Tally(run.inserted(), run.updated(), run.unchanged(), run.schemaChanges());
  }
}
