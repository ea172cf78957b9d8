package io.feedberg.catalog;

import static io.feedberg.testing.Rss.item;
import static org.assertj.core.api.Assertions.assertThat;

import io.feedberg.admin.Check;
import io.feedberg.admin.Finding;
import io.feedberg.maintenance.TableMaintenance;
import io.feedberg.run.LocalEngine;
import io.feedberg.testing.GcsServer;
import io.feedberg.testing.RestCatalog;
import io.feedberg.testing.Rss;
import io.feedberg.testing.Workbench;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.catalog.Namespace;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CloudsTest {
  @TempDir Path folder;
  @AutoClose private final GcsServer gcs = new GcsServer();
  @AutoClose private Workbench bench;

  @Test
  void tableOnGcsIsEditedEvolvedCheckedAndMaintained() {
    try (var catalog = RestCatalog.at(folder, gcs.location("warehouse"), gcs.properties())) {
      bench = new Workbench(folder, catalog.settings(), LocalEngine::new);
      bench.poll(item("a", "One", 1));
      bench.poll(item("a", "Edited", 1, "<tide>low</tide>"));
      String orphan = bench.table().location().replace(gcs.location(""), "") + "/data/left.parquet";
      gcs.put(orphan, new byte[1]);

      assertThat(Check.of(bench.settings(), List.of(), Map.of()))
          .allMatch(finding -> finding.status() == Finding.Status.OK);
      new TableMaintenance(bench.table(), "run", Instant.now().plus(Duration.ofDays(30)))
          .doEverything();

      assertThat(bench.show("title", "tide", "_revision")).containsExactly("Edited|low|2");
      assertThat(gcs.objects()).doesNotContain(orphan).noneMatch(key -> key.contains("_check_"));
    }
  }

  @Test
  void catalogThatKeepsTablesInAnUnsupportedStoreIsLeftWithNone() {
    try (var catalog = RestCatalog.inMemory(folder, "oss://lake/warehouse")) {
      bench = new Workbench(folder, catalog.settings(), LocalEngine::new);

      assertThat(
              bench
                  .prepare(bench.feed("harbour", "feed.xml", Rss.feed(item("a", "One", 1))))
                  .run()
                  .error())
          .contains("oss://lake/warehouse", "is not supported", "gs://");
      assertThat(bench.tables().catalog().listTables(Namespace.of("ingest"))).isEmpty();
    }
  }
}
