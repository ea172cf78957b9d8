package io.feedberg.changelog;

import io.feedberg.storage.StrictTransaction;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;

/**
 * A data file of the change log that a commit of the entries table names, until it is appended.
 *
 * @param first the cursors in it run from this to {@code last}
 */
record PendingFile(long first, long last, long bytes, String runId, String location) {
  /** In the entries table. It has a line for each file, and always the one with the last cursor. */
  private static final String PROPERTY = "feedberg.pending-changes";

  static List<PendingFile> of(Table entries) {
    return entries
        .properties()
        .getOrDefault(PROPERTY, "")
        .lines()
        .map(line -> line.split(" ", 5))
        .map(
            parts ->
                new PendingFile(
                    Long.parseLong(parts[0]),
                    Long.parseLong(parts[1]),
                    Long.parseLong(parts[2]),
                    parts[3],
                    parts[4]))
        .toList();
  }

  static void save(StrictTransaction entries, List<PendingFile> files) {
    entries.setProperty(
        PROPERTY,
        files.stream()
            .map(
                file ->
                    file.first
                        + " "
                        + file.last
                        + " "
                        + file.bytes
                        + " "
                        + file.runId
                        + " "
                        + file.location)
            .collect(Collectors.joining("\n")));
  }

  /** With the bounds that readers prune by. */
  DataFile toDataFile(Table changes) {
    int cursor = changes.schema().findField(LoggedChange.CURSOR).fieldId();
    int run = changes.schema().findField(LoggedChange.RUN_ID).fieldId();
    ByteBuffer runBound = Conversions.toByteBuffer(Types.StringType.get(), runId);
    long rows = last - first + 1;
    return DataFiles.builder(changes.spec())
        .withPath(location)
        .withFormat(FileFormat.PARQUET)
        .withFileSizeInBytes(bytes)
        .withMetrics(
            new Metrics(
                rows,
                null,
                Map.of(cursor, rows, run, rows),
                Map.of(cursor, 0L, run, 0L),
                null,
                Map.of(
                    cursor, Conversions.toByteBuffer(Types.LongType.get(), first), run, runBound),
                Map.of(
                    cursor, Conversions.toByteBuffer(Types.LongType.get(), last), run, runBound)))
        .build();
  }
}
