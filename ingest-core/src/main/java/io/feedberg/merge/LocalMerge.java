package io.feedberg.merge;

import io.feedberg.schema.Field;
import io.feedberg.storage.Draft;
import io.feedberg.storage.Parallel;
import io.feedberg.storage.Rewrite;
import io.feedberg.storage.RowFiles;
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

  private final List<Incoming> feeds;
  private final Map<String, List<Field>> fields;
  private final String runId;
  private final MergeWatch watch;

  /**
   * Prepares a merge.
   *
   * @param fields by feed, all that its documents have
   */
  public LocalMerge(
      List<Incoming> feeds, Map<String, List<Field>> fields, String runId, MergeWatch watch) {
    this.feeds = feeds;
    this.fields = fields;
    this.runId = runId;
    this.watch = watch;
  }

  public Merged commit(Table table) {
    return withSoundIndex(
        KeyIndex.Keeping.ON_STORAGE,
        indexes ->
            Draft.commit(
                table,
                draft -> {
                  Attempt attempt = new Attempt(draft, indexes);
                  attempt.write();
                  return attempt.result();
                }));
  }

  /** Finds out what a commit would do, and writes nothing. */
  public Merged rehearse(Table table) {
    return withSoundIndex(
        KeyIndex.Keeping.IN_MEMORY, indexes -> new Attempt(new Draft(table), indexes).result());
  }

  /** The index is only a shortcut. If a file of it is lost or damaged, the rows make a new one. */
  private static Merged withSoundIndex(
      KeyIndex.Keeping keeping, Function<Function<Draft, KeyIndex>, Merged> merge) {
    try {
      return merge.apply(draft -> KeyIndex.current(draft, keeping));
    } catch (NotFoundException e) {
      LOG.debug("Rebuilding the key index", e);
      return merge.apply(draft -> KeyIndex.rebuilt(draft, keeping));
    }
  }

  private final class Attempt {
    private final Draft draft;
    private final Table table;
    private final Merged.Position before;
    private final Map<String, String> refusals;
    private final Columns columns;
    private final RowFiles files;
    private final Reviser reviser;
    private final KeyIndex index;
    private final MergePlan plan;
    private final Map<String, Counts> counts = new HashMap<>();

    Attempt(Draft draft, Function<Draft, KeyIndex> indexes) {
      this.draft = draft;
      table = draft.table();
      before = Merged.Position.of(table);
      refusals = SchemaEvolution.apply(draft, fields, runId);
      columns = new Columns(table);
      files = RowFiles.of(table);
      reviser = new Reviser(columns, runId, Utf8::new);
      index = indexes.apply(draft);
      List<Incoming> admitted =
          feeds.stream().filter(incoming -> !refusals.containsKey(incoming.feed())).toList();
      plan = MergePlan.of(table, files, admitted, index, reviser);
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
        Rewrite rewrite = new Rewrite(draft, files);
        new MergeWriter(rewrite, columns, reviser, index, watch).write(plan);
        CommitSummary summary =
            new CommitSummary(
                runId,
                ENGINE,
                before.schemaId(),
                table.schema().schemaId(),
                total.inserted(),
                total.updated());
        Parallel.run(() -> rewrite.overwrite(summary.toProperties()), index::writeOut);
        History.extend(draft);
      }
      index.save();
    }

    Merged result() {
      return Merged.of(counts, refusals, before, table);
    }
  }
}
