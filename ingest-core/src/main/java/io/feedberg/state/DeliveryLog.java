package io.feedberg.state;

import io.feedberg.storage.Parallel;
import io.feedberg.storage.Snapshots;
import io.feedberg.storage.StrictTransaction;
import io.feedberg.storage.TableFolder;
import io.feedberg.table.IngestTables;
import java.time.Instant;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.UpdateProperties;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.util.SnapshotUtil;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The deliveries of a table's feeds. Each version is a file under the table's folder. The snapshot
 * that applied the deliveries names it in its summary, so the two are one commit, and a rollback
 * takes the log back too. A table property names it as well, for when that snapshot has expired.
 */
public final class DeliveryLog {
  /** Spark's orphan removal passes over a folder whose name starts with an underscore. */
  public static final String FOLDER = "_deliveries";

  private static final Logger LOG = LoggerFactory.getLogger(DeliveryLog.class);
  private static final String CURRENT = "feedberg.deliveries";

  /** Names the version that holds for the snapshots from before the log. */
  private static final String FIRST = "feedberg.first-deliveries";

  private final Map<String, FeedLog> feeds;
  private final @Nullable Pointer pointer;

  /** A version's file, and the sequence number of its snapshot. */
  record Pointer(long sequence, String file) {
    static @Nullable Pointer parse(@Nullable String text) {
      return text == null
          ? null
          : new Pointer(
              Long.parseLong(text, 0, text.indexOf(' '), 10),
              text.substring(text.indexOf(' ') + 1));
    }

    @Override
    public String toString() {
      return sequence + " " + file;
    }
  }

  DeliveryLog(Map<String, FeedLog> feeds, @Nullable Pointer pointer) {
    this.feeds = new TreeMap<>(feeds);
    this.pointer = pointer;
  }

  /** The log as of the table's current snapshot. */
  public static DeliveryLog read(Table table) {
    try {
      Pointer pointer = current(table);
      return new DeliveryLog(
          pointer == null ? Map.of() : LogFile.read(table, pointer.file).feeds(), pointer);
    } catch (NotFoundException e) {
      LOG.warn(
          "The delivery log of {} has been deleted from {}. A new one starts from the stored rows",
          IngestTables.nameOf(table),
          folder(table));
      return Adoption.of(table, Map.of(), List.of());
    }
  }

  public static boolean exists(Table table) {
    return table.properties().containsKey(CURRENT);
  }

  private static @Nullable Pointer current(Table table) {
    Snapshot oldest = null;
    for (Snapshot snapshot : SnapshotUtil.currentAncestors(table)) {
      String file = fileOf(snapshot);
      if (file != null) {
        return new Pointer(snapshot.sequenceNumber(), file);
      }
      oldest = snapshot;
    }
    Pointer pointer =
        oldest == null || Snapshots.isFirst(table, oldest)
            ? null
            : Pointer.parse(table.properties().get(CURRENT));
    // Its snapshot has expired. Any version that is newer than the oldest ancestor was rolled back.
    while (pointer != null && oldest != null && pointer.sequence > oldest.sequenceNumber()) {
      pointer = LogFile.read(table, pointer.file).previous();
    }
    return pointer != null ? pointer : Pointer.parse(table.properties().get(FIRST));
  }

  private static @Nullable String fileOf(Snapshot snapshot) {
    return snapshot.summary() == null ? null : snapshot.summary().get(CURRENT);
  }

  /** After a rollback, makes the property follow, before expiry can hide what happened. */
  public static void followRollback(Table table) {
    if (isBehind(table)) {
      StrictTransaction.commit(
          table,
          transaction -> {
            Pointer pointer = current(transaction.table());
            UpdateProperties update = transaction.table().updateProperties();
            (pointer == null ? update.remove(CURRENT) : update.set(CURRENT, pointer.toString()))
                .commit();
            return transaction;
          });
    }
  }

  private static boolean isBehind(Table table) {
    String named = table.properties().getOrDefault(CURRENT, table.properties().get(FIRST));
    try {
      return !Objects.equals(current(table), Pointer.parse(named));
    } catch (NotFoundException reportedWhenRead) {
      return false;
    }
  }

  /** By feed. */
  public Map<String, FeedLog> feeds() {
    return Collections.unmodifiableMap(feeds);
  }

