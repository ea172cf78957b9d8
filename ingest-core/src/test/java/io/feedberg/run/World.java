package io.feedberg.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.feedberg.admin.Maintenance;
import io.feedberg.config.Feed;
import io.feedberg.config.Window;
import io.feedberg.storage.Scans;
import io.feedberg.storage.Snapshots;
import io.feedberg.table.IngestTables;
import io.feedberg.testing.CommitFault;
import io.feedberg.testing.OtherWriter;
import io.feedberg.testing.RestCatalog;
import io.feedberg.testing.Site;
import io.feedberg.testing.Workbench;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.util.SnapshotUtil;

/** Publishers, a vendor and other users around one real table, and the model beside it. */
final class World implements AutoCloseable {
  private static final String VENDOR = "stock";

  private final Random random;
  private final Site site = new Site();
  private final RestCatalog catalog;
  private final Workbench bench;
  private final IngestTables tables;
  private final List<Blog> blogs;
  private final Model model = new Model();
  private final List<String> runIds = new ArrayList<>();
  private boolean hadOtherWriter;

  World(Path folder, long seed) {
    random = new Random(seed);
    catalog = RestCatalog.onDisk(folder);
    bench =
        new Workbench(
            folder, catalog.settings(), () -> new LocalEngine(random.nextBoolean() ? 3 : 1_000));
    tables = IngestTables.open(catalog.settings());
    blogs = Stream.of(Blog.Guids.values()).map(guids -> new Blog(guids, site, random)).toList();
    poll();
  }

  List<Blog> someBlogs() {
    return blogs.stream().filter(blog -> random.nextInt(3) > 0).toList();
  }

  void poll() {
    read(bench.prepare(feeds()), Instant.EPOCH);
  }

  void backfill() {
    Instant since = Blog.FIRST_DAY.plus(random.nextInt(Blog.DAYS), ChronoUnit.DAYS);
    read(bench.prepare(feeds()).window(new Window(since, null)), since);
  }

  /** Every table gets a commit here, so the fault never lingers for someone else. */
  void pollWithAFault() {
    blogs.forEach(Blog::publish);
    String table = "ingest.feed_entries" + pick(List.of("", "", "_runs", "_feeds", "_changes"));
    catalog.failNextCommit(table, pick(List.of(CommitFault.values())));
    poll();
    assertThat(catalog.faultPending()).isFalse();
  }

  void pollAndDie() {
    long changes = model.inserted() + model.updated();
    bench.dyingAfterItsCommit(this::poll);
    if (model.inserted() + model.updated() == changes) {
      runIds.remove(runIds.size() - 1);
    }
  }

  private Feed.Builder[] feeds() {
    return blogs.stream()
        .map(blog -> Feed.from(blog.url()).name(blog.name()))
        .toArray(Feed.Builder[]::new);
  }

  private void read(Ingest ingest, Instant since) {
    int known = site.requests().size();
    expectSuccess(ingest.run());
    deliverFrom(known, since);
  }

  /** A page counts as delivered even if the answer was a 304, which must hide nothing. */
  private void deliverFrom(int firstRequest, Instant since) {
    List<Site.Request> requests = site.requests().stream().skip(firstRequest).toList();
    blogs.forEach(blog -> blog.delivered(requests, since).forEach(model::apply));
  }

  private void expectSuccess(RunRecord run) {
    assertThat(run.status()).as("%s", run).isEqualTo(RunRecord.Status.OK);
    runIds.add(run.runId());
  }

  /** A CSV file with some of the rows and some of the columns. */
  void loadDelta() {
    List<String> columns =
        Stream.concat(Stream.of("published"), Blog.FIELDS.stream())
            .filter(column -> random.nextBoolean())
            .toList();
    StringBuilder csv = new StringBuilder(String.join(",", with("id", columns)));
    int first = random.nextInt(4);
    for (int id = first; id < first + 4; id++) {
      Map<String, String> cells = new HashMap<>();
      columns.forEach(column -> cells.put(column, someCell(column)));
      csv.append('\n')
          .append(String.join(",", with("s" + id, columns.stream().map(cells::get).toList())));
      model.apply(new Model.Entry(VENDOR + " s" + id, 0, cells));
    }
    // The trailing lines keep the file from being skipped as the one that was loaded last.
    String text = csv + "\n".repeat(1 + runIds.size());
    expectSuccess(bench.prepare(bench.feed(VENDOR, "delta.csv", text)).run());
  }

