package io.feedberg.parse.records;

import static io.feedberg.parse.records.Samples.feed;
import static io.feedberg.parse.records.Samples.parse;
import static io.feedberg.parse.records.Samples.shown;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.feedberg.config.FileLayout;
import io.feedberg.parse.Document;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Where a table starts and ends, and the settings that say so. */
class CsvLayoutTest {
  private static List<String> rows(String text) {
    return shown(parse("a.csv", text, feed()));
  }

  private static List<String> wholeRows(String text, UnaryOperator<FileLayout.Builder> layout) {
    return shown(parse("a.csv", text, feed().key(List.of("*")).layout(layout)));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "code,name,ports\nAL,Alabama,4\nID,Idaho,1\nTX,Texas,9",
        "code,name\nID,Idaho\nTX,Texas",
        "code,name\nAL,Alabama\n\nID,Idaho\nTX,Texas",
        "code\nAL\nID\nTX",
        "code,ports\nAL,4\nID,few\nTX,9"
      })
  void recordThatHoldsTheKeysNameIsNotTheHeader(String text) {
    assertThatThrownBy(() -> rows(text))
        .hasMessageContainingAll("may be row 1", "`header: ", "`key`");
  }

  @Test
  void widerRowFurtherDownIsNotTheHeader() {
    String text = "item,colour\nrope,red\nflag,blue,small\nmast,grey,tall\nkeel,black,deep";
    assertThatThrownBy(() -> wholeRows(text, l -> l)).hasMessageContaining("may be row 1 or row 3");
    assertThat(wholeRows(text, l -> l.header(3))).hasSize(2);
  }

  @Test
  void titleWithMoreCommasThanTheTableIsSkippedOrNamesTheSetting() {
    String title = "Stock, by item, by port, in March\n";
    String table = "item,n\nrope,1";
    assertThat(wholeRows(title + "\n" + table, l -> l)).containsExactly("{item=[rope], n=[1]}");
    assertThatThrownBy(() -> wholeRows(title + table, l -> l)).hasMessageContaining("`header`");
    assertThat(wholeRows(title + table, l -> l.header(2))).containsExactly("{item=[rope], n=[1]}");
  }

  @Test
  void allRowsMayLeaveOffTheirLastCells() {
    String text = "item,n,note\nrope,1\ntar,2";
    assertThatThrownBy(() -> wholeRows(text, l -> l)).hasMessageContaining("`short_rows: pad`");
    assertThat(wholeRows(text, l -> l.shortRows(FileLayout.ShortRows.PAD)))
        .startsWith("{item=[rope], n=[1], note=[]}")
        .hasSize(2);
  }

  @Test
  void fileWithoutAHeaderLoadsByItsSettings() {
    String text = "1|rope\n2|tar";
    assertThatThrownBy(() -> wholeRows(text, l -> l)).hasMessageContaining("`header: none`");
    assertThat(wholeRows(text, l -> l.header(FileLayout.NO_HEADER)))
        .startsWith("{column_1=[1], column_2=[rope]}");
    assertThat(wholeRows(text, l -> l.header(FileLayout.NO_HEADER).columns(List.of("No", "Item"))))
        .containsExactly("{no=[1], item=[rope]}", "{no=[2], item=[tar]}");
    assertThatThrownBy(() -> wholeRows(text, l -> l.header(1).columns(List.of("a", "b", "c"))))
        .hasMessageContaining("`columns` has 3 names");
  }

  @Test
  void backslashEscapesWhereTheSettingSaysSo() {
    String text = "a,b\n\"6\\\" cleat\",x\\,y\n\"C:\\\\\",\\N\n";
    assertThatThrownBy(() -> rows("id,a\n1,\"6\\\" cleat\""))
        .hasMessageContaining("`escape: backslash`");
    assertThat(
            wholeRows(text, l -> l.escape(FileLayout.Escape.BACKSLASH).nullValues(List.of("\\N"))))
        .containsExactly("{a=[6\" cleat], b=[x,y]}", "{a=[C:\\], b=[]}");
  }

  @Test
  void footerIsLeftOutByItsSettingAndZeroKeepsEveryRow() {
    String text = "item,n\nrope,1\nTotal,1\n\nEND\n";
    assertThat(wholeRows(text, l -> l.skipFooter(2))).containsExactly("{item=[rope], n=[1]}");
    assertThat(wholeRows("item,n\nTotal,1", l -> l.skipFooter(0)))
        .containsExactly("{item=[Total], n=[1]}");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Total,3\nGrand total,3",
        "Subtotal,3\nVAT,1\nTotal (EUR),4",
        "\nPrinted on Monday,"
      })
  void noRowOfAFooterIsARecord(String footer) {
    List<String> rows = rows("id,n\nrope,3\n" + footer);
    assertThat(rows.subList(1, rows.size()))
        .isNotEmpty()
        .allMatch(row -> row.contains("`skip_footer`"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "\nport,berths\nquay,4",
        "\nPorts,\nport,berths\nquay,4",
        "port,berths\nquay,4",
        "\nid,city\nquay,Oslo"
      })
  void secondTableFailsTheFile(String second) {
    assertThatThrownBy(() -> rows("id,n\n1,3\n2,4\n" + second))
        .hasMessageContaining("is a second header");
  }

  @Test
  void wordsOverFiguresAreASecondHeaderUnlessEveryRowIsARecord() {
    String text = "item,a,b\nrope,1,2\nport,berths,depth\nquay,4,5";
    assertThatThrownBy(() -> wholeRows(text, l -> l))
        .hasMessageContainingAll("row 3 is a second header", "`skip_footer: 0`");
    assertThat(wholeRows(text, l -> l.skipFooter(0))).hasSize(3);
    assertThat(rows("id,street\n3M,Quay 4\nAcme,Park Lane\nB2,Pier 1")).hasSize(3);
  }

  @Test
  void recordWithWordsForNoValueIsNoHeader() {
    assertThat(rows("id,n\nrope,3\n\ntar,n/a\nsail,4\nmast,few\nkeel,1")).hasSize(5);
  }

  @Test
  void headingsKeepTheSignsThatNamesDrop() {
    Document.Records file =
        (Document.Records)
            parse("a.csv", "id,Margin (%),Margin $,MARGIN,Post Code\n1,2,3,4,5", feed());
    assertThat(file.header()).containsExactly("id", "margin", "margin_2", "margin_3", "post_code");
    assertThat(file.headings())
        .isEqualTo(Map.of("margin", "margin %", "margin_2", "margin $", "margin_3", "margin"));
  }

  @Test
  void formatOverrulesTheContentButForASignInPage() {
    assertThat(wholeRows("{a},b\n{\"x},y", l -> l.format(FileLayout.Format.CSV))).hasSize(1);
    assertThatThrownBy(() -> wholeRows("<html>\n<p>Sign in", l -> l.format(FileLayout.Format.CSV)))
        .hasMessageContaining("HTML");
  }

  @Test
  void badByteNamesItsLineOrBecomesAReplacementCharacter() {
    byte[] bytes = "id,a\n1,é\n2,x?y".getBytes(UTF_8);
    bytes[bytes.length - 2] = (byte) 0x92;
    assertThatThrownBy(() -> shown(parse("a.csv", bytes, feed())))
        .hasMessageStartingWith("line 3: ")
        .hasMessageContaining("utf-8");
    assertThat(shown(parse("a.csv", bytes, feed().layout(l -> l.encoding("UTF-8")))))
        .containsExactly("{id=[1], a=[é]}", "{id=[2], a=[x\uFFFDy]}");
  }
}
