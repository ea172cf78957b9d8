package io.feedberg.cli;

import static io.feedberg.testing.Rss.item;
import static org.assertj.core.api.Assertions.assertThat;

import io.feedberg.cli.output.Terminal;
import io.feedberg.testing.Rss;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Commands that only read, on one table that three runs have filled. */
class ReadingCommandsTest {
  private static Shell shell;
  private static String firstRun;

  @BeforeAll
  static void fill(@TempDir Path folder) {
    shell = new Shell(folder);
    shell.write("a.xml", Rss.feed(item("a", "One", 1), item("c", "Three, \"quoted\"", 3)));
    firstRun = shell.ok("ingest --json --name harbour @/a.xml").all("run_id").get(0);
    shell.write(
        "a.xml",
        Rss.feed(item("a", "Edited", 1), item("b", "Long ".repeat(40), 2, "<tide>low</tide>")));
    shell.ok("ingest --name harbour @/a.xml");
    shell.write("stock.csv", "id,price\nrope,2.5\ntar,cheap\n");
    shell.write("terms.yaml", "version: 1\nbad_entries: reject\nfields: {price: {type: double}}");
    shell.write(
        "feeds.yaml",
        "feeds: [{name: stock, source: stock.csv, contract: terms.yaml}, {name: gone, source: gone.xml}]");
    shell.run("ingest -c @/feeds.yaml");
  }

  @Test
  void entriesComeNewestFirstAndUndatedLast() {
    assertThat(shell.ok("entries --json").all("id")).containsExactly("c", "b", "a", "rope");
    assertThat(shell.ok("entries --json --limit 2").all("id")).containsExactly("c", "b");
  }

  @Test
  void entriesAreChosenByFeedAndDate() {
    assertThat(
            shell
                .ok("entries --json --feed harbour --since 2026-03-02 --until 2026-03-03")
                .all("id"))
        .containsExactly("b");
    assertThat(shell.ok("entries --feed nobody").err()).contains("No entries match");
  }

  @Test
  void entriesAsOfARunHaveItsRowsAndColumns() {
    Shell.Result then = shell.ok("entries --json --as-of " + firstRun);

    assertThat(then.all("title")).containsExactly("Three, \"quoted\"", "One");
    assertThat(then.all("tide")).isEmpty();
    assertThat(shell.run("entries --as-of 1999").status()).isEqualTo(2);
  }

  @Test
  void entriesPrintAsCsvAndJsonLines() {
    assertThat(shell.ok("entries --limit 1 --columns id,title --format csv").lines())
        .containsExactly("id,title", "c,\"Three, \"\"quoted\"\"\"");
    assertThat(shell.ok("entries --feed stock --columns id,price,title --format jsonl").lines())
        .containsExactly("{\"id\":\"rope\",\"price\":2.5,\"title\":null}");
  }

  @Test
  void tablesFitANarrowTerminal() {
    shell.width = 80;
    for (String command :
        List.of("entries", "runs", "feeds", "schema", "schema history", "maintain --dry-run")) {
      assertThat(shell.ok(command).lines())
          .as(command)
          .allMatch(line -> line.replaceAll("\033\\[\\dm", "").length() <= 80);
    }
    shell.width = Terminal.UNLIMITED;
  }

  @Test
  void runsComeNewestFirstWithTheirSchemas() {
    Shell.Result runs = shell.ok("runs --json");

    assertThat(runs.all("schema_id_before")).containsExactly("1", "0", "0");
    assertThat(runs.all("schema_id_after")).containsExactly("2", "1", "0");
    assertThat(shell.ok("runs --limit 1").lines()).hasSize(2);
  }

  @Test
  void oneRunShowsItsFailuresAndRejects() {
    assertThat(shell.ok("runs last").out())
        .contains("partial", "no such file", "1 rejected", "cheap");
    assertThat(shell.ok("runs last --json").json().at("/rejects/0/raw").asText()).contains("tar");
    assertThat(shell.ok("runs " + firstRun.substring(0, 15)).out()).contains(firstRun);
    assertThat(shell.run("runs 2026").err()).contains("3 runs' IDs start with 2026");
  }

  @Test
  void schemaTellsWhichFeedBroughtEachColumn() {
    assertThat(shell.ok("schema --json").all("column")).endsWith("tide", "price");
    assertThat(shell.ok("schema history --json").all("change"))
        .containsExactly("created", "added as string", "added as double");
    assertThat(shell.ok("schema history --json --feed stock").all("column"))
        .containsExactly("price");
    assertThat(shell.ok("schema diff 0 2 --json").all("column")).containsExactly("tide", "price");
    assertThat(shell.run("schema diff 0 9").status()).isEqualTo(2);
  }

  @Test
  void feedsShowTheirHealth() {
    Shell.Result feeds = shell.ok("feeds --json");

    assertThat(feeds.all("feed")).containsExactly("gone", "harbour", "stock");
    assertThat(feeds.all("status")).containsExactly("failing", "ok", "ok");
    assertThat(feeds.all("entries")).containsExactly("0", "3", "1");
  }
}