  private static List<String> with(String first, List<String> rest) {
    return Stream.concat(Stream.of(first), rest.stream()).toList();
  }

  private String someCell(String column) {
    int choice = random.nextInt(3);
    if (choice == 0) {
      return "";
    }
    return column.equals("published")
        ? Blog.FIRST_DAY.plus(choice, ChronoUnit.DAYS).toString()
        : "v" + choice;
  }

  void maintain() {
    try (IngestTables own = IngestTables.open(bench.settings())) {
      new Maintenance(own, Clock.systemUTC()).run();
    }
  }

  void deleteARow() {
    if (Scans.files(table(), Expressions.alwaysTrue()).stream()
        .anyMatch(file -> !file.deletes().isEmpty())) {
      maintain();
    }
    Table table = table();
    List<Record> rows = Workbench.rows(IcebergGenerics.read(table));
    if (!rows.isEmpty()) {
      Record row = pick(rows.stream().sorted(Comparator.comparing(World::key)).toList());
      OtherWriter.deleteWithDeleteFile(table, (String) row.getField("id"));
      model.delete(key(row));
      hadOtherWriter = true;
    }
  }

  void rollBack() {
    Table table = table();
    long target =
        pick(
            SnapshotUtil.currentAncestorIds(table).stream()
                .filter(model.snapshots()::contains)
                .limit(4)
                .toList());
    table.manageSnapshots().rollbackTo(target).commit();
    model.rollBackTo(target);
    hadOtherWriter = true;
  }

  /** After maintenance, since a dead run's snapshot is the only trace of it until it is logged. */
  void expireAllHistory() {
    maintain();
    table().expireSnapshots().expireOlderThan(Long.MAX_VALUE).commit();
  }

  void repartition() {
    Table table = table();
    if (table.spec().fields().size() == 1) {
      table.updateSpec().addField(Expressions.bucket("id", 2)).commit();
    } else {
      table.updateSpec().removeField(Expressions.bucket("id", 2)).commit();
    }
  }

  void checkRows() {
    Table table = table();
    assertThat(Workbench.rows(IcebergGenerics.read(table)).stream().map(World::line))
        .containsExactlyInAnyOrderElementsOf(model.lines());
    model.remember(Snapshots.currentId(table));
    if (!hadOtherWriter) {
      bench.checkChangeLog();
    }
  }

  void checkRunLog() {
    List<RunRecord> runs = bench.runs();
    assertThat(runs).extracting(RunRecord::runId).containsExactlyInAnyOrderElementsOf(runIds);
    assertThat(runs.stream().mapToLong(RunRecord::inserted).sum()).isEqualTo(model.inserted());
    assertThat(runs.stream().mapToLong(RunRecord::updated).sum()).isEqualTo(model.updated());
  }

  private Table table() {
    Table table = tables.existingEntries();
    table.refresh();
    return table;
  }

  private static String key(Record row) {
    return row.getField("feed")
        + " "
        + row.getField(row.getField("feed").equals(VENDOR) ? "id" : "link");
  }

  private static String line(Record row) {
    Map<String, String> cells = new HashMap<>();
    for (String column : with("title", with("published", Blog.FIELDS))) {
      Object value = row.getField(column);
      if (value != null) {
        cells.put(
            column, (value instanceof OffsetDateTime time ? time.toInstant() : value).toString());
      }
    }
    return Model.line(key(row), (Integer) row.getField("_revision"), cells);
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  @Override
  public void close() {
    tables.close();
    bench.close();
    catalog.close();
    site.close();
  }
}
