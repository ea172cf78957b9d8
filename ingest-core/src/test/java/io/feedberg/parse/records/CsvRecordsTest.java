package io.feedberg.parse.records;

import static io.feedberg.parse.records.Samples.entries;
import static io.feedberg.parse.records.Samples.feed;
import static io.feedberg.parse.records.Samples.parse;
import static io.feedberg.parse.records.Samples.shown;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.feedberg.config.FileLayout;
import io.feedberg.config.Limits;
import io.feedberg.parse.Document;
import io.feedberg.parse.Entry;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CsvRecordsTest {
  private static final List<String> WHOLE_RECORD = List.of("*");

  private static List<String> rows(String text) {
    return shown(parse("a.csv", text, feed()));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "id,unit_price,note\n007,\"1,5\",a\n8,2,\n",
        "\uFEFFID;Unit Price;Note\r\n007;1,5;a\r\n8;2;",
        "id\tunit price\tnote\r007\t1,5\ta\r8\t2\t\r",
        "id|unit price|note\r\r\n007|1,5|a\r\r\n8|2|\r\r\n",
        "sep=:\nid:unit price:note\n007:1,5:a\n8:2:\n",
        "Stock, by item\nMarch, 2026\n\nid;unit price;note\n007;1,5;a\n8;2;\n",
        "Stock;;;;\nAs of:;2026-03-01;;;\n;;;;\nid;unit price;note;;\n007;1,5;a;;\n;;;;\n8;2;;;\n",
        ";id;unit price;note\n;007;1,5;a\n;8;2;\n",
        "id,unit price,note\n007,\"1,5\",a,\n8,2,,\n",
        " id , \"unit price\" , note\n007\u00A0, \"1,5\" ,a \n8, 2, \n\032",
        "id;unit price;note\n007;1,5;a\n\uFEFF\"id\";Unit Price;NOTE\n8;2;\n"
      })
  void fileAsPeopleSaveItGivesTheCleanRows(String text) {
    String[] clean = {
      "{id=[007], unit_price=[1,5], note=[a]}", "{id=[8], unit_price=[2], note=[]}"
    };
    assertThat(rows(text)).containsExactly(clean);
    assertThat(shown(parse("a.csv", text, feed().key(WHOLE_RECORD)))).containsExactly(clean);
  }

  @Test
  void titleThatNamesTheKeyIsNotTheHeader() {
    assertThat(rows("ID,R-17\nid,a,b\n1,2,3\n")).containsExactly("{id=[1], a=[2], b=[3]}");
  }

  @Test
  void repeatedAndBlankHeadersAreMadeDistinct() {
    Document.Records file =
        (Document.Records) parse("a.csv", "id,Note,note,note 2,\n1,a,b,c,d", feed());
    assertThat(file.header()).containsExactly("id", "note", "note_3", "note_2", "column_5");
  }

  @Test
  void headerAloneIsAFileWithNoRows() {
    assertThat(rows("id,unit price\n")).isEmpty();
  }

  @Test
  void fileOfOneColumnIsNotSplit() {
    assertThat(rows("id\na|b\nc|d")).containsExactly("{id=[a|b]}", "{id=[c|d]}");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "1,rope\n2,tar",
        "rope,12\ntar,1.50",
        "rope,2026-03-02\ntar,2026-03-04",
        "A-1,rope\nA-20,tar",
        "rope,2025\ntar,2026",
        "quay,desk@harbour.example\npier,office@pier.example"
      })
  void fileWithoutAHeaderIsRefused(String text) {
    assertThatThrownBy(() -> parse("a.csv", text, feed().key(WHOLE_RECORD)))
        .hasMessageContaining("no header");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "port,2025,2026\nquay,12,14\npier,3,4",
        "port,2026-01-01,2026-02-01\nquay,12,14\npier,3,4",
        "port,1,2,3\nquay,12,14,9\npier,3,4,1",
        ",0,1\nquay,12,14\npier,3,4",
        "port,36,total\nquay,12,14\npier,3,4",
        "port,open\nquay,open\npier,",
        "port,q1,q2\nquay,12,14\nport,q1,q2\nport,q1,q2\npier,3,4"
      })
  void namesThatResembleValuesAreAHeader(String text) {
    assertThat(shown(parse("a.csv", text, feed().key(WHOLE_RECORD)))).hasSize(2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"TRAILER,1", "TRL,0003", "Record count:,1"})
  void trailerIsNoRecord(String trailer) {
    assertThat(rows("id,a\nb,2\n" + trailer))
        .containsExactly(
            "{id=[b], a=[2]}",
            "row 3: it is a line of totals below the table, not a record; `skip_footer` leaves it out");
  }

  @Test
  void recordThatIsNamedLikeATrailerLoads() {
    assertThat(rows("id,a\ntruck,4\ntrailer,12")).endsWith("{id=[trailer], a=[12]}");
  }

  @Test
  void rowOfUnitsIsNoRecord() {
    assertThat(rows("id,a,b\n-,kg,\n1,2,x\n2,3.5,y"))
        .hasSize(3)
        .startsWith("row 2: it is a row of units below the header, not a record");
    assertThat(rows("id,a,b\n-,n/a,w\n1,2,x\n2,3.5,y")).startsWith("{id=[-], a=[n/a], b=[w]}");
  }

  @Test
  void ambiguousDelimiterIsSettledByTheSetting() {
    String text = "a,b;c\n1,2;3\n";
    assertThatThrownBy(() -> rows(text)).hasMessageContaining("`delimiter`");
    assertThat(shown(parse("a.csv", text, feed().layout(l -> l.delimiter(';')))))
        .containsExactly("{a_b=[1,2], c=[3]}");
  }

  @Test
  void encodingComesFromAByteOrderMarkOrTheSetting() {
    String text = "id,a\n1,é";
    assertThat(shown(parse("a", ("\uFEFF" + text).getBytes(UTF_16LE), feed())))
        .containsExactly("{id=[1], a=[é]}");
    assertThat(
            shown(
                parse(
                    "a",
                    text.getBytes(ISO_8859_1),
                    feed().layout(l -> l.encoding("windows-1252")))))
        .containsExactly("{id=[1], a=[é]}");
    for (byte[] undeclared : List.of(text.getBytes(ISO_8859_1), text.getBytes(UTF_16LE))) {
      assertThatThrownBy(() -> shown(parse("a", undeclared, feed())))
          .hasMessageContaining("`encoding`");
    }
  }

  @Test
  void lineBreakInACellIsTheSameOnEverySystem() {
    assertThat(rows("id,a\r\n1,\"x\r\n\"\"y\"\"\"")).containsExactly("{id=[1], a=[x\n\"y\"]}");
  }

  @Test
  void rowOfTheWrongWidthIsFaultyAndKeepsItsCells() {
    List<Entry> entries =
        entries(parse("a.csv", "id,a,b\n1,x,y\n2,x,y,z\n3,x,y,\n\n4,x,y\n5,x,y\n6,x", feed()));
    assertThat(entries)
        .filteredOn(entry -> entry.fault() != null)
        .extracting(Entry::position)
        .containsExactly("row 3", "row 4", "row 8");
    assertThat(entries.get(1).fields()).containsEntry("_cells", List.of("z"));
  }

  @Test
  void totalsAreFaultyOnlyBelowTheTable() {
    assertThat(rows("id,a\nTotal,1\nb,2\nTotal,3\n"))
        .containsExactly(
            "{id=[Total], a=[1]}",
            "{id=[b], a=[2]}",
            "row 4: it is a line of totals below the table, not a record; `skip_footer` leaves it out");
  }

  @ParameterizedTest
  @ValueSource(strings = {"2,\"cut", "2,\"", "2,\"cut\n3,x\n", "2,\"a\"\"", "2,\"cut\n3,\"x\"\n"})
  void unclosedQuoteFailsTheDocument(String end) {
    assertThatThrownBy(() -> rows("id,a\n1,x\n" + end)).hasMessageContainingAll("row 3", "quote");
  }

  @Test
  void scanStopsWhenAskedAndCanBeRepeated() {
    Document.Records file = (Document.Records) parse("a.csv", "id\n1\n2", feed());
    List<Entry> seen = new ArrayList<>();
    file.scan(entry -> !seen.add(entry));
    assertThat(seen).hasSize(1);
    assertThat(entries(file)).hasSize(2);
  }

  @Test
  void latin1MeansWindows1252AsInFeeds() {
    byte[] euro = "id,a\n1,\u0080".getBytes(ISO_8859_1);
    assertThat(shown(parse("a", euro, feed().layout(l -> l.encoding("latin1")))))
        .containsExactly("{id=[1], a=[€]}");
  }

  @Test
  void keyColumnIsTheOneThatIsSpelledAsItsSetting() {
    String ckan = "_id,ID\n1,A7\n";
    assertThat(rows(ckan)).containsExactly("{id_2=[1], id=[A7]}");
    assertThat(shown(parse("a.csv", ckan, feed().key(List.of("_id")))))
        .containsExactly("{id=[1], id_2=[A7]}");
  }

  @Test
  void joinedFilesWithOtherColumnsAreRefused() {
    assertThatThrownBy(() -> rows("id,a,b\n1,x,y\nid,b,a\n2,y,x\n"))
        .hasMessageContaining("row 3 is a second header");
  }

  @Test
  void dashesUnderTheHeaderAreNoRecord() {
    assertThat(rows("id,a\n--,-\n1,x\n")).containsExactly("{id=[1], a=[x]}");
    assertThat(rows("id | a\n---+--\n 1 | x\n 2 | y")).hasSize(2);
  }

  @Test
  void notesBelowTheTotalsDoNotMakeThemARecord() {
    assertThat(rows("id;a\nb;2\nSumme;2\n;\nPrinted on Monday;\n"))
        .containsExactly(
            "{id=[b], a=[2]}",
            "row 3: it is a line of totals below the table, not a record; `skip_footer` leaves it out",
            "row 5: it is a note below the table, not a record; `skip_footer` leaves it out");
  }

  @Test
  void quotesArePlainTextWhereTheSettingSaysSo() {
    String text = "id\ta\n1\t\"Tern\" at sea\n";
    assertThatThrownBy(() -> rows(text)).hasMessageContaining("`quote: none`");
    assertThat(shown(parse("a.tsv", text, feed().layout(l -> l.quote(FileLayout.NO_QUOTE)))))
        .containsExactly("{id=[1], a=[\"Tern\" at sea]}");
  }

  @Test
  void shortRowsArePaddedWhereTheSettingSaysSo() {
    String text = "id,a,b\n1,x\n2\n3,x,y\n";
    assertThat(rows(text).get(0)).contains("`short_rows: pad`");
    assertThat(
            shown(parse("a.csv", text, feed().layout(l -> l.shortRows(FileLayout.ShortRows.PAD)))))
        .containsExactly("{id=[1], a=[x], b=[]}", "{id=[2], a=[], b=[]}", "{id=[3], a=[x], b=[y]}");
  }

  @Test
  void inputPastALimitIsRefused() {
    String half = "x".repeat(Limits.ENTRY_CHARS / 2 + 1);
    assertThat(rows("id,a,b\n1," + half + "," + half + "\n2,a,b"))
        .containsExactly("row 2: " + EntrySize.TOO_LARGE, "{id=[2], a=[a], b=[b]}");
    assertThatThrownBy(() -> rows("id,a\n1," + half + half)).hasMessageContaining("more than");
    assertThatThrownBy(() -> rows("id" + ",a".repeat(10_000))).hasMessageContaining("5000");
  }
}
