package io.feedberg.cli;

import static io.feedberg.testing.Rss.item;
import static org.assertj.core.api.Assertions.assertThat;

import io.feedberg.testing.Rss;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ChangingCommandsTest {
  @TempDir Path folder;
  private Shell shell;

  @BeforeEach
  void start() {
    shell = new Shell(folder);
    shell.write("a.xml", Rss.feed(item("a", "One", 1, "<tide>low</tide>"), item("b", "Two", 2)));
    shell.ok("ingest --name harbour @/a.xml");
  }

  @Test
  void renamedColumnGoesOnBeingFilled() {
    assertThat(shell.ok("schema rename tide water").out()).contains("renamed from tide");
    shell.write("a.xml", Rss.feed(item("b", "Two", 2, "<tide>high</tide>")));
    shell.ok("ingest --name harbour @/a.xml");

    assertThat(shell.ok("entries --json").all("water")).containsExactly("high", "low");
    assertThat(shell.run("schema rename water title").status()).isEqualTo(2);
  }

  @Test
  void renamedFeedKeepsItsRows() {
    assertThat(shell.ok("feeds rename harbour port").out()).startsWith("Moved 2 rows");

    assertThat(shell.ok("ingest --name port @/a.xml").out()).startsWith("0 inserted, 0 updated");
    assertThat(shell.ok("feeds --json").all("feed")).containsExactly("port");
  }

  @Test
  void maintainReportsEachTableAndChangesNoRow() {
    String rows = shell.ok("entries --json").out();

    assertThat(shell.ok("maintain --dry-run").err()).contains("nothing has changed");
    assertThat(shell.ok("maintain --json").all("table")).hasSize(5).contains("ingest.feed_entries");
    assertThat(shell.ok("entries --json").out()).isEqualTo(rows);
  }

  @Test
  void draftedContractFitsPostsWithRenamedColumns() {
    shell.ok("schema rename tide water");
    shell.ok("schema rename title headline");

    assertDraftFits("harbour", "a.xml");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "id,Unit Price,note\n1,2.50,\n2,3,x\n",
        "id,Tide\n1,high\n",
        "id,feed,title,categories\n1,oats,Horse,a\n",
        "id,Post Code,post-code\n1,a,b\n",
        "id,published,yes,12\n1,2026-03-01,a,b\n"
      })
  void draftedContractFitsTheRecordsItCameFrom(String csv) {
    shell.write("stock.csv", csv);
    shell.ok("ingest --name stock @/stock.csv");

    assertDraftFits("stock", "stock.csv");
  }

  @Test
  void draftProposesTypesButLeavesKeysAndCodesAsText() {
    shell.write("stock.csv", "item,price,area\n1,2.50,007\n2,3,12\n");
    shell.ok("ingest --name stock --key item @/stock.csv");

    assertThat(shell.ok("schema contract stock").out())
        .contains("item: {type: string", "area: {type: string", "price: {type: 'decimal(18,2)'");
    assertThat(shell.ok("schema retype price double --dry-run").out())
        .contains("from string to double", "2 values would be converted");
  }

  private void assertDraftFits(String feed, String source) {
    String draft = shell.ok("schema contract " + feed).out();
    Pattern.compile("# first: feedberg (schema retype \\w+) '(.+)'")
        .matcher(draft)
        .results()
        .forEach(step -> shell.ok(step.group(1) + " " + step.group(2).replace(" ", "")));
    String rows = shell.ok("entries --json").out();
    shell.write("terms.yaml", draft);
    shell.write(
        "feeds.yaml",
        "feeds: [{name: %s, source: %s, contract: terms.yaml}]".formatted(feed, source));

    shell.ok("check -c @/feeds.yaml");
    assertThat(shell.ok("ingest -c @/feeds.yaml").out()).startsWith("0 inserted, 0 updated");
    assertThat(shell.ok("entries --json").out()).isEqualTo(rows);
  }
}
