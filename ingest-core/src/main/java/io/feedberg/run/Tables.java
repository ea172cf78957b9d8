package io.feedberg.run;

import io.feedberg.catalog.CatalogLoader;
import io.feedberg.merge.MergeResult;
import io.feedberg.poll.FeedState;
import io.feedberg.storage.Background;
import io.feedberg.table.History;
import io.feedberg.table.IngestTables;
import io.feedberg.table.SideTable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Collectors;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;

/**
 * Opens a run's tables in the background. The feeds' state comes first, since fetching waits for
 * it; whatever has to be created is created while the feeds are fetched.
 */
final class Tables implements AutoCloseable {

  /**
   * The tables, ready to be written.
   *
   * @param history the name under which the run saves feed state
   */
  record Open(
      IngestTables lake,
      Table entries,
      String history,
      Reckoning reckoning,
      MergeResult.Position start) {}

  private record Known(Map<String, FeedStatus> feeds, @Nullable String history) {
    static final Known NOTHING = new Known(Map.of(), null);
  }

  private final RunRequest request;
  private final CompletableFuture<Known> known = new CompletableFuture<>();
  private final CompletableFuture<Open> open;
  private final Queue<IngestTables> opened = new ConcurrentLinkedQueue<>();

  Tables(RunRequest request) {
    this.request = request;
    if (!CatalogLoader.of(request.catalog()).mayExist()) {
      known.complete(Known.NOTHING);
    }
    open = Background.start("feedberg-catalog", this::load);
    if (!request.dryRun()) {
      var unused = known.thenRun(Rehearsal::start);
    }
    var unused =
        open.exceptionally(
            failure -> {
              known.completeExceptionally(failure);
              return null;
            });
  }

  private Open load() {
    IngestTables lake =
        keep(
            request.dryRun()
                ? IngestTables.look(request.catalog())
                : IngestTables.open(request.catalog()));
    Optional<Table> found = lake.findEntries();
    String history = found.map(History::current).orElse(null);
    FeedTable feedTable = new FeedTable(lake);
    Optional<Table> feeds = feedTable.rows().find();
    Optional<Reckoning> reckoned = found.map(table -> Reckoning.atStart(table, feeds));
    String qualified = history == null ? null : reckoned.orElseThrow().qualify(history);
    known.complete(new Known(feedTable.read(), qualified));
    List<SideTable<?>> beside = List.of(new RunLog(lake).rows(), feedTable.rows());
    beside.forEach(SideTable::find);
    if (request.dryRun()) {
      Table entries =
          found.orElseGet(() -> keep(IngestTables.inMemory(request.catalog())).entries());
      return new Open(
          lake, entries, "", Reckoning.atStart(entries, feeds), MergeResult.Position.of(entries));
    }
    Table entries = found.orElseGet(lake::entries);
    if (found.isEmpty()) {
      beside.forEach(SideTable::table);
      new RejectTable(lake).rows().table();
    }
    Reckoning reckoning = reckoned.orElseGet(() -> Reckoning.atStart(entries, feeds));
    return new Open(
        lake,
        entries,
        reckoning.qualify(history != null ? history : History.currentOrNew(entries)),
        reckoning,
        MergeResult.Position.of(entries));
  }

  private IngestTables keep(IngestTables lake) {
    opened.add(lake);
    return lake;
  }

  /** Waits for the tables, and throws if they cannot be opened. */
  Open await() {
    return Background.await(open);
  }

  /** What is stored about a feed, if anything. */
  @Nullable FeedStatus status(String feed) {
    return Background.await(known).feeds.get(feed);
  }

  /** What a poll may rely on. */
  FeedState state(String feed) {
    FeedStatus status = status(feed);
    if (status == null) {
      return FeedState.NEW;
    }
    boolean isBacked = status.history().equals(Background.await(known).history);
    return isBacked ? status.state() : status.state().withNothingSeen();
  }

  Map<String, FeedState> states() {
    return Background.await(known).feeds.keySet().stream()
        .collect(Collectors.toMap(feed -> feed, this::state));
  }

  @Override
  public void close() {
    opened.forEach(IngestTables::close);
  }
}
