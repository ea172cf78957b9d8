package io.feedberg.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.feedberg.admin.Undo;
import io.feedberg.maintenance.TableMaintenance;
import io.feedberg.storage.Scans;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.expressions.Expressions;
import org.junit.jupiter.api.Test;

/** Few edits of a large file. */
public abstract class MergeOnReadBehaviour extends DropsTest {

  protected void load(int day, IntStream keys, String price) {
    drop(
        "2026-03-0" + day + ".csv",
        "sku,price",
        keys.mapToObj(key -> "k" + key + "," + price).collect(Collectors.joining("\n")));
    poll();
  }

  protected Map<Object, Long> rowsByPrice() {
    return bench.rows().stream()
        .collect(Collectors.groupingBy(row -> row.getField("price"), Collectors.counting()));
  }

  protected List<Long> hiddenRowsByDeleteFile() {
    return Scans.files(bench.table(), Expressions.alwaysTrue()).stream()
        .flatMap(file -> file.deletes().stream())
        .map(DeleteFile::recordCount)
        .toList();
  }

  @Test
  void fewEditsLeaveTheFileAndMaintenanceFoldsThemIn() {
    load(1, IntStream.range(0, 3_000), "a");
    List<String> first = bench.dataFiles();
    load(2, IntStream.of(0, 7, 2_999), "b");
    load(3, IntStream.of(7, 8, 3_000), "c");

    assertThat(bench.dataFiles()).containsAll(first);
    assertThat(
            Scans.files(bench.table(), Expressions.alwaysTrue()).stream()
                .filter(file -> first.contains(file.file().location()))
                .toList())
        .allMatch(file -> file.deletes().size() <= 1)
        .extracting(file -> file.deletes().stream().mapToLong(DeleteFile::recordCount).sum())
        .satisfies(
            hidden -> assertThat(hidden.stream().mapToLong(Long::longValue).sum()).isEqualTo(4));
    assertThat(rowsByPrice()).isEqualTo(Map.of("a", 2_996L, "b", 2L, "c", 3L));

    new TableMaintenance(bench.table(), "maintenance", Instant.now()).doEverything();
    assertThat(bench.table().currentSnapshot().summary()).containsEntry("total-delete-files", "0");
    load(4, IntStream.of(7, 9), "d");
    assertThat(rowsByPrice()).isEqualTo(Map.of("a", 2_995L, "b", 2L, "c", 2L, "d", 2L));
    bench.checkChangeLog();
  }

  @Test
  void copyOnWriteTableGetsNoDeleteFile() {
    bench.tables().entries().updateProperties().remove("write.merge.mode").commit();
    load(1, IntStream.range(0, 3_000), "a");
    load(2, IntStream.of(7), "b");

    assertThat(hiddenRowsByDeleteFile()).isEmpty();
    assertThat(rowsByPrice()).isEqualTo(Map.of("a", 2_999L, "b", 1L));
  }

  @Test
  void snapshotDeletesAndUndoWorkThroughDeleteFiles() {
    configure("mode: snapshot");
    load(1, IntStream.range(0, 3_000), "a");
    load(2, IntStream.range(5, 3_000), "a");
    assertThat(rowsByPrice()).isEqualTo(Map.of("a", 2_995L));

    List<RunRecord> runs = bench.runs();
    new Undo(
            bench.tables(),
            Clock.systemUTC(),
            runs.get(runs.size() - 1),
            null,
            name -> stock.build())
        .commit();

    assertThat(rowsByPrice()).isEqualTo(Map.of("a", 3_000L));
    bench.checkChangeLog();
  }
}
