package io.feedberg.cli;

import static io.feedberg.testing.Rss.item;
import static org.assertj.core.api.Assertions.assertThat;

import io.feedberg.testing.Rss;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Commands on a feeds file whose feeds have a table each. */
class FeedTableCommandsTest {
  @TempDir Path folder;
  private Shell shell;

  @BeforeEach
  void start() {
    shell = new Shell(folder);
    shell.variables.put("FEEDBERG_CONFIG", folder.resolve("feeds.yaml").toString());
    shell.write(
        "feeds.yaml",
        """
        feeds:
          - {name: harbour, source: a.xml, table: news.harbour}
          - {name: stock, source: stock.csv, table: vendors.stock, decimal_mark: ","}
        """);
    shell.write(
        "a.xml",
        Rss.feed(
            item(
                "a",
                "One",
                1,
                "<description><![CDATA[<span class='ebb'>Spring ti<b>des</b></span>]]></description>"),
            item("b", "Ebb", 2)));
    load("A;1.250;13/03/2026;Rope", "B;2,5;04/03/2026;Net");
  }

  private String load(String... rows) {
    shell.write("stock.csv", "id;price;due;name\n" + String.join("\n", rows) + "\n");
    return shell.ok("ingest --json").json().get("run_id").asText();
  }

  @Test
  void searchFindsAllItsWordsInTextAndNoneInMarkup() {
    assertThat(shell.ok("entries --feed harbour --json --search ebb").all("id"))
        .containsExactly("b");
    assertThat(shell.ok("entries --feed harbour --json --search TIDES\tone").all("id"))
        .containsExactly("a");
    assertThat(shell.ok("entries --feed harbour --json --search tides\tebb").all("id")).isEmpty();
    assertThat(shell.ok("entries --feed stock --json --search rope").all("id"))
        .containsExactly("A");
  }

  @Test
  void schemaFindsAFeedsTable() {
    assertThat(shell.ok("schema --feed stock").out()).contains("vendors.stock");
    assertThat(shell.ok("schema contract stock").out()).contains("price: {type: 'decimal");
    assertThat(shell.run("schema rename name label").err()).contains("choose one with --feed");
  }

  @Test
  void changesAndUndoFollowARetypeAndARename() {
    String bad = load("A;9;13/03/2026;Rope", "B;2,5;04/03/2026;Sail");
    shell.ok("schema retype price decimal(9,2) --feed stock");
    shell.ok("schema retype due date --feed stock");
    shell.ok("schema rename price cost --feed stock");

    assertThat(shell.ok("changes --feed stock --id B --run " + bad).out())
        .contains("name: ")
        .doesNotContain("price", "cost", "due");
    assertThat(shell.ok("changes --feed stock --id A --format jsonl").lines().get(0))
        .contains("\"cost\":1250.00");

    shell.ok("undo --yes " + bad);
    assertThat(shell.ok("entries --feed stock --format csv --columns id,cost,due,name").lines())
        .contains("A,1250.00,2026-03-13,Rope", "B,2.50,2026-03-04,Net");
  }

  @Test
  void valueFromBeforeARetypeThatDoesNotConvertIsShownButNotPutBack() {
    load("A;ask;13/03/2026;Rope");
    String mended = load("A;3;13/03/2026;Rope");
    shell.ok("schema retype price double --feed stock");

    assertThat(shell.ok("changes --feed stock --format jsonl --run " + mended).out())
        .contains("{\"price\":[\"ask\"]}");
    assertThat(shell.run("undo --yes " + mended).err())
        .contains("cannot put back the row A", "ask");
  }
}
