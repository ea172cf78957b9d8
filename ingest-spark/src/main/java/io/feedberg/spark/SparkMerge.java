package io.feedberg.spark;

import io.feedberg.catalog.TableException;
import io.feedberg.conform.Field;
import io.feedberg.merge.Counts;
import io.feedberg.merge.MergeResult;
import io.feedberg.run.Progress;
import io.feedberg.run.RunRequest;
import io.feedberg.storage.StrictTransaction;
import io.feedberg.table.Columns;
import io.feedberg.table.CommitSummary;
import io.feedberg.table.History;
import io.feedberg.table.SchemaEvolution;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.iceberg.SnapshotChanges;
import org.apache.iceberg.Table;
import org.apache.iceberg.spark.CommitMetadata;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;

/**
 * Merges a batch with SQL. The statement runs on a {@link StrictTransaction} and not on the live
 * table, so it reads the very version that was planned for, and new columns and rows are one
 * commit. The draft plans again after any concurrent commit, which Spark does not check for when it
 * only inserts.
 */
record SparkMerge(JavaSparkContext spark, Batch batch, RunRequest request, long rowsPerTask) {
  private static final String CHANGES = "changes";

  MergeResult commit(Table table) {
    return StrictTransaction.commit(
        table,
        transaction -> {
          try (Attempt attempt = new Attempt(transaction)) {
            attempt.write();
            return attempt.result();
          }
        });
  }

  /** Finds out what a commit would do, and writes nothing. */
  MergeResult dryRun(Table table) {
    try (Attempt attempt = new Attempt(new StrictTransaction(table))) {
      return attempt.result();
    }
  }

  private final class Attempt implements AutoCloseable {
    private final StrictTransaction transaction;
    private final Table table;
    private final MergeResult.Position before;
    private final Map<String, String> refusals;
    private final Plan plan;
    private final Map<String, Counts> counts;

    Attempt(StrictTransaction transaction) {
      this.transaction = transaction;
      table = transaction.table();
      before = MergeResult.Position.of(table);
      Map<String, List<Field>> fields = new TreeMap<>();
      batch.contents().forEach((feed, contents) -> fields.put(feed, contents.fields()));
      refusals = SchemaEvolution.apply(transaction, fields, request.runId());
      refuseTimeColumns(table);
      Map<String, Fetched.Contents> admitted = new HashMap<>(batch.contents());
      admitted.keySet().removeAll(refusals.keySet());
      plan = new Plan(spark, batch.chunks(), admitted, table, request.runId(), rowsPerTask);
      counts = plan.count();
    }

    void write() {
      Counts total = counts.values().stream().reduce(Counts.NONE, Counts::plus);
      if (total.changed() == 0) {
        return;
      }
      request.progress().advance(Progress.Stage.WRITING, 0, total.changed());
      merge(total);
      SnapshotChanges.builderFor(table)
          .build()
          .addedDataFiles()
          .forEach(file -> transaction.adopt(file.location()));
      History.extend(transaction);
      request.progress().advance(Progress.Stage.WRITING, total.changed(), total.changed());
    }

    private void merge(Counts total) {
      CommitSummary summary =
          new CommitSummary(
              request.runId(),
              SparkEngine.NAME,
              before.schemaId(),
              table.schema().schemaId(),
              total.inserted(),
              total.updated());
      MergeSource source = new MergeSource(new Columns(table));
      SparkSession session = session();
      session.createDataFrame(plan.rows(), source.schema()).createOrReplaceTempView(CHANGES);
      try (ProvidedCatalog.Loan loan = ProvidedCatalog.lend(session, new OneTable(table))) {
        CommitMetadata.withCommitProperties(
            summary.toProperties(),
            () -> session.sql(source.mergeStatement(OneTable.SQL_NAME, CHANGES, total)),
            RuntimeException.class);
      }
    }

    private SparkSession session() {
      SparkSession session = Cluster.sql().getOrCreate().newSession();
      session.conf().set("spark.sql.caseSensitive", true);
      session.conf().set("spark.sql.shuffle.partitions", plan.tasks());
      return session;
    }

    MergeResult result() {
      return MergeResult.of(counts, refusals, before, table);
    }

    @Override
    public void close() {
      plan.close();
    }
  }

  private static void refuseTimeColumns(Table table) {
    for (Types.NestedField column : table.schema().columns()) {
      if (TypeUtil.find(column.type(), type -> type.typeId() == Type.TypeID.TIME) != null) {
        throw new TableException(
            "Spark cannot read or write Iceberg's type time, which the column "
                + column.name()
                + " has; use --engine local for this table");
      }
    }
  }
}
