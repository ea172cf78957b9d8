package io.feedberg.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.feedberg.cli.report.ReportPage;
import io.feedberg.config.CatalogSettings;
import io.feedberg.config.Secrets;
import io.feedberg.table.IngestTables;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The report and the list of feeds, on two tables whose feeds are in every kind of trouble. */
class ReportCommandTest {
  private static final String MARKUP = "<img src=x onerror=alert(1)>";

  private static Shell shell;
  private static Document page;

  @BeforeAll
  static void fill(@TempDir Path folder) throws IOException {
    shell = new Shell(folder);
    shell.write("terms.yaml", "version: 1\nbad_entries: reject\nfields: {price: {type: double}}");
    shell.write(
        "feeds.yaml",
        """
        feeds:
          - {name: blog, source: blog.json}
          - {name: old, source: old.json}
          - {name: gone, source: gone.xml}
          - {name: prices, source: prices.csv, contract: terms.yaml}
          - {name: "<b>people</b>", source: people/, published: born, table: vendors.people}
        """);
    shell.write(
        "blog.json",
        posts(
            post("a", "Tides", "https://harbour.example/a", "2026-03-30"),
            post("b", MARKUP, "javascript:alert(1)", "2026-03-31")));
    shell.write(
        "old.json",
        posts(
            post("a", "First", "", "2019-01-01"),
            post("b", "Last", "", "2020-05-01"),
            post("c", "Mistyped", "", "2062-05-01")));
    shell.write("prices.csv", "id,price\nrope,2.5\ntar,cheap\noar," + MARKUP + "\n");
    shell.write(
        "people/2026-03-01.csv", "id,born,town,phone\n1,1970-02-03,Kiel,7\n2,1980-02-03,Hull,\n");
    shell.run("ingest -c @/feeds.yaml");
    shell.write("people/2026-03-02.csv", "id,born,town,phone,berth\n1,1970-02-03,Cork,7,4\n");
    shell.run("ingest -c @/feeds.yaml");
    shell.ok("report -c @/feeds.yaml --out @/report.html");
    page = Jsoup.parse(folder.resolve("report.html"));
  }

  private static String posts(String... items) {
    return "{\"version\": \"https://jsonfeed.org/version/1.1\", \"items\": ["
        + String.join(",", items)
        + "]}";
  }

  private static String post(String id, String title, String link, String day) {
    return "{\"id\": \"%s\", \"title\": \"%s\", \"url\": \"%s\", \"date_published\": \"%sT00:00:00Z\"}"
        .formatted(id, title, link, day);
  }

  @Test
  void feedsComeWithTroubleFirstAndTheReportAgrees() {
    Shell.Result feeds = shell.ok("feeds -c @/feeds.yaml --json");
    assertThat(feeds.all("feed")).containsExactly("gone", "prices", "old", "<b>people</b>", "blog");
    assertThat(feeds.all("status")).containsExactly("failing", "rejecting", "dormant", "ok", "ok");
    assertThat(page.select("#feeds td b").eachText()).isEqualTo(feeds.all("feed"));
    assertThat(page.select("#feeds td .tag").eachText()).isEqualTo(feeds.all("status"));
  }

  @Test
  void aPostInTheFutureIsNotTheNewest() {
    assertThat(shell.ok("feeds --json").json().at("/2/newest_post").asText())
        .startsWith("2020-05-01");
  }

  @Test
  void failingListsOnlyFaultsAndStillEndsWithAllTotals() {
    Shell.Result failing = shell.ok("feeds -c @/feeds.yaml --failing");
    assertThat(failing.out())
        .contains("gone", "2 of 3 entries were rejected")
        .doesNotContain("blog");
    assertThat(failing.lines())
        .endsWith("5 feeds, 1 failing, 1 rejecting, 1 dormant, 2 ok", "8 entries");
  }

  @Test
  void aFeedStopsRejectingWithItsNextGoodRead(@TempDir Path folder) {
    Shell own = new Shell(folder);
    own.write("terms.yaml", "version: 1\nbad_entries: reject\nfields: {price: {type: double}}");
    own.write("feeds.yaml", "feeds: [{name: prices, source: prices.csv, contract: terms.yaml}]");
    own.write("prices.csv", "id,price\nrope,2.5\ntar,cheap\noar,dear\n");
    own.ok("ingest -c @/feeds.yaml");
    own.write("prices.csv", "id,price\nrope,2.5\ntar,1\noar,dear\n");
    own.ok("ingest -c @/feeds.yaml");
    assertThat(own.ok("feeds --json").all("status")).containsExactly("ok");
  }

