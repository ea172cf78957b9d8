package io.feedberg.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.feedberg.config.ChangeSettings;
import io.feedberg.config.Feed;
import io.feedberg.config.Threshold;
import io.feedberg.merge.Digest;
import io.feedberg.storage.LocalFileIO;
import io.feedberg.storage.RowJson;
import io.feedberg.testing.Workbench;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expressions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the local engine does with batches of columns, and in parts. */
class LargeFilesTest {
  private static final String CONTRACT =
      "fields: {count: int, price: \"decimal(9,2)\", paid: boolean, share: double, due: date, seen: timestamp}";
  private static final ChangeSettings SNAPSHOTS =
      new ChangeSettings(
          ChangeSettings.Mode.SNAPSHOT,
          Map.of(),
          Map.of(ChangeSettings.MAX_DELETED, Threshold.parse("100%")),
          true,
          null);

  @TempDir Path folder;

  private static String csv(String header, IntStream rows, IntFunction<String> row) {
    return rows.mapToObj(row).collect(Collectors.joining("\n", header + "\n", "\n"));
  }

  private static RunRecord snapshot(Workbench bench, String text) {
    return bench.ingest(bench.feed("stock", "a.csv", text).changes(SNAPSHOTS));
  }

  private static String order(int n) {
    String cells =
        String.join(
            ",",
            n % 50 == 0 ? "HTTP://Shop.example/" + n : "é" + n,
            "" + (n % 70 - 5),
            n % 900 + ".5",
            n % 3 == 0 ? "" : n % 2 == 0 ? "yes" : "false",
            "0." + n + "1",
            n % 40 == 0 ? "1850-01-01" : "2026-03-0" + (1 + n % 9),
            "2026-03-04 05:06:0" + n % 2,
            n < 5_000 ? "" : "town " + n % 30);
    return cells
        + (n % 100 == 0 ? "," : n % 333 == 0 ? ",soon" : ",2026-04-0" + (1 + n % 3) + "T01:02:03Z");
  }

  private List<Map<String, String>> load(String name, Consumer<Table> prepare) {
    try (Workbench bench = new Workbench(folder.resolve(name), LocalEngine::new)) {
      prepare.accept(bench.tables().entries());
      String text =
          csv(
              "sku,count,price,paid,share,due,seen,town,at",
              IntStream.range(0, 7_000),
              LargeFilesTest::order);
      Feed.Builder feed =
          bench
              .feed("orders", "a.csv", text)
              .key(List.of("sku"))
              .published("at")
              .contract(bench.contract(CONTRACT));
      assertThat(bench.ingest(feed).inserted()).isEqualTo(7_000);
      bench.checkChangeLog();

      List<String> files = bench.dataFiles();
      assertThat(
              bench.ingest(feed.source(bench.write("b.csv", text + "\n").toString())).unchanged())
          .isEqualTo(7_000);
      assertThat(bench.dataFiles()).isEqualTo(files);
      return bench.rows().stream()
          .map(RowJson::cells)
          .map(cells -> without(cells, Set.of("_first_seen", "_last_changed", "_run_id")))
          .sorted(Comparator.comparing(cells -> cells.get("id")))
          .toList();
    }
  }

  private static Map<String, String> without(Map<String, String> cells, Set<String> names) {
    Map<String, String> rest = new TreeMap<>(cells);
    rest.keySet().removeAll(names);
    return rest;
  }

  @Test
  void batchesGiveTheRowsThatAreMadeOneByOne() {
    List<Map<String, String>> oneByOne =
        load("sorted", table -> table.replaceSortOrder().asc("id").commit());

    assertThat(load("usual", table -> {})).isEqualTo(oneByOne);
    assertThat(
            load(
                "gzip",
                table ->
                    table
                        .updateProperties()
                        .set("write.parquet.compression-codec", "gzip")
                        .commit()))
        .isEqualTo(oneByOne);
    assertThat(
            load(
                "buckets",
                table -> table.updateSpec().addField(Expressions.bucket("id", 3)).commit()))
        .isEqualTo(oneByOne);
  }

