package io.feedberg.spark;

import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.spark.SparkSQLProperties;
import org.apache.iceberg.spark.SparkTableProperties;
import org.apache.iceberg.util.PropertyUtil;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * Sizes the tasks that write a large change. Iceberg gives one task up to some hundred megabytes of
 * a partition, and rows without a date are all in one.
 */
final class WriteTasks {
  private static final int SAMPLED_ROWS = 1_000;

  /** Rows are about this many times smaller in a shuffle than as text, and again in Parquet. */
  private static final int COMPRESSION = 3;

  private WriteTasks() {}

  /** Gives each core a share of the rows, of at most about one file, unless a size has been set. */
  static void spread(SparkSession session, Table table, JavaRDD<Row> rows, long count) {
    if (session.conf().contains(SparkSQLProperties.ADVISORY_PARTITION_SIZE)
        || table
            .properties()
            .containsKey(SparkTableProperties.WRITE_ADVISORY_PARTITION_SIZE_BYTES)) {
      return;
    }
    double rowText =
        rows.map(row -> row.mkString().length()).take(SAMPLED_ROWS).stream()
            .mapToInt(Integer::intValue)
            .average()
            .orElse(0);
    long share =
        (long) (rowText * (double) count / COMPRESSION / rows.context().defaultParallelism());
    long file =
        PropertyUtil.propertyAsLong(
            table.properties(),
            TableProperties.WRITE_TARGET_FILE_SIZE_BYTES,
            TableProperties.WRITE_TARGET_FILE_SIZE_BYTES_DEFAULT);
    // Spark splits a partition only between the outputs of its map tasks, so it needs some slack.
    long bytes = Math.max(1, Math.min(share / 2, file * COMPRESSION));
    session.conf().set(SparkSQLProperties.ADVISORY_PARTITION_SIZE, bytes);
  }
}
