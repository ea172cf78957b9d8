package io.feedberg.merge.local;

import io.feedberg.merge.FeedRules;
import io.feedberg.merge.IncomingEntries;
import io.feedberg.merge.index.RecordProbe;
import io.feedberg.merge.index.WantedRows;
import io.feedberg.storage.Parallel;
import io.feedberg.storage.RowFiles;
import io.feedberg.table.Column;
import io.feedberg.table.Columns;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.ObjIntConsumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Table;

/**
 * Divides the records in doubt, and the rows that a snapshot lacks, into parts that fit into
 * memory. They go by the file that has their stored row, so that a file is read and rewritten once.
 */
final class RecordParts {
  /** Beyond this the parts grow, so that a part's number fits a char. */
  private static final int MOST_PARTS = 10_000;

  private static final char NO_PART = Character.MAX_VALUE;

  /**
   * What one part has to match.
   *
   * @param mayHold whether a file may have a wanted row
   */
  record Part(List<IncomingEntries> feeds, WantedRows wanted, Predicate<FileScanTask> mayHold) {}

  private final RecordProbe probe;
  private final WantedRows wanted;
  private final Map<String, BitSet> partsByFile = new HashMap<>();
  private char[] partOfKey = {};
  private char[] partOfRecord = {};
  private int count = 1;

  RecordParts(RecordProbe probe) {
    this.probe = probe;
    wanted = probe.wanted();
  }

  /** About how many rows all parts hold. */
  long rows() {
    return probe.missing()
        + probe.sources().stream()
            .mapToLong(source -> probe.count(source, RecordProbe.Verdict.IN_DOUBT))
            .sum();
  }

  int count() {
    return count;
  }

  /** Without this call there is one part. */
  void divide(Table table, Columns columns, long rowsPerPart) {
    long most = Math.max(rowsPerPart, rows() / MOST_PARTS);
    int[] records = new int[wanted.keys().size()];
    forEachInDoubt(
        (key, record) -> {
          int index = wanted.keys().indexOf(key);
          if (index >= 0) {
            records[index]++;
          }
        });
    partOfKey = new char[records.length];
    Arrays.fill(partOfKey, NO_PART);
    int withRows = assignStored(table, columns, records, most);

    LongAdder others = new LongAdder();
    forEachInDoubt((key, record) -> others.add(partOf(key) == NO_PART ? 1 : 0));
    long withoutRows = (others.sum() + most - 1) / most;
    partOfRecord = new char[probe.size()];
    forEachInDoubt(
        (key, record) -> {
          char part = partOf(key);
          partOfRecord[record] =
              part != NO_PART ? part : (char) (withRows + Math.floorMod(key, withoutRows));
        });
    count = (int) Math.max(1, withRows + withoutRows);
  }

  private char partOf(long key) {
    int index = wanted.keys().indexOf(key);
    return index < 0 ? NO_PART : partOfKey[index];
  }

  private void forEachInDoubt(ObjIntConsumer<Long> action) {
    for (RecordProbe.Source source : probe.sources()) {
      probe.forEach(
          source,
          RecordProbe.Verdict.IN_DOUBT,
          (row, record) -> action.accept(source.keyOf(row), record));
    }
  }

  /** Fills part after part with the keys of whole files, and returns how many that takes. */
  private int assignStored(Table table, Columns columns, int[] records, long most) {
    List<FileScanTask> files = StoredRowSearch.files(table, columns, wanted.feeds(), wanted.days());
    RowFiles reader = RowFiles.of(table);
    List<int[]> keysByFile =
        Parallel.map(
            files,
            file -> {
              IntStream.Builder keys = IntStream.builder();
              reader.forEach(
                  file,
                  columns.select(Column.FEED, Column.ID),
                  row ->
                      keys.add(
                          wanted.indexOf(String.valueOf(row.get(0)), String.valueOf(row.get(1)))));
              return keys.build().filter(index -> index >= 0).toArray();
            });
    int parts = 0;
    long room = 0;
    for (int i = 0; i < files.size(); i++) {
      long rows = IntStream.of(keysByFile.get(i)).mapToLong(key -> Math.max(1, records[key])).sum();
      room = rows > room ? 0 : room;
      BitSet ofFile = new BitSet();
      for (int key : keysByFile.get(i)) {
        if (partOfKey[key] == NO_PART) {
          if (room <= 0) {
            parts++;
            room = most;
          }
          partOfKey[key] = (char) (parts - 1);
          room -= Math.max(1, records[key]);
        }
        ofFile.set(partOfKey[key]);
      }
      partsByFile.put(files.get(i).file().location(), ofFile);
    }
    return parts;
  }

  Part get(int part) {
    Map<FeedRules, List<RecordProbe.Source>> byFeed =
        probe.sources().stream()
            .collect(
                Collectors.groupingBy(
                    RecordProbe.Source::rules, LinkedHashMap::new, Collectors.toList()));
    List<IncomingEntries> feeds =
        Parallel.map(
            List.copyOf(byFeed.entrySet()),
            feed ->
                new IncomingEntries(
                    feed.getKey(),
                    feed.getValue().stream()
                        .mapMulti(
                            (source, versions) ->
                                probe.forEach(
                                    source,
                                    RecordProbe.Verdict.IN_DOUBT,
                                    (row, record) -> {
                                      if (count == 1 || partOfRecord[record] == part) {
                                        versions.accept(row.version());
                                      }
                                    }))));
    if (count == 1) {
      return new Part(feeds, wanted, file -> true);
    }
    // The rows of a file that an earlier part had too may be in any new file by now.
    boolean hasMoved =
        partsByFile.values().stream()
            .anyMatch(parts -> parts.get(part) && parts.nextSetBit(0) < part);
    return new Part(
        feeds,
        new WantedRows(
            wanted.keys().where(key -> partOfKey[key] == part), wanted.feeds(), wanted.days()),
        file -> {
          BitSet parts = partsByFile.get(file.file().location());
          return parts == null ? hasMoved : parts.get(part);
        });
  }
}
