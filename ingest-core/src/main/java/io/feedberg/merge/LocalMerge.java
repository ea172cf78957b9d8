package io.feedberg.merge;

import io.feedberg.conform.Field;
import io.feedberg.storage.CopyOnWriteWriter;
import io.feedberg.storage.Parallel;
import io.feedberg.storage.RowFiles;
import io.feedberg.storage.StrictTransaction;
import io.feedberg.table.Columns;
import io.feedberg.table.CommitSummary;
import io.feedberg.table.History;
import io.feedberg.table.SchemaEvolution;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.avro.util.Utf8;
import org.apache.iceberg.Table;
import org.apache.iceberg.exceptions.NotFoundException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Merges entries on iceberg-core. New columns, rows and the key index are one commit. */
public final class LocalMerge {
  public static final String ENGINE = "local";

  private static final Logger LOG = LoggerFactory.getLogger(LocalMerge.class);

  private final List<IncomingEntries> feeds;
  private final Map<String, List<Field>> fields;
  private final String runId;
  private final MergeWatch watch;

  /**
   * Prepares a merge.
   *
   * @param fields by feed, all that its documents have
   */
  public LocalMerge(
      List<IncomingEntries> feeds,
      Map<String, List<Field>> fields,
      String runId,
      MergeWatch watch) {
    this.feeds = feeds;
    this.fields = fields;
    this.runId = runId;
    this.watch = watch;
  }

  public MergeResult commit(Table table) {
    return withSoundIndex(
        KeyIndex.Keeping.ON_STORAGE,
        indexes ->
            StrictTransaction.commit(
                table,
                transaction -> {
                  Attempt attempt = new Attempt(transaction, indexes);
                  attempt.write();
                  return attempt.result();
                }));
  }

  /** Finds out what a commit would do, and writes nothing. */
  public MergeResult dryRun(Table table) {
    return withSoundIndex(
        KeyIndex.Keeping.IN_MEMORY,
        indexes -> new Attempt(new StrictTransaction(table), indexes).result());
  }

  /** The index is only a shortcut. If a file of it is lost or damaged, the rows make a new one. */
  private static MergeResult withSoundIndex(
      KeyIndex.Keeping keeping,
      Function<Function<StrictTransaction, KeyIndex>, MergeResult> merge) {
    try {
      return merge.apply(transaction -> KeyIndex.current(transaction, keeping));
    } catch (NotFoundException e) {
      LOG.debug("Rebuilding the key index", e);
      return merge.apply(transaction -> KeyIndex.rebuilt(transaction, keeping));
    }
  }

  private final class Attempt {
    private final StrictTransaction transaction;
    private final Table table;
    private final MergeResult.Position before;
    private final Map<String, String> refusals;
    private final Columns columns;
    private final RowFiles files;
    private final RowMerger rowMerger;
    private final KeyIndex index;
    private final MergePlan plan;
    private final Map<String, Counts> counts = new HashMap<>();

    Attempt(StrictTransaction transaction, Function<StrictTransaction, KeyIndex> indexes) {
      this.transaction = transaction;
      table = transaction.table();
      before = MergeResult.Position.of(table);
      refusals = SchemaEvolution.apply(transaction, fields, runId);
      columns = new Columns(table);
      files = RowFiles.of(table);
      rowMerger = new RowMerger(columns, runId, Utf8::new);
      index = indexes.apply(transaction);
      List<IncomingEntries> admitted =
          feeds.stream().filter(incoming -> !refusals.containsKey(incoming.feed())).toList();
      plan = MergePlan.of(table, files, admitted, index, rowMerger);
      Map<String, List<Change>> changes =
          plan.changes().collect(Collectors.groupingBy(change -> change.version().origin().feed()));
      admitted.forEach(
          incoming ->
              counts.put(
                  incoming.feed(),
                  Counts.of(incoming.size(), changes.getOrDefault(incoming.feed(), List.of()))));
    }

    void write() {
      Counts total = counts.values().stream().reduce(Counts.NONE, Counts::plus);
      watch.planned(total.changed());
      if (total.changed() > 0) {
        CopyOnWriteWriter rewrite = new CopyOnWriteWriter(transaction, files);
        new MergeWriter(rewrite, columns, rowMerger, index, watch).write(plan);
        CommitSummary summary =
            new CommitSummary(
                runId,
                ENGINE,
                before.schemaId(),
                table.schema().schemaId(),
                total.inserted(),
                total.updated());
        Parallel.run(() -> rewrite.overwrite(summary.toProperties()), index::writeOut);
        History.extend(transaction);
      }
      index.save();
    }

    MergeResult result() {
      return MergeResult.of(counts, refusals, before, table);
    }
  }
}
