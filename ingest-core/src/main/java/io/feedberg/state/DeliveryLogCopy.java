package io.feedberg.state;

import io.feedberg.catalog.TableException;
import io.feedberg.storage.Parallel;
import io.feedberg.storage.Snapshots;
import io.feedberg.storage.StrictTransaction;
import io.feedberg.storage.TableFolder;
import io.feedberg.storage.sorted.SortedFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import org.apache.commons.io.IOUtils;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;

/** Gives a table's current delivery log to its copy, as that table's first version. */
public final class DeliveryLogCopy {
  private DeliveryLogCopy() {}

  public static void carry(Table source, StrictTransaction target) {
    Map<String, FeedLog> feeds = DeliveryLog.read(source).feeds();
    if (feeds.isEmpty()) {
      return;
    }
    String folder = DeliveryLog.folder(target.table());
    Parallel.forEach(
        feeds.values().stream()
            .flatMap(log -> log.statementFiles.stream())
            .map(SortedFile::location)
            .toList(),
        location -> {
          InputFile file = source.io().newInputFile(location);
          // The next run reports one that is missing, as it would have at the source.
          if (file.exists()) {
            copy(file, target.create(folder + TableFolder.fileName(location)));
          }
        });
    Snapshots.appendEmpty(target.table(), DeliveryLog.newSummary(target));
    new DeliveryLog(feeds, null).save(target);
    if (DeliveryLog.usedFiles(target.table()).isEmpty()) {
      throw new TableException("the delivery log that was written to " + folder + " is not there");
    }
  }

  private static void copy(InputFile from, OutputFile to) {
    try {
      try (InputStream in = from.newStream();
          OutputStream out = to.createOrOverwrite()) {
        in.transferTo(out);
      }
      try (InputStream original = from.newStream();
          InputStream written = to.toInputFile().newStream()) {
        if (!IOUtils.contentEquals(original, written)) {
          throw new IOException("it reads back otherwise than it was written");
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot copy " + from.location() + " to " + to.location(), e);
    }
  }
}
