package io.feedberg.config;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FeedsFileTest {
  @TempDir Path folder;

  private FeedsFile read(String yaml) throws IOException {
    return FeedsFile.read(Files.writeString(folder.resolve("feeds.yaml"), yaml));
  }

  @Test
  void everySettingIsReadOnTopOfTheDefaults() throws IOException {
    Path contract = Files.writeString(folder.resolve("claims.yaml"), "version: 2");
    FeedsFile file =
        read(
            """
            defaults:
              timezone: europe/berlin
              headers: {Accept: text/xml, X-Team: data}
            feeds:
              - name: 007
                source: drops/../claims/
                key: claim_id
                published: opened_at
                updated: changed_at
                ignore_changes: [views, likes]
                date_format: dd/MM/yyyy
                encoding: cp1252
                delimiter: tab
                quote: none
                short_rows: pad
                format: csv
                escape: backslash
                header: none
                columns: [sku, name]
                skip_footer: 2
                null_values: [NULL, n/a]
                sheet: 2026
                member: "*.csv"
                folder_fields: no
                items: data
                next: links.next
                headers: {accept: text/csv}
                auth: {username: ann, password: "${PW}"}
                expect_every: 1d
                required: yes
                contract: claims.yaml
            """);
    assertThat(file.feeds())
        .containsExactly(
            Feed.from(folder.resolve("claims").toString())
                .name("007")
                .key(List.of("claim_id"))
                .published("opened_at")
                .updated("changed_at")
                .ignoreChanges(List.of("views", "likes"))
                .timezone(ZoneId.of("Europe/Berlin"))
                .dateFormat("dd/MM/yyyy")
                .layout(
                    layout ->
                        layout
                            .encoding("windows-1252")
                            .delimiter('\t')
                            .quote(FileLayout.NO_QUOTE)
                            .shortRows(FileLayout.ShortRows.PAD)
                            .format(FileLayout.Format.CSV)
                            .escape(FileLayout.Escape.BACKSLASH)
                            .header(FileLayout.NO_HEADER)
                            .columns(List.of("sku", "name"))
                            .skipFooter(2)
                            .nullValues(List.of("NULL", "n/a"))
                            .sheet("2026")
                            .member("*.csv")
                            .folderFields(false))
                .items("data")
                .next("links.next")
                .headers(Map.of("accept", "text/csv", "X-Team", "data"))
                .username("ann")
                .password("${PW}")
                .expectEvery(Duration.ofDays(1))
                .required(true)
                .contract(ContractFile.read(contract))
                .build());
  }

  @Test
  void bareStringsAreSourcesAndOnlyPathsAreResolved() throws IOException {
    assertThat(read("feeds: [a.xml, 'HTTP://a.example/F', '-', '${URL}', 'file:///a%20b']").feeds())
        .extracting(Feed::source)
        .containsExactly(
            folder.resolve("a.xml").toString(), "http://a.example/F", "-", "${URL}", "/a b");
  }

  @Test
  void commandLineSourceGetsTheDefaultsAndTheCurrentFolder() throws IOException {
    assertThat(read("defaults: {key: sku}").feedFor("a.csv"))
        .isEqualTo(
            Feed.from(Path.of("a.csv").toAbsolutePath().toString()).key(List.of("sku")).build());
  }

  @Test
  void warehouseIsAFolderOnlyForTheEmbeddedCatalog() throws IOException {
    assertThat(read("catalog: {warehouse: lake}").warehouse())
        .isEqualTo(folder.resolve("lake").toString());
    FeedsFile rest = read("catalog: {uri: 'https://c', warehouse: lake, properties: {t: '${T}'}}");
    assertThat(rest.warehouse()).isEqualTo("lake");
    assertThat(rest.properties()).isEqualTo(Map.of("t", "${T}"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "# nothing yet\n", "---\n", "feeds:\n"})
  void emptyFileIsLikeNone(String yaml) throws IOException {
    assertThat(read(yaml)).isEqualTo(FeedsFile.NONE);
  }

  @Test
  void jsonIsReadAlsoWithTabsAndInUtf16() throws IOException {
    String json = "{\n\t\"feeds\": [\n\t\t{\"source\":\"https:\\/\\/a.example\\/é\"}\n\t]\n}";
    Path file = Files.writeString(folder.resolve("feeds.json"), json, UTF_16);
    assertThat(FeedsFile.read(file).feeds())
        .extracting(Feed::source)
        .containsExactly("https://a.example/é");
  }

  @Test
  void thousandsOfFeedsCanShareSettingsThroughAnAnchor() throws IOException {
    StringBuilder yaml = new StringBuilder("feeds:\n- &first {source: a, key: [sku]}\n");
    for (int i = 1; i < 10_000; i++) {
      yaml.append("- {<<: *first, source: 'https://a.example/").append(i).append("'}\n");
    }
    assertThat(FeedNames.resolve(read(yaml.toString()).feeds()))
        .hasSize(10_000)
        .allMatch(feed -> feed.key().equals(List.of("sku")));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          time_zone: UTC                          | unknown key 'time_zone'; did you mean 'timezone'?
          url: x                                  | the keys here are source, name
          password: hunter2                       | write `auth: {username: ..., password: ...}`
          source: b                               | duplicate key 'source', first on line 2
          timezone: Mars/Base                     | not a time zone
          encoding: klingon                       | not an encoding
          date_format: DD/mm/YYYY                 | not a pattern
          date_format: '%d/%m/%y'                 | not a pattern
          expect_every: daily                     | not a duration
          delimiter: ab                           | one character
          required: maybe                         | true or false
          key: {a: b}                             | must be a list
          key: ['*', a]                           | stands alone
          name: [a]                               | a single value
          contract: gone.yaml                     | gone.yaml: no such file
          headers: {X-Key: "hunter2\\r\\nHost: b"} | line break
          headers: {X-Key hunter2}                | no space in its name
          headers: {X-Key: '${A:-hunter2}'}       | a variable is written
          headers: {X-Key: ${A}}                  | needs quotes
          auth: {username: a, password: *hunter2} | needs quotes
          auth: {username: a, password: !hunter2 x} | needs quotes
          auth: {username: a, password: a,hunter2} | no other key
          auth: "hunter2" x                       | not valid YAML
          """)
  void mistakeIsNamedWithItsLineAndWithoutTheSecret(String setting, String message) {
    assertThatThrownBy(() -> read("feeds:\n  - source: a\n    " + setting + "\n"))
        .isInstanceOf(ConfigException.class)
        .hasMessageContainingAll("feeds.yaml, line 3: ", message)
        .hasMessageNotContainingAny("hunter2", "\n")
        .hasNoCause();
  }

  @Test
  void unsupportedSchemeIsRefusedWithoutItsPassword() {
    assertThatThrownBy(() -> FeedsFile.NONE.feedFor("ftp://ann:hunter2@a.example/f"))
        .hasMessageContaining("ftp:// is not supported")
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void layoutThatCannotWorkIsRefused() {
    assertThatThrownBy(() -> read("feeds: [{source: a.csv, columns: [a]}]"))
        .hasMessageContaining("`columns` needs `header`");
    assertThatThrownBy(() -> read("feeds: [{source: a.csv, header: 0}]"))
        .hasMessageContaining("from 1");
    assertThatThrownBy(() -> read("feeds: [{source: a.csv, header: {Accept: text/csv}}]"))
        .hasMessageContaining("`headers`");
  }
}
