package io.feedberg.parse.records;

import static io.feedberg.parse.records.Samples.entries;
import static io.feedberg.parse.records.Samples.feed;
import static io.feedberg.parse.records.Samples.parse;
import static io.feedberg.parse.records.Samples.shown;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.feedberg.config.Limits;
import io.feedberg.parse.Document;
import io.feedberg.parse.Entry;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JsonRecordsTest {
  private static final String PAGE =
      json(
          "{'r': {'rows': [{'id': 1}], 'none': null}, '@odata.next': '/2', 'links': ['/1', '/2']}");

  private static String json(String text) {
    return text.replace('\'', '"');
  }

  private static List<String> rows(String text) {
    return shown(parse("a", json(text), feed()));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'id': 1}\n{'id': 2}\n",
        "\uFEFF{'id': 1},\r\n\r\n\uFEFF{'id': 2}",
        "{'id': 1}{'id': 2}",
        "{\n'id': 1\n}\n{\n'id': 2\n}",
        "// export\n[{'id': 1}, {'id': 2},]",
        "[{'id': 1}]\n[{'id': 2}]"
      })
  void everyLayoutGivesTheSameRecords(String text) {
    assertThat(rows(text)).containsExactly("{id=[1]}", "{id=[2]}");
  }

  @Test
  void nestingIsFlattenedAndNumbersKeepTheirText() {
    assertThat(
            rows(
                "[{'id': 9007199254740993, 'a': {'b': 1.50}, 'a.b': 1E+2, 'n': null, 'e': '',"
                    + " 'l': [[1, 2], [], null, 3], 'o': [{'x': true}, {'x': false}]}]"))
        .containsExactly(
            "{id=[9007199254740993], a.b=[1.50], a\\.b=[1E+2], n=[], e=[], l=[1, 2, 3],"
                + " o.x=[true, false]}");
  }

  @Test
  void badLineSpoilsNoOtherAndKeepsItsText() {
    List<Entry> entries = entries(parse("a", json("{'id': \n{'id': 2}\n7\n{'id': 4}"), feed()));
    assertThat(entries)
        .extracting(entry -> entry.first("id"))
        .containsExactly(null, "2", null, "4");
    assertThat(entries.get(0).fault()).isNotNull();
    assertThat(entries.get(0).first("_text")).isEqualTo("{\"id\":");
    assertThat(entries.get(2).position()).isEqualTo("line 3");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"[{'id': 1}", "[{'id': 1},", "{'id': 1}\n{'id': tr", "{'id': 1}\n{'a': {}", "{'a"})
  void cutOffJsonFailsTheDocument(String text) {
    assertThatThrownBy(() -> rows(text)).hasMessageContaining("cut off");
  }

  @ParameterizedTest
  @CsvSource({"r.rows, @odata.next", "/r/rows, /links/1", "$.r.rows[*], links[1]"})
  void pageGivesItsItemsAndTheNextAddress(String items, String next) {
    Document.Records page = (Document.Records) parse("a", PAGE, feed().items(items).next(next));
    assertThat(shown(page)).containsExactly("{id=[1]}");
    assertThat(page.envelope().next()).isEqualTo("/2");
  }

  @Test
  void nullMeansNoItemsAndNoNextPage() {
    Document.Records page =
        (Document.Records) parse("a", PAGE, feed().items("r.none").next("r.none"));
    assertThat(shown(page)).isEmpty();
    assertThat(page.envelope().next()).isNull();
  }

  @ParameterizedTest
  @CsvSource({",", "rows,", "r,"})
  void missingOrWrongItemsSettingGetsASuggestion(String items, String next) {
    assertThatThrownBy(() -> shown(parse("a", PAGE, feed().items(items).next(next))))
        .hasMessageContaining("try `items: r.rows`");
  }

  @Test
  void loneObjectIsARecordOnlyIfThatIsPlain() {
    assertThat(rows("{\n'id': 1, 'tags': ['a']}")).containsExactly("{id=[1], tags=[a]}");
    assertThatThrownBy(() -> rows("{'error': 'slow down'}")).hasMessageContaining("`items`");
    String order = json("{'id': 1, 'lines': [{'n': 2}]}");
    assertThatThrownBy(() -> rows(order)).hasMessageContaining("`items`");
    assertThat(shown(parse("a", order, feed().items("."))))
        .isEqualTo(shown(parse("a.jsonl", order, feed())))
        .containsExactly("{id=[1], lines.n=[2]}");
  }

  @Test
  void entryPastALimitIsFaultyAndTheOthersLoad() {
    String deep = "{'a':" + "[".repeat(5000) + "]".repeat(5000) + "}\n";
    String large = "{'a':'" + "x".repeat(Limits.ENTRY_CHARS) + "'}\n";
    String many = "{'a':[" + "1,".repeat(600_000) + "1]}\n";
    assertThat(entries(parse("a", json("{'id':1}\n" + deep + large + many + "{'id':2}"), feed())))
        .extracting(entry -> entry.fault() == null)
        .containsExactly(true, false, false, false, true);
  }

  @Test
  void tooManyDistinctFieldsFailTheDocument() {
    String lines =
        IntStream.range(0, 10_000).mapToObj(i -> "{'f" + i + "':1}\n").collect(joining());
    assertThatThrownBy(() -> rows(lines)).hasMessageContaining("more than 5000 fields");
  }
}
