package io.feedberg.admin;

import io.feedberg.config.Causes;
import io.feedberg.storage.Background;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.util.SnapshotUtil;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds out whether a catalog keeps every commit that it acknowledges. Not all do. */
final class CommitTrial {
  private static final Logger LOG = LoggerFactory.getLogger(CommitTrial.class);
  private static final int WRITERS = 6;
  private static final int RACES = 5;
  private static final String ADVICE =
      "use another catalog: with this one, runs that overlap would lose entries";

  private final ScratchTable scratch;
  private final Set<Long> acknowledged = ConcurrentHashMap.newKeySet();

  CommitTrial(ScratchTable scratch) {
    this.scratch = scratch;
  }

  Finding run() {
    Commit first = prepare();
    Commit stale = prepare();
    send(first);
    if (isAccepted(stale)) {
      return Finding.failed("commits", "the catalog accepted a stale commit", ADVICE);
    }
    // Nessie shows only the newest snapshot, so each race's winners are looked for straight after
    // it.
    Set<Long> kept = new HashSet<>(SnapshotUtil.currentAncestorIds(scratch.load()));
    for (int race = 0; race < RACES; race++) {
      race();
      kept.addAll(SnapshotUtil.currentAncestorIds(scratch.load()));
    }
    Set<Long> lost = new HashSet<>(acknowledged);
    lost.removeAll(kept);
    return lost.isEmpty()
        ? Finding.ok("commits", "a stale one was refused, and racing writers lost none")
        : Finding.failed(
            "commits",
            "with racing writers, the catalog acknowledged %d commits and lost %d"
                .formatted(acknowledged.size(), lost.size()),
            ADVICE);
  }

  /** All start from the same version, so at most one may win. */
  private void race() {
    List<Commit> commits = Stream.generate(this::prepare).limit(WRITERS).toList();
    CompletableFuture<Void> start = new CompletableFuture<>();
    List<CompletableFuture<Boolean>> writers = new ArrayList<>();
    for (Commit commit : commits) {
      writers.add(
          Background.start(
              "feedberg-check",
              () -> {
                start.join();
                return isAccepted(commit);
              }));
    }
    start.complete(null);
    writers.forEach(Background::await);
  }

  private Commit prepare() {
    Table table = scratch.load();
    Snapshot snapshot = table.newFastAppend().apply();
    TableOperations catalog = ((HasTableOperations) table).operations();
    return new Commit(catalog, catalog.current(), snapshot);
  }

  /** Any kind of refusal will do, since a run treats none as a success. */
  private boolean isAccepted(Commit commit) {
    try {
      send(commit);
      return true;
    } catch (RuntimeException e) {
      LOG.debug("The catalog refused a commit: {}", Causes.oneLine(e));
      return false;
    }
  }

  /** Goes around Iceberg's retries, which would make a stale commit fresh. */
  private void send(Commit commit) {
    commit.catalog.commit(
        commit.base,
        TableMetadata.buildFrom(commit.base)
            .setBranchSnapshot(commit.snapshot, SnapshotRef.MAIN_BRANCH)
            .build());
    acknowledged.add(commit.snapshot.snapshotId());
  }

  private record Commit(TableOperations catalog, TableMetadata base, Snapshot snapshot) {}
}
