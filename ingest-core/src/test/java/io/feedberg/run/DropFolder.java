package io.feedberg.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import io.feedberg.admin.Maintenance;
import io.feedberg.config.ChangeSettings;
import io.feedberg.config.Feed;
import io.feedberg.config.Threshold;
import io.feedberg.storage.Snapshots;
import io.feedberg.testing.CommitFault;
import io.feedberg.testing.OtherWriter;
import io.feedberg.testing.RestCatalog;
import io.feedberg.testing.Workbench;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.util.SnapshotUtil;

/** A vendor's folder and other users around one real table, and a plain list of files beside it. */
final class DropFolder implements AutoCloseable {
  private static final List<String> COLUMNS = List.of("price", "colour", "size");
  private static final int KEYS = 8;

  /**
   * One content of a file.
   *
   * @param day 0 for a file that is loaded by hand
   * @param rows a row whose note is "gone" is a delete marker
   */
  private record Sent(int serial, int day, Map<String, Map<String, String>> rows) {}

  private record Applied(int day, Sent file) {}

  private final Random random;
  private final Path folder;
  private final RestCatalog catalog;
  private final Workbench bench;
  private final Feed.Builder feed;
  private final boolean isSnapshot;
  private final ChangeSettings changes;
  private final Map<Path, Sent> present = new TreeMap<>();
  private final Map<Long, List<Applied>> bySnapshot = new HashMap<>();

  /** Rows that someone deleted. They must stay away until a file with them is read again. */
  private final Set<String> deleted = new HashSet<>();

  /** Rows that came back after that, with only some of their history. */
  private final Set<String> unchecked = new HashSet<>();

  private List<Applied> applied = new ArrayList<>();
  private int serial;
  private boolean hadOtherWriter;

  DropFolder(Path root, long seed) {
    random = new Random(seed);
    folder = root.resolve("drops");
    catalog = RestCatalog.onDisk(root);
    bench =
        new Workbench(
            root, catalog.settings(), () -> new LocalEngine(random.nextBoolean() ? 3 : 1_000));
    isSnapshot = random.nextInt(3) == 0;
    changes =
        new ChangeSettings(
            isSnapshot ? ChangeSettings.Mode.SNAPSHOT : ChangeSettings.Mode.UPSERT,
            Map.of("note", List.of("gone")),
            Map.of(ChangeSettings.MAX_DELETED, Threshold.parse("100%")),
            true,
            null);
    feed = Feed.from(folder.toString()).name("stock").changes(changes);
    deliver();
    poll();
  }

  /**
   * A file of any day, so that it is as likely to be late, or to replace one, as to be the newest.
   */
  void deliver() {
    int day = 1 + random.nextInt(28);
    boolean isJson = random.nextInt(4) == 0;
    Sent file = someRows(day, isJson);
    // The content tells the format. Blank lines make each content one of its own.
    present.put(
        bench.write(
            "drops/2026-03-%02d.txt".formatted(day),
            (isJson ? json(file) : csv(file)) + "\n".repeat(++serial)),
        file);
  }

  private Sent someRows(int day, boolean isWhole) {
    List<String> columns =
        COLUMNS.stream().filter(column -> isWhole || random.nextBoolean()).toList();
    Map<String, Map<String, String>> rows = new TreeMap<>();
    for (int i = 0; i < 4; i++) {
      Map<String, String> cells =
          new TreeMap<>(Map.of("note", random.nextInt(6) == 0 ? "gone" : "sent"));
      columns.forEach(column -> cells.put(column, pick(List.of("", "low", "high"))));
      rows.put("s" + random.nextInt(KEYS), cells);
    }
    return new Sent(++serial, day, rows);
  }

  private static String csv(Sent file) {
    StringBuilder text =
        new StringBuilder("id," + String.join(",", file.rows.values().iterator().next().keySet()));
    file.rows.forEach(
        (id, cells) ->
            text.append('\n').append(id).append(',').append(String.join(",", cells.values())));
    return text.toString();
  }

  private static String json(Sent file) {
    StringBuilder text = new StringBuilder();
    file.rows.forEach(
        (id, cells) -> {
          text.append("{\"id\": \"").append(id);
          cells.forEach(
              (column, value) ->
                  text.append(value.isEmpty() ? "" : "\", \"" + column + "\": \"" + value));
          text.append("\"}\n");
        });
    return text.toString();
  }

  void archive() throws IOException {
    if (!present.isEmpty()) {
      Path file = pick(List.copyOf(present.keySet()));
      present.remove(file);
      Files.delete(file);
    }
  }

  void touch() throws IOException {
    for (Path file : present.keySet()) {
      Files.setLastModifiedTime(file, FileTime.fromMillis(random.nextInt(Integer.MAX_VALUE)));
    }
  }

  void poll() {
    expectSuccess(bench.prepare(feed).run());
    apply(present.values());
  }

