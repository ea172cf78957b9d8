package io.feedberg.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.feedberg.admin.Retype;
import io.feedberg.config.Feed;
import io.feedberg.config.FeedsFile;
import io.feedberg.config.FieldType;
import io.feedberg.drift.Drift;
import io.feedberg.merge.Counts;
import io.feedberg.testing.Workbench;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * The fixture is what format 1's release wrote; scripts/released-warehouse makes it. Its tables
 * hold paths that are relative to this module, so it is unpacked to the same place.
 */
class ReleasedWarehouseTest {
  private static final Path FOLDER = Path.of("target/released-warehouse").toAbsolutePath();
  private static final List<String> STOCK = List.of("A|11|1|2", "B|20|3|4");

  private Workbench bench;

  @BeforeEach
  void unpack() throws IOException {
    if (Files.exists(FOLDER)) {
      PathUtils.deleteDirectory(FOLDER);
    }
    try (ZipInputStream zip =
        new ZipInputStream(getClass().getResourceAsStream("/released-warehouse.zip"))) {
      for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
        if (!entry.isDirectory()) {
          Files.createDirectories(FOLDER.resolve(entry.getName()).getParent());
          Files.copy(zip, FOLDER.resolve(entry.getName()));
        }
      }
    }
    bench = new Workbench(FOLDER, LocalEngine::new);
  }

  @AfterEach
  void close() {
    bench.close();
  }

  private Ingest ingest() {
    return bench
        .prepare()
        .feeds(FeedsFile.read(FOLDER.resolve("feeds.yaml")).feeds())
        .environment(Map.of("HERE", FOLDER.toString()));
  }

  private List<String> stock() {
    return bench.show("feed", "id", "price", "margin", "margin_2").stream()
        .filter(row -> row.startsWith("stock|"))
        .map(row -> row.substring("stock|".length()))
        .toList();
  }

  private List<String> everything() {
    return bench.show("feed", "id", "title", "tags", "_extra", "_hash", "_revision", "_run_id");
  }

  @Test
  void upgradeReadsNothingAgainAndKeepsTheRunLog() {
    List<String> before = everything();
    assertThat(ingest().dryRun().run().counts()).isEqualTo(Counts.NONE);
    assertThat(bench.table().properties()).containsEntry("feedberg.format", "1");

    assertThat(ingest().run().counts()).isEqualTo(Counts.NONE);

    assertThat(everything()).hasSize(8).isEqualTo(before);
    assertThat(bench.table().properties()).containsEntry("feedberg.format", "2");
    assertThat(bench.runs()).extracting(RunRecord::inserted).containsExactly(8L, 0L);
  }

  @Test
  void reloadAndLateFileLeaveWhatAnArchivedDeltaStated() {
    List<String> before = everything();
    assertThat(ingest().reload().run().counts().changed()).isZero();
    bench.write("drops/2026-02-27-delta.csv", "sku,price\nA,9\n");

    assertThat(ingest().run().stale()).isEqualTo(1);
    assertThat(stock()).isEqualTo(STOCK);
    assertThat(everything()).isEqualTo(before);
  }

  @Test
  void newFilesFillTheOldColumns() {
    bench.write("drops/2026-03-03-delta.csv", "sku,price,Margin %,Margin $\nB,21,3,5\n");
    bench.write("payments.csv", "payee,amount\nFerry,4.50\nTram,2.00\n");

    assertThat(ingest().run().counts()).isEqualTo(new Counts(1, 1, 0, 1, 0, 0));
    assertThat(stock()).containsExactly("A|11|1|2", "B|21|3|5");
    assertThat(bench.show("_source")).contains("2026-03-03-delta.csv", "payments.csv");
  }

  @Test
  void keyThatChangesWithTheUpgradeDoublesNothing() throws IOException {
    Path feeds = FOLDER.resolve("feeds.yaml");
    Files.writeString(feeds, Files.readString(feeds).replace("key: sku", "key: [sku, price]"));

    assertThat(ingest().run().feeds())
        .anyMatch(feed -> String.valueOf(feed.error()).contains("`key`"));
    assertThat(stock()).isEqualTo(STOCK);
  }

  @Test
  void arrayOfOneValueIsNoDriftFromStatisticsThatCouldNotTell() {
    bench.write("orders.jsonl", "{\"id\": [9], \"tags\": [\"a\"]}\n");

    assertThat(ingest().run().drift()).noneMatch(drift -> drift.kind() == Drift.Kind.RESHAPED);
  }

  @Test
  void arraysGoOnFillingTheirFirstValueColumnsUntilTheyAreRetyped() {
    bench.write("orders.jsonl", "{\"id\": 9, \"tags\": [\"a\", null, \"b\"]}\n");
    assertThat(ingest().run().inserted()).isEqualTo(1);
    assertThat(bench.show("id", "tags", "_extra")).contains("9|a|{tags=[a, b]}");

    new Retype(bench.tables(), Clock.systemUTC(), name -> Feed.from("-").build())
        .run("tags", FieldType.parse("list<string>"));

    assertThat(bench.show("tags")).contains("[gift, rush]", "[a, b]");
    assertThat(stock()).isEqualTo(STOCK);
  }
}
