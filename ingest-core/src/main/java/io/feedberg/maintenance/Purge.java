package io.feedberg.maintenance;

import io.feedberg.catalog.TableException;
import io.feedberg.merge.index.KeyIndex;
import io.feedberg.state.CacheEpoch;
import io.feedberg.storage.FileDeletion;
import io.feedberg.storage.ManifestThreads;
import io.feedberg.storage.Snapshots;
import io.feedberg.storage.StrictTransaction;
import io.feedberg.storage.TableFolder;
import io.feedberg.table.IngestTables;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.LongPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.ExpireSnapshots;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.FileInfo;

/** Gives up all of a table's past, and deletes every file that only the past needed. */
public final class Purge {
  private final Table table;

  /** Also what a dead run left. A live one that wrote these is about to lose its commit. */
  private final Set<String> candidates = new HashSet<>();

  /** Make it before the commit that removes the rows. */
  public Purge(Table table) {
    this.table = table;
    TableFolder folder = new TableFolder(table);
    List<FileInfo> metadata = folder.list("metadata");
    if (!folder.isShared(metadata)) {
      Stream.concat(folder.list("data").stream(), metadata.stream())
          .map(FileInfo::location)
          .filter(file -> file.endsWith(".parquet") || file.endsWith(".avro"))
          .forEach(candidates::add);
    }
  }

  /**
   * Refuses a table whose files cannot all be deleted.
   *
   * @param holdsRows whether a snapshot has what is to be removed
   */
  public static void requirePossible(Table table, LongPredicate holdsRows) {
    if (!new Expiry(table, Instant.EPOCH).isAllowed()) {
      throw new TableException(
          "cannot erase from "
              + IngestTables.nameOf(table)
              + ": its catalog or `gc.enabled=false` keeps its old files from being deleted");
    }
    table
        .refs()
        .forEach(
            (name, ref) -> {
              if (!name.equals(SnapshotRef.MAIN_BRANCH) && holdsRows.test(ref.snapshotId())) {
                throw new TableException(
                    "cannot erase: the %s %s of %s holds the files. Nothing was changed; drop it first"
                        .formatted(
                            ref.isTag() ? "tag" : "branch", name, IngestTables.nameOf(table)));
              }
            });
  }

  /**
   * Refuses a store that does not delete, by trying it on a new file. Afterwards would be too late:
   * the snapshots that name the files are gone by then.
   */
  public static void requireDeletes(Table table) {
    String probe = table.locationProvider().newDataLocation(UUID.randomUUID() + "-probe.parquet");
    try (OutputStream out = table.io().newOutputFile(probe).createOrOverwrite()) {
      out.write(0);
    } catch (IOException e) {
      throw new TableException("cannot write " + probe, e);
    }
    if (FileDeletion.delete(table.io(), List.of(probe)).gone().isEmpty()) {
      throw new TableException(
          "cannot erase: the store does not delete the files of %s. Nothing was changed; let this user delete there, and see that the catalog does not set s3.delete-enabled to false"
              .formatted(IngestTables.nameOf(table)));
    }
  }

  /** Returns the files that the store still has. */
  public List<String> finish() {
    table.refresh();
    if (table.currentSnapshot() != null) {
      // A manifest keeps a removed file's bounds, which are values of its rows.
      StrictTransaction.commit(
          table,
          transaction -> {
            ManifestThreads.commit(
                transaction.table(),
                transaction.table().rewriteManifests().clusterBy(Manifests::range));
            CacheEpoch.extend(transaction);
            KeyIndex.follow(transaction);
            return transaction;
          });
    }
    candidates.addAll(Orphans.snapshotFiles(table));
    Set<Long> heads =
        table.refs().values().stream().map(SnapshotRef::snapshotId).collect(Collectors.toSet());
    ExpireSnapshots expiry =
        table.expireSnapshots().cleanupLevel(ExpireSnapshots.CleanupLevel.NONE);
    Snapshots.after(table, -1)
        .map(Snapshot::snapshotId)
        .filter(id -> !heads.contains(id))
        .forEach(expiry::expireSnapshotId);
    expiry.commit();
    Set<String> used =
        Orphans.snapshotFiles(table).stream()
            .map(TableFolder::fileName)
            .collect(Collectors.toSet());
    return FileDeletion.delete(
            table.io(),
            candidates.stream().filter(file -> !used.contains(TableFolder.fileName(file))).toList())
        .kept();
  }
}
