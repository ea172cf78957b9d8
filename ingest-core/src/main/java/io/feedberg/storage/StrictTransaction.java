package io.feedberg.storage;

import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.BaseTransaction;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.Transactions;
import org.apache.iceberg.exceptions.BadRequestException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.NotAuthorizedException;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.OutputFile;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Changes to one version of a table, which are committed together and only onto that version.
 *
 * <p>Iceberg would replay a transaction on top of a concurrent commit. A merge is right only for
 * the rows that it looked at, so here any concurrent commit means planning again.
 */
public final class StrictTransaction {
  private static final Logger LOG = LoggerFactory.getLogger(StrictTransaction.class);
  private static final int PLANS = 100;
  private static final int SENDS = 4;
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(3);

  private final TableOperations catalog;
  private final BaseTransaction staging;
  private final Table table;
  private final String token = UUID.randomUUID().toString();
  private final AtomicInteger names = new AtomicInteger();
  private final Queue<String> created = new ConcurrentLinkedQueue<>();
  private final Queue<String> superseded = new ConcurrentLinkedQueue<>();
  private boolean mayHaveLanded;

  /** A draft that is never committed, for looking at what a change would do. */
  public StrictTransaction(Table live) {
    catalog = ((HasTableOperations) live).operations();
    staging = (BaseTransaction) Transactions.newTransaction(live.name(), catalog, report -> {});
    table =
        new BaseTable(
            ((HasTableOperations) staging.table()).operations(), live.name(), report -> {});
  }

  /** Plans a change and commits it, again and again until no other writer comes between. */
  public static <T> T commit(Table live, Function<StrictTransaction, T> plan) {
    for (int attempt = 1; ; attempt++) {
      StrictTransaction transaction = new StrictTransaction(live);
      T result;
      try {
        result = plan.apply(transaction);
        transaction.send();
      } catch (RuntimeException e) {
        transaction.abandon();
        if (attempt == PLANS || !transaction.lostRace(e)) {
          throw e;
        }
        LOG.debug("Another writer changed {}; planning again", live.name());
        pause(attempt);
        live.refresh();
        continue;
      }
      transaction.delete(transaction.superseded);
      return result;
    }
  }

  /** The table as the draft has left it so far. Commits to it stay in the draft. */
  public Table table() {
    return table;
  }

  /** The version that the draft started from. */
  public TableMetadata base() {
    return staging.startMetadata();
  }

  /** Sets a table property, unless it has that value. */
  public void setProperty(String key, String value) {
    if (!value.equals(table.properties().get(key))) {
      table.updateProperties().set(key, value).commit();
    }
  }

  /** A name that no other file has. */
  public String newName(String extension) {
    return token + "-" + names.incrementAndGet() + "." + extension;
  }

  /** A file that is deleted again if the draft is surely not committed. */
  public OutputFile create(String location) {
    adopt(location);
    return table.io().newOutputFile(location);
  }

  /** The same for a file that another engine has written for this draft. */
  public void adopt(String location) {
    created.add(location);
  }

  /** Deletes a file that no snapshot refers to, once the draft is committed. */
  public void supersede(String location) {
    superseded.add(location);
  }

  /** A missing file may be one that a later commit made obsolete. */
  private boolean lostRace(RuntimeException e) {
    return e instanceof CommitFailedException || (e instanceof NotFoundException && isStale());
  }

  private boolean isStale() {
    return !catalog.refresh().metadataFileLocation().equals(base().metadataFileLocation());
  }

  /**
   * After a 5xx, a timeout or a reset the commit may have applied, or may yet. Sending the same one
   * again is safe, since at most one of the two can find the table at its base version.
   */
  private void send() {
    TableMetadata staged = staging.currentMetadata();
    for (int attempt = 1; staged != base(); attempt++) {
      try {
        catalog.commit(base(), staged);
        return;
      } catch (BadRequestException
          | ForbiddenException
          | NotAuthorizedException
          | NoSuchTableException e) {
        throw e;
      } catch (CommitFailedException e) {
        // An HTTP client or a proxy may have repeated a request that had applied.
        boolean uncertain = mayHaveLanded;
        mayHaveLanded = true;
        Outcome outcome = outcome(staged, uncertain ? Evidence.ANY : Evidence.SNAPSHOT);
        if (outcome == Outcome.LANDED) {
          return;
        }
        mayHaveLanded = uncertain || outcome == Outcome.HIDDEN;
        throw e;
      } catch (RuntimeException e) {
        mayHaveLanded = true;
        LOG.debug("The outcome of a commit to {} is unknown", table.name(), e);
        if (attempt == SENDS) {
          requireLanded(staged, e);
          return;
        }
        pause(3 + attempt);
      }
    }
  }

