package io.feedberg.run;

import io.feedberg.changelog.ChangeLog;
import io.feedberg.config.ChangeSettings;
import io.feedberg.config.Feed;
import io.feedberg.merge.Batch;
import io.feedberg.merge.ErasedKeys;
import io.feedberg.merge.MergeCommit;
import io.feedberg.merge.MergeResult;
import io.feedberg.merge.Rejection;
import io.feedberg.runlog.RejectTable;
import io.feedberg.state.DeliveryLog;
import io.feedberg.table.RowKey;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.iceberg.Table;

/** A run's way to the delivery log, the change log and the rejects. */
final class RunLogs implements MergeCommit.Logs {
  private final RunRequest request;
  private final RunTables tables;

  /** The stored rejects that this run has met again. */
  private final Set<String> stillRejected = new HashSet<>();

  RunLogs(RunRequest request, RunTables tables) {
    this.request = request;
    this.tables = tables;
  }

  @Override
  public DeliveryLog deliveries(Table entries) {
    return tables.deliveryLog(entries);
  }

  @Override
  public ChangeLog changes() {
    return new ChangeLog(tables.all());
  }

  @Override
  public void reject(Iterator<Rejection> rejects) {
    if (request.dryRun()) {
      rejects.forEachRemaining(reject -> {});
    } else {
      new RejectTable(tables.all()).write(request.runId(), rejects, stillRejected::add);
    }
  }

  /** The same rejects, but for those of erased rows. */
  Iterator<Rejection> unlessErased(Iterator<Rejection> rejects) {
    Map<String, ErasedKeys> erased = new HashMap<>();
    return StreamSupport.stream(
            Spliterators.spliteratorUnknownSize(rejects, Spliterator.ORDERED), false)
        .filter(
            reject -> {
              ErasedKeys keys =
                  erased.computeIfAbsent(
                      reject.feed(), feed -> ErasedKeys.of(tables.entries(), feed));
              return keys.hashes().isEmpty()
                  || !Rejection.mayBeOf(reject.entry().id(), reject.entry().raw(), keys::has);
            })
        .iterator();
  }

  /** Marks the rejects of earlier runs whose entries this batch has loaded. */
  void resolveRejects(Batch batch, MergeResult merged) {
    Map<String, Set<String>> files = new HashMap<>();
    batch.documents().stream()
        .filter(document -> !merged.refusals().containsKey(document.feed()))
        .forEach(
            document ->
                files
                    .computeIfAbsent(document.feed(), feed -> new HashSet<>())
                    .add(document.delivery()));
    if (request.dryRun() || files.isEmpty()) {
      return;
    }
    RejectTable table = new RejectTable(tables.all());
    List<RejectTable.Rejected> open =
        table.unresolved(files.keySet()).stream()
            .filter(
                reject ->
                    !reject.runId().equals(request.runId())
                        && !stillRejected.contains(reject.rejectId()))
            .toList();
    Set<RowKey> keys =
        open.stream().flatMap(reject -> reject.key().stream()).collect(Collectors.toSet());
    Set<RowKey> loaded = keys.isEmpty() ? keys : batch.among(keys);
    // Without a key, an entry is known only by its file having been read without it.
    table.resolve(
        request.runId(),
        open.stream()
            .filter(
                reject ->
                    reject
                        .key()
                        .map(loaded::contains)
                        .orElseGet(
                            () ->
                                files
                                    .getOrDefault(reject.feed(), Set.of())
                                    .contains(reject.document())))
            .toList());
  }

  /** Appends this run's changes, and any that a dead run left, and drops those that are too old. */
  void finishChanges() {
    changes().append(tables.entries());
    List<ChangeSettings> settings = request.feeds().stream().map(Feed::changes).toList();
    Optional<Duration> kept =
        settings.stream()
            .flatMap(each -> Stream.ofNullable(each.keptFor()))
            .max(Comparator.naturalOrder());
    if (kept.isPresent()) {
      changes().keepFor(kept.get());
      changes().expire(request.start(), 1.0 / 7);
    }
  }
}
