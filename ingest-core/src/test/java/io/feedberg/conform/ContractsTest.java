package io.feedberg.conform;

import static io.feedberg.conform.Samples.conform;
import static io.feedberg.conform.Samples.csv;
import static io.feedberg.conform.Samples.feed;
import static io.feedberg.conform.Samples.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.feedberg.config.ContractFile;
import io.feedberg.config.Feed;
import io.feedberg.config.FeedsFile;
import io.feedberg.config.FieldType;
import io.feedberg.config.Window;
import io.feedberg.conform.Field.Placement;
import io.feedberg.conform.Samples.Result;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ContractsTest {
  @TempDir Path folder;

  private Feed.Builder under(String contract) {
    try {
      Path file = Files.writeString(folder.resolve("contract.yaml"), "{" + contract + "}");
      return feed().contract(ContractFile.read(file));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Feed.Builder typed(String type) {
    return under("fields: {v: \"" + type + "\"}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          decimal(12,2) | 7                      | 7.00
          decimal(12,2) | 10,5                   | 10.50
          decimal(12,2) | 1.234,50               | 1234.50
          decimal(12,2) | 1,234.50               | 1234.50
          decimal(12,2) | 1 234,50               | 1234.50
          decimal(12,2) | 12,34,567              | 1234567.00
          decimal(12,2) | (7.5)                  | -7.50
          decimal(12,2) | 7,5-                   | -7.50
          decimal(12,3) | 0,125                  | 0.125
          double        | +.5e1                  | 5.0
          double        | NaN                    | NaN
          int           | 007                    | 7
          long          | 12.0                   | 12
          boolean       | Yes                    | true
          date          | 2 March 2026           | 2026-03-02
          date          | 9999-12-31 00:00:00    | 9999-12-31
          time          | 2:05 PM                | 14:05
          timestamp     | 02.03.2026 09:00       | 2026-03-02T09:00
          timestamptz   | 2026-03-02 11:00 +0200 | 2026-03-02T09:00:00Z
          """)
  void valueAsPeopleWriteItBecomesCanonical(String type, String text, String canonical) {
    assertThat(conform(csv("id;v", "1;" + text), typed(type)).column("v"))
        .containsExactly(canonical);
    assertThat(Values.read(Types.fromPrimitiveString(type), canonical)).isNotNull();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          decimal(12,2) | pending
          decimal(12,2) | 0.125
          decimal(12,2) | 1e999999999
          decimal(12,2) | 1,23,4
          decimal(12,2) | -
          int           | 1.5
          int           | 3000000000
          boolean       | maybe
          date          | 2026
          date          | 2026-03-02 09:00
          time          | 25:00
          time          | 9
          timestamptz   | 2026-02-30
          """)
  void valueOfAnotherTypeBreaksTheContract(String type, String text) {
    assertThatThrownBy(() -> conform(csv("id;v", "1;" + text), typed(type)))
        .isInstanceOf(ContractException.class)
        .hasMessageStartingWith(
            "row 2: v is \"%s\", but the contract expects %s",
            text, Types.fromPrimitiveString(type));
  }

  @Test
  void decimalMarkComesFromTheColumnOrTheSettingAndIsNeverGuessed() {
    var feed = typed("decimal(12,3)");

    assertThat(conform(csv("id;v", "1;1,234", "2;2,5"), feed).column("v")).startsWith("1.234");
    assertThat(conform(csv("id;v", "1;1,234", "2;2.5"), feed).column("v")).startsWith("1234.000");
    assertThat(conform(json("id=1;v=1.234"), feed).column("v")).containsExactly("1.234");
    assertThatThrownBy(() -> conform(csv("id;v", "1;1.234"), feed))
        .hasMessageContainingAll("row 2", "1.234 or 1234", "decimal_mark");
    assertThat(conform(csv("id;v", "1;1.234"), feed.decimalMark(',')).column("v"))
        .containsExactly("1234.000");
  }

  @Test
  void feedsFileSetsTheDecimalMark() throws IOException {
    Path file = Files.writeString(folder.resolve("feeds.yaml"), "defaults: {decimal_mark: ','}");

    assertThat(FeedsFile.read(file).feedFor("-").decimalMark()).isEqualTo(',');
  }

  @Test
  void parquetNumberIsNeverAmbiguous() {
    var file = csv("id;v", "1;1.234");
    var parquet =
        new Samples.Records(file.header(), Map.of("v", Types.DoubleType.get()), file.entries());

    assertThat(conform(parquet, typed("decimal(9,3)")).column("v")).containsExactly("1.234");
  }

  @Test
  void aliasFillsTheContractsColumnAndServesAsKey() {
    var feed =
        under("fields: {Customer ID: {type: long, aliases: [cust_id], column: customer}}")
            .key(List.of("customer_id"));

    Result result = conform(csv("cust_id", "007"), feed);

    assertThat(result.ids()).containsExactly("7");
    assertThat(result.fields())
        .containsExactly(
            new Field(
                "customer",
                "customer",
                FieldType.of(Types.LongType.get()),
                Placement.CONTRACTED,
                true));
  }

  @Test
  void nameAndAliasTogetherLoseNothing() {
    Result result =
        conform(csv("id;old;new", "1;;b", "2;a;b"), under("fields: {old: {aliases: [new]}}"));

    assertThat(result.column("old")).containsExactly("b", "a");
    assertThat(result.column("new")).containsExactly("", "b");
    assertThat(result.field("new").placement()).isEqualTo(Placement.EXTRA);
  }

  @Test
  void renamedFieldSuggestsItsAlias() {
    var feed = under("fields: {customer_id: {populated: 0.99}}");

    for (var file : List.of(csv("id;cust_id;note", "1;u;x"), json("id=1;cust_id=u;note=x"))) {
      assertThatThrownBy(() -> conform(file, feed))
          .isInstanceOf(ContractException.class)
          .hasMessageContainingAll("customer_id", "99%", "aliases: [cust_id]");
    }
  }

  @Test
  void emptiedFieldShowsItsShare() {
    var feed = under("fields: {v: {populated: 0.99}}");

    assertThatThrownBy(() -> conform(csv("id;v", "1;a", "2;"), feed))
        .hasMessage(
            "v has a value in 1 of 2 entries (50%; first empty at row 3), but the contract expects"
                + " at least 99%");
  }

  @Test
  void headerAloneBreaksMinEntries() {
    assertThatThrownBy(() -> conform(csv("id"), under("min_entries: 1")))
        .isInstanceOf(ContractException.class)
        .hasMessageContaining("min_entries is 1");
  }

  @Test
  void rejectSetsBadEntriesAsideAndLoadsTheRest() {
    Result result =
        conform(
            csv("id;v", "1;5", "2;x", "3;"),
            under("bad_entries: reject, fields: {v: {type: int, required: true}}"));

    assertThat(result.ids()).containsExactly("1");
    assertThat(result.rejects())
        .extracting(Reject::reason)
        .containsExactly(
            "v is \"x\", but the contract expects int",
            "v has no value, but the contract requires one");
  }

  @Test
  void entryOutsideTheWindowIsCheckedToo() {
    Window recent = new Window(Instant.parse("2026-01-01T00:00:00Z"), null);

    assertThatThrownBy(() -> conform(csv("id;published;v", "1;2020-01-01;x"), typed("int"), recent))
        .isInstanceOf(ContractException.class);
  }

  @Test
  void newFieldGoesToExtraOrFailsAsTheContractSays() {
    var file = csv("sku;title;colour", "1;Rope;red");

    assertThat(conform(file, under("new_fields: extra").key(List.of("sku"))).fields())
        .extracting(Field::placement)
        .containsExactly(Placement.DISCOVERED, Placement.DISCOVERED, Placement.EXTRA);
    assertThatThrownBy(() -> conform(json("id=1", "id=2;colour=red"), under("new_fields: fail")))
        .isInstanceOf(ContractException.class)
        .hasMessageContainingAll("entry 2", "colour", "new_fields");
  }

  @Test
  void consumedFieldGetsACellOnlyUnderANameOfItsOwn() {
    Result result =
        conform(
            csv("id;opened;updated", "1;2 Mar 2026;2026-03-03"),
            under("fields: {id: string, opened: date, updated: timestamptz}").published("opened"));

    assertThat(result.published()).containsExactly("2026-03-02T00:00:00Z");
    assertThat(result.fields())
        .filteredOn(field -> field.placement() == Placement.CONTRACTED)
        .extracting(Field::name)
        .containsExactly("opened");
  }
}