  /** A copy of a feed's log to change, and then to {@link #put} back. */
  public FeedLog edit(String feed, FileIO io, Instant now) {
    FeedLog log = feeds.getOrDefault(feed, new FeedLog()).copy();
    if (!log.statementFiles.stream().allMatch(file -> io.newInputFile(file.location()).exists())) {
      LOG.warn(
          "A file of the delivery log of {} has been deleted. Late files will change none of the rows that are stored now",
          feed);
      log.forgetKeys(now);
    }
    return log;
  }

  public void put(String feed, FeedLog log, List<String> key) {
    log.key = key;
    feeds.put(feed, log);
  }

  /**
   * Marks what a run delivered to some feeds as undone, and returns how many deliveries that is.
   */
  public long undo(String runId, Predicate<String> ofFeeds) {
    return feeds.entrySet().stream()
        .filter(feed -> ofFeeds.test(feed.getKey()))
        .mapToLong(feed -> feed.getValue().undo(runId))
        .sum();
  }

  /** Gives a feed's deliveries to another, in place of that one's own. */
  public void rename(String from, String to) {
    FeedLog log = feeds.remove(from);
    if (log != null) {
      feeds.put(to, log);
    }
  }

  /** Gives a feed's deliveries to another that keeps its own, above them. */
  public void join(String from, String to, Instant now) {
    FeedLog joined = new FeedLog();
    for (String feed : List.of(from, to)) {
      FeedLog log = Objects.requireNonNullElseGet(feeds.remove(feed), FeedLog::new);
      log.deliveries.forEach(delivery -> joined.adopt(delivery.arrival()));
      joined.key = log.key == null ? joined.key : log.key;
    }
    joined.keysKnownSince = now;
    feeds.put(to, joined);
  }

  /** What a snapshot's summary needs, to make a next version of the log its own. */
  public static Map<String, String> newSummary(StrictTransaction transaction) {
    return Map.of(CURRENT, transaction.newName("jsonl.gz"));
  }

  /** Writes the version that the transaction's last snapshot names. */
  public void save(StrictTransaction transaction) {
    Snapshot snapshot = transaction.table().currentSnapshot();
    Pointer next = new Pointer(snapshot.sequenceNumber(), Objects.requireNonNull(fileOf(snapshot)));
    new LogFile(feeds, pointer).write(transaction.create(folder(transaction.table()) + next.file));
    transaction.setProperty(CURRENT, next.toString());
  }

  /** Makes this the log of a table that has had none. */
  void saveAsFirst(StrictTransaction transaction) {
    if (!feeds.isEmpty()) {
      Pointer first = new Pointer(0, transaction.newName("jsonl.gz"));
      new LogFile(feeds, null).write(transaction.create(folder(transaction.table()) + first.file));
      transaction.setProperty(FIRST, first.toString());
    }
  }

  /** The names of the files that some retained snapshot, or a rollback to one, needs. */
  public static Set<String> usedFiles(Table table) {
    Set<String> versions = new HashSet<>();
    table
        .snapshots()
        .forEach(snapshot -> Optional.ofNullable(fileOf(snapshot)).ifPresent(versions::add));
    Stream.of(CURRENT, FIRST)
        .flatMap(property -> Stream.ofNullable(Pointer.parse(table.properties().get(property))))
        .forEach(pointer -> versions.add(pointer.file));
    Set<String> used = ConcurrentHashMap.newKeySet();
    Set<String> previous = ConcurrentHashMap.newKeySet();
    Parallel.forEach(versions, version -> use(table, version, used).ifPresent(previous::add));
    previous.removeAll(versions);
    Parallel.forEach(previous, version -> use(table, version, used));
    return used;
  }

  /** Adds a version's files, and returns the version before it. */
  private static Optional<String> use(Table table, String version, Set<String> used) {
    try {
      LogFile file = LogFile.read(table, version);
      used.add(version);
      file.feeds()
          .values()
          .forEach(
              log ->
                  log.statementFiles.forEach(
                      statements -> used.add(TableFolder.fileName(statements.location()))));
      return Optional.ofNullable(file.previous()).map(Pointer::file);
    } catch (NotFoundException deleted) {
      return Optional.empty();
    }
  }

  static String folder(Table table) {
    return table.location() + "/" + FOLDER + "/";
  }
}
