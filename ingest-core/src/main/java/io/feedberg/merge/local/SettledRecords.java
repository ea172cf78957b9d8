package io.feedberg.merge.local;

import io.feedberg.bytes.LongList;
import io.feedberg.merge.Change;
import io.feedberg.merge.Counts;
import io.feedberg.merge.NewRowBatcher;
import io.feedberg.merge.NewRowColumns;
import io.feedberg.merge.RowKeys;
import io.feedberg.merge.RowMerger;
import io.feedberg.merge.SourceDocument;
import io.feedberg.merge.Tally;
import io.feedberg.merge.index.KeyIndex;
import io.feedberg.merge.index.RecordProbe;
import io.feedberg.state.Statement;
import io.feedberg.storage.SnapshotWriter;
import io.feedberg.storage.parquet.ColumnBatch;
import io.feedberg.table.Columns;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.iceberg.PartitionKey;

/** The records that the key index has shown to be new or unchanged. No object is kept for any. */
final class SettledRecords {
  /**
   * New rows are written in any order, so at one time only as much of the spool as memory can
   * cache.
   */
  private static final long WINDOW_BYTES = Runtime.getRuntime().maxMemory() / 3;

  /** Some new rows of one partition. */
  final class Group {
    /** For each row, its offset in the spool, and then its document's index and its size. */
    private final LongList rows = new LongList(4);

    private final PartitionKey partition;
    private long bytes;

    private Group(PartitionKey partition) {
      this.partition = partition;
    }

    PartitionKey partition() {
      return partition;
    }

    int size() {
      return rows.size() / 2;
    }

    /** Hands over batches, and the rows that fit into none, in the order of their documents. */
    void handOver(
        BiConsumer<SourceDocument, ColumnBatch> batches, BiConsumer<Change, NewRowColumns> others) {
      NewRowBatcher batcher = new NewRowBatcher(columns, size(), bytes, batches);
      for (int i = 0; i < rows.size(); i += 2) {

        NewRowColumns document = documents.get((int) (rows.get(i + 1) >>> Integer.SIZE));
        int size = (int) rows.get(i + 1);
        if (!batcher.add(document, rows.get(i), size)) {
          batcher.flush();
          others.accept(Change.inserting(document.spooled().version(rows.get(i), size)), document);
        }
      }
      batcher.flush();
    }
  }

  private final RecordProbe probe;
  private final Columns columns;
  private final RowMerger merger;
  private final List<RecordProbe.Source> withNewRows = new ArrayList<>();
  private final List<NewRowColumns> documents = new ArrayList<>();
  private final Tally tally = new Tally();

  SettledRecords(RecordProbe probe, Columns columns, RowMerger merger) {
    this.probe = probe;
    this.columns = columns;
    this.merger = merger;
    probe.sources().forEach(this::count);
  }

  private void count(RecordProbe.Source source) {
    SourceDocument document = source.spooled().document();
    tally.add(
        document.feed(), Counts.unchanged(probe.count(source, RecordProbe.Verdict.UNCHANGED)));
    int inserted = probe.count(source, RecordProbe.Verdict.NEW);
    if (inserted == 0) {
      return;
    }
    NewRowColumns placing = new NewRowColumns(source.spooled(), columns, merger);
    withNewRows.add(source);
    documents.add(placing);
    if (placing.fillsRetyped()) {
      probe.forEach(
          source,
          RecordProbe.Verdict.NEW,
          (row, record) -> merger.countNew(Change.inserting(row.version()), tally));
    } else {
      tally.addChange(document, Counts.inserted(inserted));
    }
  }

  Tally tally() {
    return tally;
  }

  /** At most so many of the new rows. */
  List<Change> samples(int most) {
    List<Change> samples = new ArrayList<>();
    for (int i = 0; i < withNewRows.size() && samples.size() < most; i++) {
      probe.forEach(
          withNewRows.get(i),
          RecordProbe.Verdict.NEW,
          (row, record) -> {
            if (samples.size() < most) {
              samples.add(Change.inserting(row.version()));
            }
          });
    }
    return samples;
  }

  void forEachStatement(Function<String, Consumer<Statement>> byFeed) {
    for (RecordProbe.Source source : probe.sources()) {
      SourceDocument document = source.spooled().document();
      if (source.rules().logsStatements() && document.delivery() != null) {
        Consumer<Statement> action = byFeed.apply(document.feed());
        Function<RowKeys, Statement> statements = source.rules().statements(document);
        for (RecordProbe.Verdict verdict :
            List.of(RecordProbe.Verdict.NEW, RecordProbe.Verdict.UNCHANGED)) {
          probe.forEach(source, verdict, (row, record) -> action.accept(statements.apply(row)));
        }
      }
    }
  }

  /** Adds the new rows but those that {@linkplain NewRowColumns#needsWholeRows have more keys}. */
  void addTo(KeyIndex index) {
    index.reserve(tally.total().inserted());
    for (int i = 0; i < documents.size(); i++) {
      RecordProbe.Source source = withNewRows.get(i);
      if (!documents.get(i).needsWholeRows()) {
        index.addNew(probe, source);
      }
    }
  }

  /**
   * Hands over the new rows in groups that each fill a file at most, some of the spool at a time.
   * Returns the last.
   */
  List<Group> group(NewRowPlacement placement, Consumer<List<Group>> earlier) {
    Window window = new Window(placement, earlier);
    for (int i = 0; i < documents.size(); i++) {
      long document = i;
      probe.forEach(
          withNewRows.get(i), RecordProbe.Verdict.NEW, (row, record) -> window.add(row, document));
    }
    return window.groups;
  }

  private final class Window {
    private final NewRowPlacement placement;
    private final Consumer<List<Group>> full;
    private final List<Group> groups = new ArrayList<>();
    private final IdentityHashMap<PartitionKey, Group> open = new IdentityHashMap<>();
    private long bytes;

    Window(NewRowPlacement placement, Consumer<List<Group>> full) {
      this.placement = placement;
      this.full = full;
    }

    void add(RowKeys row, long document) {
      if (bytes > WINDOW_BYTES) {
        full.accept(groups);
        groups.clear();
        open.clear();
        bytes = 0;
      }
      PartitionKey partition = placement.partition(row);
      Group group = open.get(partition);
      if (group == null || group.size() == SnapshotWriter.FILE_ROWS) {
        group = new Group(partition);
        open.put(partition, group);
        groups.add(group);
      }
      group.rows.add(row.offset());
      group.rows.add(document << Integer.SIZE | row.size());
      group.bytes += row.size();
      bytes += row.size();
    }
  }
}
