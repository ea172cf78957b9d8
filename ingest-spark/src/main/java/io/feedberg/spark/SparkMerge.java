package io.feedberg.spark;

import io.feedberg.catalog.TableException;
import io.feedberg.merge.Counts;
import io.feedberg.merge.MergeExecutor;
import io.feedberg.merge.MergeRules;
import io.feedberg.merge.SourceDocument;
import io.feedberg.run.Progress;
import io.feedberg.run.RunRequest;
import io.feedberg.storage.StrictTransaction;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.SnapshotChanges;
import org.apache.iceberg.Table;
import org.apache.iceberg.spark.CommitMetadata;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;

/**
 * Merges a batch with SQL. The statement runs on the transaction's table and not on the live one,
 * so it reads the very version that was planned for, and is committed with all else.
 */
record SparkMerge(
    JavaSparkContext spark,
    RunRequest request,
    JavaRDD<Fetched.RecordChunk> chunks,
    List<SourceDocument> documents,
    StrictTransaction transaction,
    MergeRules rules,
    long rowsPerTask)
    implements MergeExecutor {
  private static final String CHANGES = "changes";

  @Override
  public boolean isDone() {
    return true;
  }

  @Override
  public Plan next() {
    refuseTimeColumns(transaction.table());
    return SparkFailures.call(request, () -> new SparkPlan(this));
  }

  void write(
      JavaRDD<org.apache.spark.sql.Row> rows,
      Counts total,
      int tasks,
      Map<String, String> summary) {
    Table table = transaction.table();
    request.progress().advance(Progress.Stage.WRITING, 0, total.changed());
    MergeSource source = new MergeSource(rules.columns());
    SparkFailures.call(
        request,
        () -> {
          SparkSession session = Cluster.sql().getOrCreate().newSession();
          session.conf().set("spark.sql.caseSensitive", true);
          session.conf().set("spark.sql.shuffle.partitions", tasks);
          if (total.changed() > rowsPerTask) {
            WriteTasks.spread(session, table, rows, total.changed());
          }
          session.createDataFrame(rows, source.schema()).createOrReplaceTempView(CHANGES);
          try (ProvidedCatalog.Loan loan = ProvidedCatalog.lend(session, new OneTable(table))) {
            return CommitMetadata.withCommitProperties(
                summary,
                () -> session.sql(source.mergeStatement(OneTable.SQL_NAME, CHANGES, total)),
                RuntimeException.class);
          }
        });
    SnapshotChanges written = SnapshotChanges.builderFor(table).build();
    written.addedDataFiles().forEach(file -> transaction.adopt(file.location()));
    written.addedDeleteFiles().forEach(file -> transaction.adopt(file.location()));
    request.progress().advance(Progress.Stage.WRITING, total.changed(), total.changed());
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