  @Test
  void mergeInPartsRewritesEachFileOnce() {
    try (Workbench bench = new Workbench(folder, () -> new LocalEngine(250))) {
      IntFunction<String> day = n -> ",2026-04-" + (10 + n % 12);
      snapshot(
          bench,
          csv("id,price,published", IntStream.range(0, 1_200), n -> n + ",1" + day.apply(n)));
      long before = bench.table().currentSnapshot().sequenceNumber();

      RunRecord run =
          snapshot(
              bench,
              csv("id,price,published", IntStream.range(100, 1_230), n -> n + ",2" + day.apply(n)));

      assertThat(List.of(run.inserted(), run.updated(), run.deleted()))
          .containsExactly(30L, 1_100L, 100L);
      List<Map<String, String>> parts = new ArrayList<>();
      bench
          .table()
          .snapshots()
          .forEach(
              snapshot -> {
                if (snapshot.sequenceNumber() > before
                    && snapshot.operation().equals("overwrite")) {
                  parts.add(snapshot.summary());
                }
              });
      assertThat(parts).hasSizeGreaterThan(4);
      assertThat(
              parts.stream()
                  .mapToInt(summary -> Integer.parseInt(summary.get("deleted-data-files")))
                  .sum())
          .isEqualTo(12);
      assertThat(bench.show("price")).hasSize(1_130).containsOnly("2");
      bench.checkChangeLog();
    }
  }

  @Test
  void fileWithMoreEditsThanAPartHoldsIsMergedToo() {
    try (Workbench bench = new Workbench(folder, () -> new LocalEngine(100))) {
      snapshot(bench, csv("id,price", IntStream.range(0, 450), n -> n + ",1"));
      snapshot(bench, csv("id,price", IntStream.range(20, 460), n -> n + ",2"));

      assertThat(bench.show("price")).hasSize(440).containsOnly("2");
      bench.checkChangeLog();
    }
  }

  @Test
  void snapshotsOfFeedsWhoseKeysStartAlikeLeaveEachOtherAlone() {
    String twin =
        IntStream.iterate(0, n -> n + 1)
            .mapToObj(n -> "feed" + n)
            .filter(name -> Digest.of(name).high() >>> 48 == Digest.of("stock").high() >>> 48)
            .findFirst()
            .orElseThrow();
    try (Workbench bench = new Workbench(folder, LocalEngine::new)) {
      for (String rows : List.of("id,price\n1,a\n2,a\n3,a\n", "id,price\n1,a\n2,b\n")) {
        bench.ingest(
            bench.feed("stock", "a.csv", rows).changes(SNAPSHOTS),
            bench.feed(twin, "b.csv", rows + "4,a\n").changes(SNAPSHOTS));
      }

      assertThat(bench.show("feed", "id", "price"))
          .containsExactly(twin + "|1|a", twin + "|2|b", twin + "|4|a", "stock|1|a", "stock|2|b");
    }
  }

  @Test
  void unchangedSnapshotOpensNoDataFile() throws IOException {
    try (Workbench bench = new Workbench(folder, LocalEngine::new)) {
      snapshot(bench, "id,price\n1,a\n2,a\n");
      Files.delete(LocalFileIO.path(bench.dataFiles().get(0)));

      assertThat(
              bench
                  .ingest(bench.feed("stock", "a.csv", "id,price\n2,a\n1,a\n").changes(SNAPSHOTS))
                  .unchanged())
          .isEqualTo(2);
    }
  }

  /** The values are part of the stored format. */
  @Test
  void recordsKeepTheirHashes() {
    try (Workbench bench = new Workbench(folder, LocalEngine::new)) {
      String rows = "1,é,2026-03-04T05:06:07Z\n2,,1960-01-01\n";
      bench.ingest(
          bench.feed("csv", "a.csv", "id,price,published\n" + rows),
          bench.feed(
              "json",
              "b.jsonl",
              "{\"id\": 1, \"price\": \"é\", \"published\": \"2026-03-04T05:06:07Z\"}\n"));

      assertThat(bench.show("id", "_hash"))
          .containsExactly(
              "1|338dd36583b018113b36233cd9107b72",
              "1|d04566a27f7faa3d98f855b2befedf8b",
              "2|72175a05d877e4588e5df89c292ab140");
    }
  }

  @Test
  void recordsPastWhatOneDivisionHoldsGoByRangesOfKeys() {
    try (Workbench bench = new Workbench(folder, () -> new LocalEngine(4))) {
      snapshot(bench, csv("id,price", IntStream.range(0, 700), n -> n + ",1"));
      RunRecord run =
          snapshot(
              bench,
              csv("id,price", IntStream.range(9, 720), n -> n + (n % 50 == 0 ? ",2" : ",1")));

      assertThat(List.of(run.inserted(), run.updated(), run.deleted(), run.unchanged()))
          .containsExactly(20L, 13L, 9L, 678L);
      assertThat(bench.show("id"))
          .containsExactlyInAnyOrderElementsOf(
              IntStream.range(9, 720).mapToObj(String::valueOf).toList());
      bench.checkChangeLog();
    }
  }
}
