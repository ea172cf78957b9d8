package io.feedberg.testing;

import io.feedberg.storage.RowFiles;
import io.feedberg.storage.Scans;
import io.feedberg.storage.SnapshotWriter;
import io.feedberg.storage.StrictTransaction;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.deletes.PositionDelete;
import org.apache.iceberg.deletes.PositionDeleteWriter;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.formats.FormatModelRegistry;

/** Someone else's changes to the entries table. */
public final class OtherWriter {
  private OtherWriter() {}

  /** As a copy-on-write UPDATE of every row. */
  public static void update(Table table, Consumer<Record> change) {
    StrictTransaction.commit(
        table,
        draft -> {
          SnapshotWriter rewrite = new SnapshotWriter(draft);
          for (FileScanTask file : Scans.files(table, Expressions.alwaysTrue())) {
            rewrite.write(rows -> rewrite.remove(file, change.andThen(rows)));
          }
          rewrite.overwrite(Map.of());
          return rewrite;
        });
  }

  /** As a merge-on-read DELETE, in a file that has no deletes yet. */
  public static void deleteWithDeleteFile(Table table, String id) {
    for (FileScanTask file : Scans.files(table, Expressions.alwaysTrue())) {
      List<Object> ids = new ArrayList<>();
      RowFiles.of(table).forEach(file, table.schema(), row -> ids.add(row.getField("id")));
      if (ids.contains(id)) {
        String location =
            table.locationProvider().newDataLocation(UUID.randomUUID() + "-deletes.parquet");
        try {
          PositionDeleteWriter<Record> writer =
              FormatModelRegistry.<Record>positionDeleteWriteBuilder(
                      FileFormat.PARQUET,
                      table.encryption().encrypt(table.io().newOutputFile(location)))
                  .spec(file.spec())
                  .partition(file.partition())
                  .build();
          writer.write(
              PositionDelete.<Record>create().set(file.file().location(), ids.indexOf(id)));
          writer.close();
          table.newRowDelta().addDeletes(writer.toDeleteFile()).commit();
        } catch (IOException e) {
          throw new UncheckedIOException(e);
        }
      }
    }
  }
}
