package io.feedberg.run;

import io.feedberg.storage.StrictTransaction;
import io.feedberg.table.IngestTables;
import io.feedberg.table.SideTable;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.expressions.Expressions;

/** The table with a row for every feed. It is a cache: losing it costs a refetch. */
public final class FeedTable {
  private final SideTable<FeedStatus> rows;

  public FeedTable(IngestTables tables) {
    rows = new SideTable<>(tables, "_feeds", FeedStatus.class, "feed", FeedStatus::feed);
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

  void write(Collection<FeedStatus> feeds, Reckoning reckoning) {
    if (!feeds.isEmpty()) {
      StrictTransaction.commit(
          rows.table(),
          transaction -> {
            reckoning.save(transaction);
            return rows.upsert(transaction, feeds, FeedTable::isNewer);
          });
    }
  }

  public void rename(FeedStatus feed, String name) {
    rows.upsert(List.of(feed.renamed(name)), FeedTable::isNewer);
    rows.delete(feed.feed());
  }

  /** Of two overlapping runs, the one that started later has seen more. */
  private static boolean isNewer(FeedStatus fresh, FeedStatus stored) {
    return !fresh.lastPolled().isBefore(stored.lastPolled());
  }
}
