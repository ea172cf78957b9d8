package io.feedberg.maintenance;

import io.feedberg.catalog.TableCreator;
import io.feedberg.merge.index.KeyIndex;
import io.feedberg.state.CacheEpoch;
import io.feedberg.storage.FileDeletion;
import io.feedberg.storage.StrictTransaction;
import io.feedberg.storage.TableFolder;
import io.feedberg.table.CommitSummary;
import io.feedberg.table.IngestTables;
import io.feedberg.table.RetypeRollback;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.Table;
import org.apache.iceberg.util.PropertyUtil;
import org.slf4j.LoggerFactory;

/** The maintenance of one table. */
public final class TableMaintenance {
  /** Holds the table's sequence number at its last compaction. */
  private static final String COMPACTED_AT = "feedberg.compacted-at";

  private static final int COMMITS_BETWEEN_COMPACTIONS = 16;
  private static final int MANIFESTS_WORTH_JOINING = 8;

  /**
   * What maintenance did to a table, or would do.
   *
   * @param orphansKept orphan files that the store still has after it was asked to delete them
   */
  public record Report(
      String table,
      int filesCompacted,
      int manifestsJoined,
      int snapshotsExpired,
      int orphansRemoved,
      int orphansKept) {}

  private record Compacted(int files, int manifests) {}

  private final Table table;
  private final String runId;
  private final Instant now;

  public TableMaintenance(Table table, String runId, Instant now) {
    this.table = table;
    this.runId = runId;
    this.now = now;
  }

  /** The small share that follows a commit. Finding that nothing is due costs no request. */
  public void doWhatIsDue() {
    doWhatIsDue(Integer.MAX_VALUE);
  }

  /** The same, which also expires what lies before the newest so many snapshots. */
  public void doWhatIsDue(int mostSnapshots) {
    if (isCompactionDue(table)) {
      StrictTransaction.commit(
          table,
          transaction ->
              isCompactionDue(transaction.table())
                  ? compact(transaction, Compaction.Effort.SMALL)
                  : new Compacted(0, 0));
      Expiry expiry = new Expiry(table, now, mostSnapshots);
      if (expiry.isDue()) {
        expiry.apply();
        CatalogUtil.deleteFiles(table.io(), Orphans.inDeliveryLog(table, now), "delivery log");
      }
    }
  }

  public Report doEverything() {
    if (new TableFolder(table).isManaged()) {
      TableCreator.leaveRetentionToTheStore(table);
    }
    Compacted compacted =
        StrictTransaction.commit(
            table, transaction -> compact(transaction, Compaction.Effort.FULL));
    int expired = new Expiry(table, now).apply();
    FileDeletion orphans = FileDeletion.delete(table.io(), orphans());
    if (!orphans.kept().isEmpty()) {
      LoggerFactory.getLogger(TableMaintenance.class)
          .warn(
              "The store did not delete {} unused files of {}, such as {}. This user may lack the right, or the catalog may have turned deletes off",
              orphans.kept().size(),
              name(),
              orphans.kept().get(0));
    }
    return new Report(
        name(),
        compacted.files,
        compacted.manifests,
        expired,
        orphans.gone().size(),
        orphans.kept().size());
  }

  /** What {@link #doEverything} would find to do. */
  public Report dryRun() {
    return new Report(
        name(),
        Math.max(
            Compaction.ofOldLayouts(table).files(),
            Compaction.plan(table, Compaction.Effort.FULL).files()),
        Manifests.plan(table, MANIFESTS_WORTH_JOINING).small().size(),
        new Expiry(table, now).expired().size(),
        orphans().size(),
        0);
  }

  private List<String> orphans() {
    return new Expiry(table, now).isAllowed() ? Orphans.find(table, now) : List.of();
  }

  private static boolean isCompactionDue(Table table) {
    return table.currentSnapshot() != null
        && table.currentSnapshot().sequenceNumber()
                - PropertyUtil.propertyAsLong(table.properties(), COMPACTED_AT, 0)
            >= COMMITS_BETWEEN_COMPACTIONS;
  }

  private Compacted compact(StrictTransaction transaction, Compaction.Effort effort) {
    RetypeRollback.restoreColumns(transaction);
    Table staged = transaction.table();
    int schemaId = staged.schema().schemaId();
    Map<String, String> summary =
        new CommitSummary(runId, CommitSummary.MAINTENANCE, schemaId, schemaId, 0, 0, 0)
            .toProperties();
    Compaction moved =
        effort == Compaction.Effort.FULL
            ? Compaction.ofOldLayouts(staged)
            : new Compaction(List.of());
    moved.apply(transaction, summary);
    Compaction compaction = Compaction.plan(staged, effort);
    compaction.apply(transaction, summary);
    Manifests manifests = Manifests.plan(staged, MANIFESTS_WORTH_JOINING);
    manifests.apply(staged, summary);
    if (staged.currentSnapshot() != null) {
      CacheEpoch.extend(transaction);
      KeyIndex.follow(transaction);
      transaction.setProperty(
          COMPACTED_AT, String.valueOf(staged.currentSnapshot().sequenceNumber()));
    }
    return new Compacted(moved.files() + compaction.files(), manifests.small().size());
  }

  private String name() {
    return IngestTables.nameOf(table);
  }
}
