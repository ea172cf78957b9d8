package io.feedberg.spark;

import static org.assertj.core.api.Assertions.assertThat;

import io.feedberg.admin.Maintenance;
import io.feedberg.run.DropsTest;
import java.time.Clock;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.iceberg.Snapshot;
import org.apache.spark.api.java.function.VoidFunction2;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.Trigger;
import org.junit.jupiter.api.Test;

class ChangeStreamTest extends DropsTest {
  private final List<String> streamed = new CopyOnWriteArrayList<>();

  /** Reads on from the stream's checkpoint. */
  private void readStream() throws Exception {
    SparkSession session = Cluster.sql().getOrCreate().newSession();
    try (ProvidedCatalog.Loan loan = ProvidedCatalog.lend(session, bench.tables().catalog())) {
      session
          .readStream()
          .format("iceberg")
          .table("feedberg.ingest.feed_entries_changes")
          .writeStream()
          .option("checkpointLocation", folder.resolve("checkpoint").toString())
          .trigger(Trigger.AvailableNow())
          .foreachBatch(
              (VoidFunction2<Dataset<Row>, Long>)
                  (batch, id) ->
                      batch
                          .orderBy("cursor")
                          .selectExpr(
                              "concat_ws(' ', cursor, op, id, get_json_object(before, '$.price'))")
                          .collectAsList()
                          .forEach(row -> streamed.add(row.getString(0))))
          .start()
          .awaitTermination();
    }
  }

  @Test
  void streamGetsEachChangeOnceAcrossAnEditADeleteAndACompaction() throws Exception {
    configure("delete_when: {price: gone}");
    for (String row : List.of("A,1", "A,2", "A,gone", "B,3")) {
      drop(streamed.size() + "-" + row.hashCode() + ".csv", "sku,price", row);
      poll();
      if (!row.equals("A,2")) {
        new Maintenance(bench.tables(), Clock.systemUTC()).run();
        readStream();
      }
    }

    assertThat(bench.tables().find("_changes").orElseThrow().snapshots())
        .extracting(Snapshot::operation)
        .contains("replace");
    assertThat(streamed)
        .containsExactly("1 insert A", "2 update A 1", "3 delete A 2", "4 insert B");
  }
}
