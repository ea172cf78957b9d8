package io.feedberg.admin;

import io.feedberg.catalog.TableException;
import io.feedberg.config.Causes;
import io.feedberg.config.Feed;
import io.feedberg.run.Ingest;
import io.feedberg.run.RunRecord;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.file.PathUtils;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;

/** Does two real runs: one inserts a row, and the next edits it and adds a column. */
record IngestTrial(ScratchTable scratch) {

  Finding run() {
    try {
      Path folder = Files.createTempDirectory("feedberg-check");
      try {
        ingest(Files.writeString(folder.resolve("2026-01-01.csv"), "id,price\n1,10\n"));
        ingest(Files.writeString(folder.resolve("2026-01-02.csv"), "id,price,stock\n1,11,7\n"));
      } finally {
        PathUtils.deleteDirectory(folder);
      }
      List<String> rows = rows();
      return rows.equals(List.of("11,7"))
          ? Finding.ok("ingest", "inserted and edited a row, and added a column")
          : Finding.failed(
              "ingest",
              "wrote the row 11,7 and read back " + rows,
              "use another catalog: this one does not keep what a run commits");
    } catch (IOException e) {
      return Finding.failed(
          "ingest",
          Causes.oneLine(e),
          "name a temporary folder that this user can write to in TMPDIR");
    }
  }

  private void ingest(Path file) {
    Feed feed = Feed.from(file.resolveSibling("").toString()).name("check").build();
    RunRecord run = Ingest.into(scratch.settings()).feeds(List.of(feed)).run();
    String error = run.error() != null ? run.error() : run.feeds().get(0).error();
    if (error != null) {
      throw new TableException(error);
    }
  }

  private List<String> rows() throws IOException {
    List<String> rows = new ArrayList<>();
    try (CloseableIterable<Record> stored = IcebergGenerics.read(scratch.load()).build()) {
      stored.forEach(row -> rows.add(row.getField("price") + "," + row.getField("stock")));
    }
    return rows;
  }
}
