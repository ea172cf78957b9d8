package io.feedberg.state;

import static io.feedberg.storage.RowType.FLAG;
import static io.feedberg.storage.RowType.INT;
import static io.feedberg.storage.RowType.TEXT;
import static io.feedberg.storage.RowType.TIME;
import static io.feedberg.storage.RowType.list;

import io.feedberg.state.FeedState.Health;
import io.feedberg.state.FeedState.Seen;
import io.feedberg.storage.RowType;
import io.feedberg.storage.StrictTransaction;
import io.feedberg.table.IngestTables;
import io.feedberg.table.SideTable;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.expressions.Expressions;

/** The table with a row for every feed. It is a cache: losing it costs a refetch. */
public final class FeedStateTable {
  private static final RowType<Health> HEALTH =
      new RowType<>(
              row ->
                  new Health(
                      row.get("failures"),
                      row.get("error"),
                      row.get("retry_at"),
                      row.get("deferred")))
          .with("failures", INT, Health::failures)
          .with("error", TEXT, Health::error)
          .with("retry_at", TIME, Health::retryAt)
          .with("deferred", FLAG, Health::deferred);

  private static final RowType<Seen> SEEN =
      new RowType<>(
              row ->
                  new Seen(
                      row.get("settings"),
                      row.get("etag"),
                      row.get("last_modified"),
                      row.get("contents"),
                      row.get("fully_fetched"),
                      row.get("recent")))
          .with("settings", TEXT, Seen::settings)
          .with("etag", TEXT, Seen::etag)
          .with("last_modified", TEXT, Seen::lastModified)
          .with("contents", list(TEXT), Seen::contents)
          .with("fully_fetched", TIME, Seen::fullyFetched)
          .with("recent", TEXT, Seen::recent);

  private static final RowType<FeedStatus> ROW =
      new RowType<>(
              row ->
                  new FeedStatus(
                      row.get("feed"),
                      row.get("first_polled"),
                      row.get("last_polled"),
                      row.get("last_success"),
                      row.get("last_news"),
                      row.get("silence"),
                      row.get("health"),
                      row.get("history"),
                      row.get("seen"),
                      row.get("field_statistics"),
                      Optional.<Long>ofNullable(row.get("pace_seconds"))
                          .map(Duration::ofSeconds)
                          .orElse(null)))
          .with("feed", TEXT, FeedStatus::feed)
          .with("first_polled", TIME, FeedStatus::firstPolled)
          .with("last_polled", TIME, FeedStatus::lastPolled)
          .with("last_success", TIME, FeedStatus::lastSuccess)
          .with("last_news", TIME, FeedStatus::lastNews)
          .with("silence", TEXT, FeedStatus::silence)
          .with("health", HEALTH.asStruct(), FeedStatus::health)
          .with("history", TEXT, FeedStatus::epoch)
          .with("seen", SEEN.asStruct(), FeedStatus::seen)
          .with("field_statistics", TEXT, FeedStatus::fieldStatistics)
          .with(
              "pace_seconds",
              RowType.LONG,
              status -> status.pace() == null ? null : status.pace().toSeconds());

  private final SideTable<FeedStatus> rows;

  public FeedStateTable(IngestTables tables) {
    rows = new SideTable<>(tables, "_feeds", ROW, "feed", FeedStatus::feed);
  }

  public SideTable<FeedStatus> rows() {
    return rows;
  }

  /** By name. */
  public Map<String, FeedStatus> read() {
    Map<String, FeedStatus> feeds = new HashMap<>();
    rows.scan(Expressions.alwaysTrue(), status -> feeds.put(status.feed(), status));
    return feeds;
  }

  public void write(Collection<FeedStatus> feeds, CacheEpoch epoch) {
    if (!feeds.isEmpty()) {
      StrictTransaction.commit(
          rows.table(),
          transaction -> {
            epoch.save(transaction);
            return rows.upsert(transaction, feeds, FeedStateTable::isNewer);
          });
    }
  }

  public void rename(FeedStatus feed, String name) {
    rows.upsert(List.of(feed.renamed(name)), FeedStateTable::isNewer);
    rows.delete(feed.feed());
  }

  /** Replaces a feed's last error, which may quote a value. */
  public void replaceError(String feed, String error) {
    FeedStatus status = read().get(feed);
    if (status != null && status.health().error() != null) {
      rows.upsert(List.of(status.withError(error)), FeedStateTable::isNewer);
    }
  }

  /** Of two overlapping runs, the one that started later has seen more. */
  private static boolean isNewer(FeedStatus fresh, FeedStatus stored) {
    return !fresh.lastPolled().isBefore(stored.lastPolled());
  }
}
