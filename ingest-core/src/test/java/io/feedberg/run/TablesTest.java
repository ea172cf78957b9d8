package io.feedberg.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.feedberg.config.Feed;
import io.feedberg.config.TableSettings;
import io.feedberg.runlog.RunLog;
import io.feedberg.storage.LocalFileIO;
import io.feedberg.storage.Scans;
import io.feedberg.table.IngestTables;
import io.feedberg.testing.OtherWriter;
import io.feedberg.testing.Rss;
import java.io.IOException;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each vendor's table, and its layout. */
class TablesTest extends DropsTest {
  private Feed.Builder into(String table, Feed.Builder feed) {
    return feed.table(new TableSettings(table, null, null));
  }

  @Test
  void oneRunFillsEachTableAndOneThatFailsStopsNoOther() {
    bench
        .tables()
        .forTable("vendors.taken")
        .create(
            "",
            new Schema(Types.NestedField.optional(1, "x", Types.StringType.get())),
            table -> table);

    RunRecord run =
        bench
            .prepare(
                into("vendors.taken", bench.feed("a", "a.csv", "id\n1\n")),
                into("vendors.b", bench.feed("b", "b.csv", "id,title\n1,Rope\n")),
                bench.feed("c", "c.xml", Rss.feed(Rss.item("p", "Post", 1))))
            .run();

    assertThat(run.status()).isEqualTo(RunRecord.Status.PARTIAL);
    assertThat(run.error()).startsWith("vendors.taken: ");
    assertThat(run.inserted()).isEqualTo(2);
    IngestTables second = bench.tables().forTable("vendors.b");
    assertThat(second.existingEntries().schema().columns())
        .extracting(Types.NestedField::name)
        .contains("title")
        .doesNotContain("guid", "enclosures");
    assertThat(new RunLog(second).find(run.runId()))
        .extracting(RunRecord::inserted)
        .containsExactly(1L);
  }

  @Test
  void postsBringTheirColumnsToATableOfRecords() {
    bench.ingest(bench.feed("stock", "stock.csv", "id,title\n1,Rope\n"));
    bench.poll(
        Rss.item(
            "a", "One", 1, "<category>tides</category><enclosure url='https://a.example/1.mp3'/>"));

    assertThat(bench.show("title", "categories")).containsExactly("One|[tides]", "Rope|null");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "site | site",
        "'bucket(16, id)' | id",
        "'truncate(1, site)' | site",
        "year(published) | published",
        "hour(published) | published"
      })
  void filterOnEachKindOfPartitionPrunesFilesAlsoAfterAnEdit(String term, String column) {
    configure("partition_by: [" + term + "]");
    stock.published("day");
    drop("1.csv", "sku,day,site", "A,2025-03-01,east", "B,2026-03-01,south");
    poll();
    drop("2.csv", "sku,day,site", "A,2024-03-01,north");
    poll();

    Object value =
        Map.of("site", "north", "id", "A", "published", "2024-03-01T00:00:00+00:00").get(column);
    assertThat(bench.dataFiles()).hasSize(2);
    assertThat(Scans.files(bench.table(), Expressions.equal(column, value))).hasSize(1);
    assertThat(bench.table().spec().fields()).hasSize(1);
  }

  @Test
  void unpartitionedRowsOfManyDaysShareAFile() {
    configure("partition_by: []");
    stock.published("day");
    drop("1.csv", "sku,day", "A,2025-03-01", "B,2026-03-01", "C,");
    poll();
    assertThat(bench.dataFiles()).hasSize(1);
  }

  @Test
  void layoutThatCannotWorkIsRefusedByName() {
    drop("1.csv", "sku,site", "A,north");
    configure("partition_by: [month(site)]");
    assertThat(refusal()).contains("`partition_by` has month(site)", "string");
    configure("sort_by: [size]");
    assertThat(refusal()).contains("`sort_by` names size");
    assertThatThrownBy(() -> configure("partition_by: [week(day)]")).hasMessageContaining("line 1");
  }

  @Test
  void tablesParquetPropertiesAreHonoured() throws IOException {
    bench
        .tables()
        .entries()
        .updateProperties()
        .set("write.parquet.bloom-filter-enabled.column.id", "true")
        .set("write.parquet.row-group-size-bytes", "2000")
        .commit();
    drop(
        "1.csv",
        "sku",
        IntStream.range(0, 1_000).mapToObj(String::valueOf).collect(Collectors.joining("\n")));
    poll();

    try (ParquetFileReader file =
        ParquetFileReader.open(
            new org.apache.parquet.io.LocalInputFile(LocalFileIO.path(bench.dataFiles().get(0))))) {
      assertThat(file.getRowGroups()).hasSizeGreaterThan(1);
      assertThat(file.getRowGroups().get(0).getColumns().get(1).getBloomFilterOffset())
          .isPositive();
    }
  }

  @Test
  void fastWriterHasTheBoundsAndCountsOfIcebergsOwn() {
    stock
        .published("day")
        .contract(
            bench.contract(
                "fields: {n: int, price: 'decimal(9,2)', share: double, paid: boolean, due: date}"));
    drop(
        "1.csv",
        "sku,day,n,price,share,paid,due,note",
        "A,2026-03-01,-5,1.50,NaN,true,2026-01-01," + "é".repeat(200),
        "B,2026-03-01,7,,0.5,false,,",
        "C,2026-03-01,,-9.99,-1,,2026-02-02,abc");
    poll();
    Table table = bench.table();
    DataFile fast = Scans.files(table.newScan().includeColumnStats()).get(0).file();

    table.updateProperties().set("write.parquet.page-size-bytes", "1048576").commit();
    OtherWriter.update(table, row -> {});

    DataFile own = Scans.files(table.newScan().includeColumnStats()).get(0).file();
    assertThat(own.location()).isNotEqualTo(fast.location());
    Stream.<Function<DataFile, Object>>of(
            DataFile::recordCount,
            DataFile::valueCounts,
            DataFile::nullValueCounts,
            DataFile::nanValueCounts,
            DataFile::lowerBounds,
            DataFile::upperBounds)
        .forEach(metric -> assertThat(metric.apply(fast)).isEqualTo(metric.apply(own)));
  }
}