  private void requireLanded(TableMetadata staged, RuntimeException failure) {
    try {
      if (outcome(staged, Evidence.ANY) == Outcome.LANDED) {
        return;
      }
    } catch (RuntimeException e) {
      failure.addSuppressed(e);
      throw new IllegalStateException(
          "cannot tell whether the commit to " + table.name() + " applied; the next run finds out",
          failure);
    }
    throw new IllegalStateException("cannot commit to " + table.name(), failure);
  }

  /** Equal metadata proves nothing unless this draft may have put it there. */
  private enum Evidence {
    SNAPSHOT,
    ANY
  }

  private enum Outcome {
    LANDED,
    ABSENT,
    /**
     * The catalog no longer shows that part of the history. Nessie shows only the last snapshot.
     */
    HIDDEN
  }

  private Outcome outcome(TableMetadata staged, Evidence evidence) {
    TableMetadata current = catalog.refresh();
    List<Snapshot> added = addedSnapshots();
    if (added.isEmpty()) {
      return evidence == Evidence.ANY && hasChanges(current, staged)
          ? Outcome.LANDED
          : Outcome.ABSENT;
    } else if (added.stream().anyMatch(ours -> current.snapshot(ours.snapshotId()) != null)) {
      return Outcome.LANDED;
    }
    // No two snapshots get the same sequence number, so another's that has one of ours rules us
    // out.
    long first = added.get(0).sequenceNumber();
    boolean ruledOut =
        current.lastSequenceNumber() < first
            || current.snapshots().stream()
                .map(Snapshot::sequenceNumber)
                .anyMatch(number -> number >= first && number <= staged.lastSequenceNumber());
    return ruledOut ? Outcome.ABSENT : Outcome.HIDDEN;
  }

  /** Other properties may differ, since some catalogs keep their own there. */
  private boolean hasChanges(TableMetadata current, TableMetadata staged) {
    return current.schema().sameSchema(staged.schema())
        && Stream.of(base(), staged)
            .flatMap(version -> version.properties().keySet().stream())
            .filter(key -> !Objects.equals(base().property(key, null), staged.property(key, null)))
            .allMatch(
                key -> Objects.equals(current.property(key, null), staged.property(key, null)));
  }

  private List<Snapshot> addedSnapshots() {
    return staging.currentMetadata().snapshots().stream()
        .filter(snapshot -> base().snapshot(snapshot.snapshotId()) == null)
        .toList();
  }

  private void abandon() {
    if (mayHaveLanded) {
      return;
    }
    try {
      for (Snapshot snapshot : addedSnapshots()) {
        for (ManifestFile manifest : snapshot.allManifests(table.io())) {
          if (manifest.snapshotId() == snapshot.snapshotId()) {
            created.add(manifest.path());
          }
        }
        created.add(snapshot.manifestListLocation());
      }
    } catch (RuntimeException e) {
      LOG.debug("Leaving the manifests of an abandoned commit to be removed as orphans", e);
    }
    delete(created);
  }

  /** What cannot be deleted now is an orphan, which upkeep removes. */
  private void delete(Queue<String> files) {
    if (!files.isEmpty()) {
      CatalogUtil.deleteFiles(table.io(), files, "unused");
    }
  }

  private static void pause(int attempt) {
    long longest = Math.min(LONGEST_PAUSE.toMillis(), 25L << Math.min(attempt, 10));
    LockSupport.parkNanos(
        Duration.ofMillis(ThreadLocalRandom.current().nextLong(longest / 4, longest)).toNanos());
  }
}
