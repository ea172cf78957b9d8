package io.feedberg.merge;

import io.feedberg.config.ChangeSettings;
import io.feedberg.config.Feed;
import io.feedberg.conform.IsoTimes;
import io.feedberg.state.Delivery;
import io.feedberg.state.Ranking;
import io.feedberg.state.Statement;
import io.feedberg.table.Columns;
import java.io.Serializable;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.LongPredicate;
import java.util.stream.IntStream;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/** How one feed's documents rank in one merge, and what they may do. */
public final class FeedRules implements Serializable {
  private final String feed;
  private final ChangeSettings changes;
  private final ErasedKeys erased;
  private final Map<Long, Integer> columnsByDocument = new HashMap<>();
  private @Nullable Ranking ranking;
  private List<FullSnapshot> snapshots = List.of();
  private int wholeRow;
  private boolean ranksByUpdated;
  private boolean trustsHashes = true;
  private boolean logsStatements;
  private boolean readsStatements;
  private boolean isOrderCertain = true;

  /** For a feed of posts, which rank by their own times. */
  FeedRules(String feed, ChangeSettings changes, ErasedKeys erased) {
    this.feed = feed;
    this.changes = changes;
    this.erased = erased;
  }

  /** For a feed of deliveries. */
  FeedRules(
      String name,
      Feed feed,
      ErasedKeys erased,
      Ranking ranking,
      List<SourceDocument> documents,
      List<FullSnapshot> snapshots,
      MergeOptions options,
      Columns columns) {
    this(name, feed.changes(), erased);
    this.ranking = ranking;
    this.snapshots = snapshots;
    ranksByUpdated = feed.updated() != null;
    // A hash goes by the position of columns whose headings differ only in a sign.
    trustsHashes =
        !options.reading().reload()
            && documents.stream()
                .flatMap(document -> document.fields().stream())
                .allMatch(field -> field.heading() == null);
    wholeRow = ranking.log().idOf(Set.of(StatedColumns.ALL));
    documents.forEach(
        document ->
            columnsByDocument.put(
                document.order(), ranking.log().idOf(StatedColumns.of(document, columns))));

    List<Ranking.Ranked> applied =
        ranking.all().stream()
            .sorted(Comparator.comparingLong(ranked -> ranking.rank(ranked.delivery())))
            .toList();
    for (int i = 1; i < applied.size(); i++) {
      isOrderCertain &= ranking.isCertain(applied.get(i - 1), applied.get(i));
    }
    List<Delivery> all = ranking.log().deliveries();
    boolean goesByTime = ranksByUpdated || documents.stream().anyMatch(SourceDocument::hasPosts);
    Delivery first = all.get(0);
    // Nothing can ever rank below a source that has always been the feed's only one.
    logsStatements =
        goesByTime
            || first.arrival().isInFolder()
            || first.slot() != all.get(all.size() - 1).slot();
    readsStatements =
        goesByTime || !all.get(all.size() - applied.size()).equals(applied.get(0).delivery());
  }

  public String feed() {
    return feed;
  }

  /** False for a delivery that the log turned out to have, or that a guard has refused. */
  boolean admits(SourceDocument document) {
    return document.delivery() == null
        || (ranking != null && ranking.of(document.delivery()) != null);
  }

  /** Whether an equal hash proves a row unchanged. A reload also mends other people's changes. */
  public boolean trustsHashes() {
    return trustsHashes;
  }

  public ChangeSettings changes() {
    return changes;
  }

  /** Whether rows that no entry names may be deleted. */
  public boolean hasSnapshots() {
    return !snapshots.isEmpty();
  }

  public boolean logsStatements() {
    return logsStatements;
  }

  public int snapshotCount() {
    return snapshots.size();
  }

  /** Which of them a document is part of, or -1. */
  public int snapshotOf(SourceDocument document) {
    return IntStream.range(0, snapshots.size())
        .filter(i -> snapshots.get(i).deliveries().contains(document.delivery()))
        .findFirst()
        .orElse(-1);
  }

  List<FullSnapshot> snapshots() {
    return snapshots;
  }

  public ErasedKeys erased() {
    return erased;
  }

  boolean hasDeliveries() {
    return ranking != null;
  }

  Ranking ranking() {
    return Objects.requireNonNull(ranking);
  }

  Ranking.Ranked ranked(SourceDocument document) {
    return Objects.requireNonNull(ranking().of(Objects.requireNonNull(document.delivery())));
  }

  long rank(SourceDocument document) {
    return document.delivery() == null
        ? Long.MAX_VALUE
        : ranking().rank(ranked(document).delivery());
  }

  boolean ranksByUpdated() {
    return ranksByUpdated;
  }

  /** False where all that is logged ranks below all that is applied. */
  boolean readsStatements() {
    return readsStatements;
  }

  /** Whether the log may have something to say against a row that is not stored. */
  public boolean mayOpposeNewRows() {
    return readsStatements;
  }

  /** Tells for these hashes of ids whether it has. */
  public LongPredicate opposed(long[] keys, FileIO io) {
    return new Precedence(this, () -> keys, io)::hasRivals;
  }

  boolean isOrderCertain() {
    return isOrderCertain;
  }

  /** The time that a version ranks by. One that lay in the future would block every correction. */
  long updated(Version version) {
    return ranksByUpdated || version.document().hasPosts()
        ? updated(version.identity())
        : Statement.UNDATED;
  }

  static long updated(RowIdentity identity) {
    return updated(IsoTimes.micros(identity.updated()), IsoTimes.micros(identity.fetched()));
  }

  private static long updated(long updated, long fetched) {
    return updated == IsoTimes.NONE || updated > fetched ? Statement.UNDATED : updated;
  }

  static long key(Version version) {
    return Digest.of(
            version.document().isKeyed() ? version.identity().id() : version.identity().family())
        .low();
  }

  Statement statement(Version version) {
    Delivery delivery = ranked(version.document()).delivery();
    int columns =
        version.isDeletion()
            ? wholeRow
            : Objects.requireNonNull(columnsByDocument.get(version.document().order()));
    return new Statement(
        key(version), delivery.slot(), delivery.number(), columns, updated(version));
  }

  /** The same for a document's records that are no deletions. */
  public Function<RowKeys, Statement> statements(SourceDocument document) {
    Delivery delivery = ranked(document).delivery();
    int columns = Objects.requireNonNull(columnsByDocument.get(document.order()));
    long fetched = IsoTimes.micros(document.fetched());
    return row ->
        new Statement(
            row.idHash(),
            delivery.slot(),
            delivery.number(),
            columns,
            ranksByUpdated ? updated(row.updated(), fetched) : Statement.UNDATED);
  }

  /** What a delivery is taken to have stated, where the log cannot say. */
  Statement assumed(@Nullable Delivery delivery, long updated) {
    return new Statement(
        0,
        delivery == null ? 0 : delivery.slot(),
        delivery == null ? 0 : delivery.number(),
        wholeRow,
        updated);
  }
}
