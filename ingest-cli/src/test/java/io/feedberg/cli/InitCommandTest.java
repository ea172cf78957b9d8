package io.feedberg.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.feedberg.config.Feed;
import io.feedberg.config.FeedsFile;
import io.feedberg.testing.Site;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class InitCommandTest {
  @TempDir Path folder;
  private Shell shell;

  @BeforeEach
  void open() {
    shell = new Shell(folder);
  }

  private Feed init(String source) {
    shell.ok("init " + source + " -c @/feeds.yaml");
    List<Feed> feeds = FeedsFile.read(folder.resolve("feeds.yaml")).feeds();
    return feeds.get(feeds.size() - 1);
  }

  private static List<String> types(Feed feed) {
    return feed.contract().fields().stream().map(term -> term.name() + " " + term.type()).toList();
  }

  @Test
  void proposesWhatThenLoadsWithNoEdit() {
    shell.write(
        "Claims_2026-03-01.csv",
        """
        Claim;Post code;Reserve;Opened;Paid;Country;Call duration;Due
        C-1;01110;1.250,00;13.03.2026;yes;NA;28:49;03/04/2026
        C-2;20095;n/a;04.03.2026;no;DE;01:54:09;04/05/2026
        """);
    Feed feed = init("@/Claims_2026-03-01.csv");

    assertThat(List.of(feed.name(), feed.key(), feed.published(), feed.layout().nullValues()))
        .containsExactly("claims", List.of("claim"), "opened", List.of("n/a"));
    assertThat(types(feed))
        .containsExactly(
            "claim string",
            "post_code string",
            "reserve decimal(18, 2)",
            "opened date",
            "paid boolean",
            "country string",
            "call_duration duration",
            "due string");
    assertThat(shell.ok("ingest -c @/feeds.yaml").out()).contains("2 inserted");
    assertThat(shell.run("init @/Claims_2026-03-01.csv -c @/feeds.yaml").err()).contains("--name");
  }

  @Test
  void keyIsAPairOrTheWholeRecordButNeverAnAmount() {
    shell.write("lines/1.csv", "order,line,amount\n1,1,2.50\n1,2,3.50\n2,1,4.50\n");
    shell.write("payments.csv", "payee,amount\nFerry,4.50\nFerry,5.50\n");

    assertThat(init("@/lines/").key()).containsExactly("order", "line");
    assertThat(init("@/payments.csv").key()).containsExactly("*");
  }

  @Test
  void proposesAnApisItemsPagingAndNestedTypes() {
    try (Site site = new Site()) {
      byte[] body =
          "{\"data\": [{\"id\": 1, \"lines\": [{\"sku\": 7, \"count\": 2}]}], \"next_cursor\": \"abc\"}"
              .getBytes(StandardCharsets.UTF_8);
      Feed feed =
          init(
              site.serve(
                  "/v1/orders",
                  new Site.Reply(
                      200,
                      Map.of("Content-Type", "application/json"),
                      body.length,
                      out -> out.write(body))));

      assertThat(List.of(feed.name(), feed.items(), feed.api().paginate().param()))
          .containsExactly("orders", "data", "cursor");
      assertThat(types(feed))
          .containsExactly("id string", "lines list<struct<sku:string,count:long>>");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "# Ours 🙂\nfeeds:\n- name: a # first\n  source: a.xml\n\n# The table\ntable: shop.all",
        "feeds:\r\n    - a.xml",
        "feeds: # none yet\ntable: shop.all\n",
        "# nothing yet",
        "{\"feeds\": [{\"name\": \"a\", \"source\": \"a.xml\"}]}",
        "{table: shop.all}",
        "feeds: []\n"
      })
  void keepsEveryCharacterOfAFeedsFile(String text) throws IOException {
    shell.write("feeds.yaml", text);
    shell.write("stock.csv", "id,price\n1,2\n");

    assertThat(init("@/stock.csv").name()).isEqualTo("stock");
    assertThat(Files.readString(folder.resolve("feeds.yaml")).chars().boxed().toList())
        .containsSubsequence(text.chars().boxed().toList());
  }

  @Test
  void findsTheRecordsOfXmlAndTypesFilesThatWriteNumbersDifferently() {
    shell.write(
        "parts.xml",
        "<data><part sku='A'><tag>x</tag><tag>y</tag></part><part sku='B'><tag>z</tag></part></data>");
    shell.write("prices/1.csv", "id;price\n1;1.250,50\n");
    shell.write("prices/2.csv", "id,price\n1,3.125\n2,0.5\n");
    Feed parts = init("@/parts.xml");

    assertThat(parts.items()).isEqualTo("/data/part");
    assertThat(types(parts)).containsExactly("sku string", "tag list<string>");
    assertThat(types(init("@/prices/"))).contains("price decimal(18, 3)");
    assertThat(shell.ok("ingest -c @/feeds.yaml").out()).contains("4 inserted");
  }
}