  void changeSettings() {
    feed.contract(bench.contract("version: " + ++serial));
    present.values().forEach(this::mayRevive);
    poll();
  }

  void reload() {
    present.values().forEach(this::mayRevive);
    expectSuccess(bench.prepare(feed).reload().run());
    apply(present.values());
  }

  void fixByHand() {
    Sent fix = someRows(0, false);
    expectSuccess(
        bench
            .prepare(
                bench.feed("stock", "fix" + ++serial + ".csv", csv(fix) + "\n").changes(changes))
            .run());
    apply(List.of(fix));
  }

  void pollAndDie() {
    bench.dyingAfterItsCommit(this::poll);
  }

  void pollWithAFault() {
    deliver();
    catalog.failNextCommit("ingest.feed_entries", pick(List.of(CommitFault.values())));
    poll();
  }

  /** A second run starts later, sees other files, and commits first. */
  void overlap() {
    deliver();
    Map<Path, Sent> seenByFirst = new TreeMap<>(present);
    Engine slow =
        Engines.between(
            () ->
                assertThatCode(
                        () -> {
                          archive();
                          deliver();
                          poll();
                          // The second run has the later content of a file that was overwritten in
                          // between.
                          seenByFirst
                              .entrySet()
                              .removeIf(
                                  file ->
                                      !present
                                          .getOrDefault(file.getKey(), file.getValue())
                                          .equals(file.getValue()));
                        })
                    .doesNotThrowAnyException());
    expectSuccess(bench.prepare(feed).engine(slow).run());
    apply(seenByFirst.values());
  }

  void loseTheCache() {
    bench.tables().catalog().dropTable(TableIdentifier.of("ingest", "feed_entries_feeds"));
  }

  void deleteARow() {
    maintain();
    String id = "s" + random.nextInt(KEYS);
    if (rows().containsKey(id)) {
      OtherWriter.deleteWithDeleteFile(bench.table(), id);
      deleted.add(id);
      hadOtherWriter = true;
      bySnapshot.clear();
    }
  }

  void rollBack() {
    Table table = bench.table();
    long target =
        pick(
            SnapshotUtil.currentAncestorIds(table).stream()
                .filter(bySnapshot::containsKey)
                .limit(3)
                .toList());
    table.manageSnapshots().rollbackTo(target).commit();
    applied = new ArrayList<>(bySnapshot.get(target));
    hadOtherWriter = true;
    present.values().forEach(this::mayRevive);
    poll();
  }

  /** Next month, so that all but the current snapshot expire, and the log's old files go. */
  void maintain() {
    new Maintenance(bench.tables(), Clock.offset(Clock.systemUTC(), Duration.ofDays(30))).run();
  }

  private void apply(Collection<Sent> files) {
    for (Sent file : files) {
      if (applied.stream().noneMatch(known -> known.file.equals(file))) {
        int latest = applied.stream().mapToInt(Applied::day).max().orElse(0);
        applied.add(new Applied(file.day == 0 ? latest : file.day, file));
        mayRevive(file);
      }
    }
  }

  private void mayRevive(Sent file) {
    file.rows.keySet().stream().filter(deleted::remove).forEach(unchecked::add);
  }

  void check() {
    Map<String, Map<String, String>> expected = new TreeMap<>();
    applied.stream()
        .sorted(Comparator.comparingInt(Applied::day))
        .map(Applied::file)
        .forEach(
            file -> {
              expected.keySet().removeIf(id -> isSnapshot && !file.rows.containsKey(id));
              file.rows.forEach(
                  (id, cells) ->
                      expected.computeIfAbsent(id, absent -> new TreeMap<>()).putAll(cells));
              expected.values().removeIf(cells -> cells.containsValue("gone"));
            });
    expected.values().forEach(cells -> cells.values().removeIf(String::isEmpty));
    expected.keySet().removeAll(deleted);
    Map<String, Map<String, String>> stored = rows();
    List.of(expected, stored).forEach(rows -> rows.keySet().removeAll(unchecked));
    assertThat(stored).isEqualTo(expected);
    if (!hadOtherWriter) {
      bench.checkChangeLog();
    }
    bySnapshot.put(Snapshots.currentId(bench.table()), List.copyOf(applied));
  }

  private Map<String, Map<String, String>> rows() {
    Map<String, Map<String, String>> rows = new TreeMap<>();
    for (Record row : bench.rows()) {
      Map<String, String> cells = new TreeMap<>();
      Stream.concat(COLUMNS.stream(), Stream.of("note"))
          .filter(column -> row.getField(column) != null)
          .forEach(column -> cells.put(column, (String) row.getField(column)));
      assertThat(rows.put((String) row.getField("id"), cells)).isNull();
    }
    return rows;
  }

  private static void expectSuccess(RunRecord run) {
    assertThat(run.status()).as("%s", run).isEqualTo(RunRecord.Status.OK);
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  @Override
  public void close() {
    bench.close();
    catalog.close();
  }
}
