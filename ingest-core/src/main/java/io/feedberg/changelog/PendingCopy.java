package io.feedberg.changelog;

import io.feedberg.storage.RowFiles;
import io.feedberg.storage.Scans;
import io.feedberg.storage.StrictTransaction;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.DataWriter;

/**
 * Carries the changes that a run committed and died before appending. They stay pending in the
 * copy, whose next run appends them.
 *
 * @param from the source's table of changes
 * @param to its copy
 */
public record PendingCopy(Table from, Table to) {
  public void carry(Table sourceEntries, StrictTransaction targetEntries) {
    List<PendingFile> files =
        ChangeLog.pending(sourceEntries, from).stream()
            .map(file -> copy(file, targetEntries))
            .toList();
    if (!files.isEmpty()) {
      PendingFile.save(targetEntries, files);
    }
  }

  /** A file that has been deleted is still named, so that the next run reports the gap. */
  private PendingFile copy(PendingFile file, StrictTransaction targetEntries) {
    String location = to.location() + "/data/" + targetEntries.newName("parquet");
    long bytes = 0;
    if (from.io().newInputFile(file.location()).exists()) {
      DataWriter<Record> writer = RowFiles.of(to).write(to.io().newOutputFile(location), null);
      try (writer) {
        RowFiles.of(from)
            .forEach(Scans.task(from, file.toDataFile(from)), from.schema(), writer::write);
      } catch (IOException e) {
        throw new UncheckedIOException("Cannot write " + location, e);
      }
      bytes = writer.toDataFile().fileSizeInBytes();
    }
    return new PendingFile(file.first(), file.last(), bytes, file.runId(), location);
  }
}
