package io.feedberg.maintenance;

import io.feedberg.storage.Snapshots;
import io.feedberg.storage.TableFolder;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.StreamSupport;
import org.apache.iceberg.ExpireSnapshots;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.util.PropertyUtil;
import org.apache.iceberg.util.SnapshotUtil;

/**
 * Expires snapshots by the table's own retention properties. Tags, branches and schemas stay.
 *
 * @param mostSnapshots those before the newest so many expire early, unless the table asks for more
 */
record Expiry(Table table, Instant now, int mostSnapshots) {
  private static final long USUAL_AGE_MILLIS = Duration.ofDays(7).toMillis();

  Expiry(Table table, Instant now) {
    this(table, now, Integer.MAX_VALUE);
  }

  /**
   * Expiry reads every snapshot's manifest list, so a poll lets a seventh more than the retention
   * gather first: a day's worth, for a week of time travel.
   */
  boolean isDue() {
    return isAllowed() && table.currentSnapshot() != null && (isDueByAge() || isDueByCount());
  }

  private boolean isDueByAge() {
    long threshold = now.toEpochMilli() - maxAgeMillis() - maxAgeMillis() / 7;
    return hasSnapshotBefore(threshold)
        && expired().stream().anyMatch(snapshot -> snapshot.timestampMillis() < threshold);
  }

  private boolean isDueByCount() {
    return Snapshots.after(table, -1).count() > mostKept() && expired().size() > mostKept() / 7;
  }

  /** Someone who has lengthened the retention wants all of it. */
  private int mostKept() {
    return maxAgeMillis() > USUAL_AGE_MILLIS ? Integer.MAX_VALUE : mostSnapshots;
  }

  private boolean hasSnapshotBefore(long millis) {
    return StreamSupport.stream(table.snapshots().spliterator(), false)
        .anyMatch(snapshot -> snapshot.timestampMillis() < millis);
  }

  List<Snapshot> expired() {
    return isAllowed() ? update().apply() : List.of();
  }

  int apply() {
    int expired = expired().size();
    if (expired > 0) {
      update().commit();
    }
    return expired;
  }

  /** False where the catalog or the store removes a table's old files itself. */
  boolean isAllowed() {
    return PropertyUtil.propertyAsBoolean(
            table.properties(), TableProperties.GC_ENABLED, TableProperties.GC_ENABLED_DEFAULT)
        && !new TableFolder(table).isManaged();
  }

  /**
   * The snapshot that was current when the retention began stays too. It is what time travel to
   * that moment reads, and on a quiet table it may be what a running reader has open.
   */
  private ExpireSnapshots update() {
    long start = now.toEpochMilli() - maxAgeMillis();
    long oldestKept = start;
    int room = mostKept();
    for (Snapshot snapshot : SnapshotUtil.currentAncestors(table)) {
      if (snapshot.timestampMillis() <= start || --room == 0) {
        oldestKept = snapshot.timestampMillis();
        break;
      }
    }
    return table.expireSnapshots().expireOlderThan(oldestKept);
  }

  private long maxAgeMillis() {
    return PropertyUtil.propertyAsLong(
        table.properties(), TableProperties.MAX_SNAPSHOT_AGE_MS, USUAL_AGE_MILLIS);
  }
}