  @Test
  void thePageOpensWithWhatNeedsAttention() {
    assertThat(page.select("section").eachAttr("id")).startsWith("attention");
    assertThat(page.select("#attention b").eachText()).startsWith("gone", "prices").endsWith("old");
    assertThat(page.select("#attention .drift").text())
        .containsPattern("berth appeared .* in 2026-03-02.csv");
  }

  @Test
  void chartsCountEachDaysEntriesAndEdits() {
    assertThat(page.select("#days rect").eachText()).containsExactly("1 Apr: 8", "1 Apr: 1");
  }

  @Test
  void aNewColumnHasItsFeedAndFile() {
    assertThat(page.select(".cause").eachText().get(0))
        .contains("<b>people</b>", "2026-03-02.csv", "berth added as string")
        .doesNotContain("2026-03-01.csv");
  }

  @Test
  void fieldsShowTheirPopulatedShares() {
    assertThat(page.select(".shares li").eachText().stream().map(text -> text.replace(" ", "")))
        .contains("town100%", "phone50%");
  }

  @Test
  void anEditShowsBothValuesAndARejectItsReason() {
    assertThat(page.select("#changes del").eachText()).containsExactly("Kiel");
    assertThat(page.select("#changes ins").eachText()).containsExactly("Cork", "4");
    assertThat(page.select("#rejects").text()).contains("2 not loaded since", "cheap");
  }

  @Test
  void publishersTextStaysTextAndOnlyWebAddressesAreLinks() {
    assertThat(page.select("#rejects").text()).contains(MARKUP);
    assertThat(page.select("img, script, [onerror], [src]")).isEmpty();
    assertThat(page.select("#changes a").eachAttr("href"))
        .containsExactly("https://harbour.example/a");
  }

  @Test
  void manyFeedsAreFoldedByStatusAndNoneIsLeftOut(@TempDir Path folder) throws IOException {
    Shell own = new Shell(folder);
    own.write(
        "feeds.yaml",
        IntStream.range(0, 30)
            .mapToObj(n -> "{name: f" + n + ", source: " + n + ".csv}")
            .toList()
            .toString()
            .replace("[", "feeds: ["));
    own.write("0.csv", "id\n1\n");
    own.run("ingest -c @/feeds.yaml");
    own.ok("report --out @/report.html");
    Document many = Jsoup.parse(folder.resolve("report.html"));
    assertThat(many.select("#attention a").text()).isEqualTo("and 26 more");
    assertThat(many.select("#feeds summary").eachText())
        .containsExactly("17 more failing", "1 more ok");
    assertThat(many.select("#feeds td b")).hasSize(30);
  }

  @Test
  void aScheduleThatHasStoppedNeedsAttention() {
    try (IngestTables tables =
        IngestTables.look(CatalogSettings.embedded(shell.variables.get("FEEDBERG_WAREHOUSE")))) {
      assertThat(
              ReportPage.render(
                  List.of(tables), Instant.parse("2026-05-01T00:00:00Z"), Secrets.NONE))
          .contains("No run in the last 7 days", "last run on 2026-04-01");
    }
  }

  @Test
  void aSecretThatARowQuotesIsMaskedAndNotLinked(@TempDir Path folder) {
    Shell own = new Shell(folder);
    own.write(
        "a.json",
        posts(
            post(
                "a",
                "See https://a.example/?token=hunter2222",
                "https://a.example/?token=hunter2222",
                "2026-03-30")));
    own.ok("ingest --name a @/a.json");
    own.ok("report --out @/report.html");
    assertThat(folder.resolve("report.html"))
        .content(StandardCharsets.UTF_8)
        .contains("See https")
        .doesNotContain("hunter2222");
  }

  @Test
  void aTableThatIsNotThereYetRendersAnEmptyPage() {
    try (IngestTables none = IngestTables.inMemory(CatalogSettings.embedded("warehouse"))) {
      assertThat(ReportPage.render(List.of(none), Instant.EPOCH, Secrets.NONE))
          .contains("No feed has been read yet");
    }
  }

  @Test
  void aFolderThatIsMissingIsRefused() {
    Shell.Result result = shell.run("report --out @/nowhere/report.html");
    assertThat(result.status()).isEqualTo(2);
    assertThat(result.err()).contains("a folder that exists");
  }
}
