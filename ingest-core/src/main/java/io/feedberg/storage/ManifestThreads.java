package io.feedberg.storage;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableScan;
import org.apache.iceberg.util.ThreadPools;

/**
 * Chooses where Iceberg reads and writes a table's manifests. It waits for its workers in sleeps of
 * 10 ms, which is little beside a request to an object store, and more than a local manifest takes.
 */
public final class ManifestThreads {
  private static final ExecutorService CALLER =
      new ThreadPoolExecutor(0, 1, 0, TimeUnit.SECONDS, new SynchronousQueue<>()) {
        @Override
        public void execute(Runnable task) {
          task.run();
        }
      };

  private ManifestThreads() {}

  public static void commit(Table table, SnapshotUpdate<?> update) {
    if (LocalFileIO.isLocal(table.location())) {
      update.scanManifestsWith(CALLER);
      update.writeManifestsWith(CALLER, 1);
    }
    update.commit();
  }

  /** The launcher makes the caller's thread the default, which only a system property can do. */
  static TableScan forPlanning(TableScan scan) {
    return LocalFileIO.isLocal(scan.table().location())
        ? scan
        : scan.planWith(ThreadPools.getWorkerPool());
  }
}
