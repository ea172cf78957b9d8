package io.feedberg.run;

import io.feedberg.admin.copy.Copy;
import io.feedberg.catalog.CatalogLoader;
import io.feedberg.changelog.ChangeLog;
import io.feedberg.merge.Batch;
import io.feedberg.merge.SourceDocument;
import io.feedberg.runlog.RejectTable;
import io.feedberg.runlog.RunLog;
import io.feedberg.state.Adoption;
import io.feedberg.state.CacheEpoch;
import io.feedberg.state.DeliveryLog;
import io.feedberg.state.FeedLog;
import io.feedberg.state.FeedState;
import io.feedberg.state.FeedStateTable;
import io.feedberg.state.FeedStatus;
import io.feedberg.state.StoredState;
import io.feedberg.storage.Background;
import io.feedberg.table.Column;
import io.feedberg.table.IngestTables;
import io.feedberg.table.SideTable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Collectors;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;

/**
 * Opens a run's tables in the background. The feeds' state comes first, since fetching waits for
 * it; the tables beside a new entries table are created while the feeds are fetched.
 */
final class RunTables implements StoredState, AutoCloseable {
  /**
   * What earlier runs left.
   *
   * @param entries null where there is no table yet
   */
  private record Known(
      Map<String, FeedStatus> feeds, @Nullable Table entries, @Nullable CacheEpoch epoch) {}

  private record Entries(Table table, CacheEpoch epoch) {}

  private final RunRequest request;
  private final CompletableFuture<Known> known = new CompletableFuture<>();
  private final CompletableFuture<IngestTables> open;
  private final Queue<IngestTables> opened = new ConcurrentLinkedQueue<>();
  private @Nullable DeliveryLog log;
  private volatile @Nullable Entries entries;

  RunTables(RunRequest request) {
    this.request = request;
    if (!CatalogLoader.of(request.catalog()).mayExist()) {
      known.complete(new Known(Map.of(), null, null));
    }
    open = Background.start("feedberg-catalog", this::load);
    var unused =
        open.exceptionally(
            failure -> {
              known.completeExceptionally(failure);
              return null;
            });
    unused =
        known.thenApply(
            state -> {
              request.progress().advance(Progress.Stage.READING, 0, request.feeds().size());
              return null;
            });
  }

  private IngestTables load() {
    IngestTables all =
        keep(
            request.dryRun()
                ? IngestTables.look(request.catalog())
                : IngestTables.open(request.catalog()));
    Optional<Table> found = all.findEntries();
    FeedStateTable feedTable = new FeedStateTable(all);
    Optional<Table> feeds = feedTable.rows().find();
    TableWatch watch = request.tableWatch();
    Map<String, FeedStatus> statuses =
        watch == null ? feedTable.read() : watch.statuses(found, feedTable);
    if (found.isPresent() && !request.dryRun()) {
      Adoption.upgrade(found.get(), statuses, request.feeds());
    }
    Optional<CacheEpoch> epoch = found.map(table -> CacheEpoch.of(table, feeds));
    known.complete(new Known(statuses, found.orElse(null), epoch.orElse(null)));

    RunLog runLog = new RunLog(all);
    runLog.rows().find();
    if (found.isPresent() && request.dryRun()) {
      entries = new Entries(found.get(), epoch.orElseThrow());
    } else if (found.isPresent()) {
      DeliveryLog.followRollback(found.get());
      entries = new Entries(found.get(), epoch.orElseThrow().started(found.get()));
    } else if (!request.dryRun()) {
      List.of(runLog.rows(), feedTable.rows(), new RejectTable(all).rows())
          .forEach(SideTable::table);
      if (request.feeds().stream().anyMatch(feed -> feed.changes().logged())) {
        new ChangeLog(all).rows().table();
      }
    }
    return all;
  }

  private IngestTables keep(IngestTables tables) {
    opened.add(tables);
    return tables;
  }

  /** Waits for the tables, and throws if they cannot be opened. */
  IngestTables all() {
    return Background.await(open);
  }

  /** A new table has a post's columns from the start only if its first batch has posts. */
  Table entriesFor(Batch batch) {
    return entries(
            batch.documents().stream().anyMatch(SourceDocument::hasPosts)
                ? Column.OF_POSTS
                : Set.of())
        .table;
  }

  /** In a dry run with no table yet, it is an empty one in memory. */
  Table entries() {
    return entries(Set.of()).table;
  }

  CacheEpoch epoch() {
    return entries(Set.of()).epoch;
  }

  private Entries entries(Set<Column> needed) {
    IngestTables all = all();
    Entries ready = entries;
    if (ready == null) {
      Table table =
          (request.dryRun() ? keep(IngestTables.inMemory(request.catalog())) : all).entries(needed);
      CacheEpoch epoch = CacheEpoch.of(table, new FeedStateTable(all).rows().find());
      ready = new Entries(table, request.dryRun() ? epoch : epoch.started(table));
      entries = ready;
    }
    return ready;
  }

  boolean areOpen() {
    return entries != null;
  }

  /** The feed's row in the feeds table, if it has one. */
  @Nullable FeedStatus status(String feed) {
    return Background.await(known).feeds.get(feed);
  }

  /** The log of some version of the entries table. */
  DeliveryLog deliveryLog(Table entries) {
    return Adoption.preview(entries, Background.await(known).feeds, request.feeds());
  }

  @Override
  public FeedState cached(String feed) {
    FeedStatus status = status(feed);
    CacheEpoch epoch = Background.await(known).epoch;
    if (status == null) {
      return FeedState.NEW;
    }
    return epoch != null && status.epoch().equals(epoch.name())
        ? status.state()
        : status.state().withNothingSeen();
  }

  @Override
  public FeedLog deliveries(String feed) {
    return logs().getOrDefault(feed, new FeedLog());
  }

  private synchronized Map<String, FeedLog> logs() {
    Table table = Background.await(known).entries;
    if (log == null && table != null) {
      log = deliveryLog(table);
    }
    return log == null ? Map.of() : log.feeds();
  }

  @Override
  public Copy copy() {
    return new Copy(
        Background.await(known).feeds.keySet().stream()
            .collect(Collectors.toMap(feed -> feed, this::cached)),
        new HashMap<>(logs()));
  }

  @Override
  public void close() {
    opened.forEach(IngestTables::close);
  }
}
