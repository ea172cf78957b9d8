package io.feedberg.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.feedberg.config.Feed;
import io.feedberg.config.FeedsFile;
import io.feedberg.testing.Workbench;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A vendor's folder, and a table to load it into. */
public abstract class DropsTest {
  @TempDir protected Path folder;
  protected Workbench bench;
  protected Feed.Builder stock;

  protected Engine engine() {
    return new LocalEngine();
  }

  @BeforeEach
  void open() {
    bench = new Workbench(folder, this::engine);
    stock = Feed.from(folder.resolve("drops").toString()).name("stock").key(List.of("sku"));
  }

  @AfterEach
  void close() {
    bench.close();
  }

  protected Path drop(String name, String... lines) {
    return bench.write("drops/" + name, String.join("\n", lines) + "\n");
  }

  protected RunRecord poll() {
    RunRecord run = bench.ingest(stock);
    assertThat(run.feeds().get(0).error()).isNull();
    return run;
  }

  protected String refusal() {
    return bench.ingest(stock).feeds().get(0).error();
  }

  protected void configure(String settings) {
    Feed read =
        FeedsFile.read(bench.write("feeds.yaml", "feeds: [{source: x, " + settings + "}]"))
            .feeds()
            .get(0);
    stock.changes(read.changes()).table(read.table());
  }

  protected List<String> changes() {
    return bench.changes().stream()
        .map(
            change ->
                change.logged().change().id()
                    + " "
                    + Stream.of(change.before(), change.after())
                        .map(row -> row == null ? "-" : String.valueOf(row.getField("price")))
                        .collect(Collectors.joining(">")))
        .toList();
  }
}
