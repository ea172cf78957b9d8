package io.feedberg.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CopyCommandTest {
  @TempDir Path folder;
  private Shell shell;

  @BeforeEach
  void start() {
    shell = new Shell(folder);
    shell.write("stock.csv", "id,price\n1,10\n");
    shell.write("sites.csv", "id,town\n1,Kiel\n");
    shell.write(
        "feeds.yaml",
        """
        feeds:
          - {name: stock, source: stock.csv}
          - {name: sites, source: sites.csv, table: shop.sites}
        """);
    shell.ok("ingest -c @/feeds.yaml");
  }

  @Test
  void everyTableOfTheFeedsFileIsCopiedAndItsCursorsGoOn() {
    assertThat(shell.ok("copy -c @/feeds.yaml --to-warehouse @/new --json").all("table"))
        .contains("ingest.feed_entries", "shop.sites", "shop.sites_changes");

    shell.write("stock.csv", "id,price\n1,11\n");
    shell.ok("ingest -c @/feeds.yaml --warehouse @/new");
    assertThat(shell.ok("changes --warehouse @/new --json").all("cursor"))
        .containsExactly("1", "2");
    assertThat(shell.run("copy -c @/feeds.yaml --to-warehouse @/new").status()).isEqualTo(2);
  }

  @ParameterizedTest
  @CsvSource({
    "copy, name the target",
    "copy --to-warehouse ftp://localhost/lake, --to-catalog",
    "copy --to-catalog ftp://localhost/lake, must be an http(s) URL",
    "copy --to-warehouse @/warehouse, already holds the table"
  })
  void badTargetIsRefusedInOneSentence(String command, String reason) {
    Shell.Result result = shell.run(command);

    assertThat(result.status()).isEqualTo(2);
    assertThat(result.err()).contains(reason).hasLineCount(1);
  }

  @Test
  void missingSourceCreatesNeitherWarehouse() {
    assertThat(shell.run("copy --warehouse @/absent --to-warehouse @/new").err())
        .contains("there is no table");

    assertThat(folder.resolve("absent")).doesNotExist();
    assertThat(folder.resolve("new")).doesNotExist();
  }
}
