package io.feedberg.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.feedberg.admin.Erase;
import io.feedberg.storage.LocalFileIO;
import java.time.Clock;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LocalMergeOnReadTest extends MergeOnReadBehaviour {

  @Test
  void fileIsRewrittenOnceATenthOfItIsHidden() {
    load(1, IntStream.range(0, 3_000), "a");
    load(2, IntStream.range(0, 200), "b");
    load(3, IntStream.range(200, 400), "c");

    assertThat(bench.table().currentSnapshot().summary()).containsEntry("total-delete-files", "0");
    assertThat(rowsByPrice()).isEqualTo(Map.of("a", 2_600L, "b", 200L, "c", 200L));
  }

  @Test
  void icebergsOwnReaderAndWriterHideTheSameRows() {
    bench
        .tables()
        .entries()
        .updateProperties()
        .set("write.parquet.compression-codec", "gzip")
        .commit();
    load(1, IntStream.range(0, 3_000), "a");
    load(2, IntStream.of(1), "b");
    load(3, IntStream.of(2), "c");

    assertThat(hiddenRowsByDeleteFile()).containsExactly(2L);
    assertThat(rowsByPrice()).isEqualTo(Map.of("a", 2_998L, "b", 1L, "c", 1L));
  }

  @Test
  void eraseRewritesAFileThatOnlyHidesTheRow() {
    load(1, IntStream.range(0, 3_000), "a");
    String first = bench.dataFiles().get(0);
    load(2, IntStream.of(7), "b");

    new Erase(bench.tables(), Clock.systemUTC(), "stock", Set.of("k7")).commit();

    assertThat(LocalFileIO.path(first)).doesNotExist();
    assertThat(rowsByPrice()).isEqualTo(Map.of("a", 2_999L));
  }
}
