package io.feedberg.parse.records;

import static io.feedberg.parse.records.Samples.feed;
import static io.feedberg.parse.records.Samples.parse;
import static io.feedberg.parse.records.Samples.shown;
import static io.feedberg.testing.Zips.row;
import static io.feedberg.testing.Zips.workbook;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.feedberg.config.Limits;
import io.feedberg.parse.Document;
import io.feedberg.testing.Zips;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WorkbooksTest {
  private static final String HEADER = row(1, "id", "v");

  private static List<String> rows(byte[] workbook) {
    return shown(parse("a.xlsx", workbook, feed()));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      <c><v>0.30000000000000004</v></c>          | 0.3
      <c><v>1200</v></c>                         | 1200
      <c><v>4.006381333931E+12</v></c>           | 4006381333931
      <c s='1'><v>46083</v></c>                  | 2026-03-02
      <c s='8'><v>46083</v></c>                  | 2026-03-02
      <c s='1'><v>1</v></c>                      | 1900-01-01
      <c s='1'><v>46083.5</v></c>                | 2026-03-02T12:00:00
      <c s='2'><v>46083.374999999993</v></c>     | 2026-03-02T09:00:00
      <c s='3'><v>0.75</v></c>                   | 18:00:00
      <c s='7'><v>1.5</v></c>                    | 36:00:00
      <c s='4'><v>501</v></c>                    | 00501
      <c s='5'><v>-1019.9</v></c>                | -1019.90
      <c s='5'><v>0.125</v></c>                  | 0.125
      <c s='6'><v>0.07</v></c>                   | 0.07
      <c t='b'><v>1</v></c>                      | TRUE
      <c t='s'><v>0</v></c>                      | Rope
      <c t='e'><v>#N/A</v></c>                   | #N/A
      <c s='1'><f>B1+1</f><v>46083</v></c>       | 2026-03-02
      <c t='str'><f>T(B1)</f><v>a_x0026_b</v></c> | a&b
      <c t='str'><f>T(B1)</f><v></v></c>         | ""
      """)
  void cellReadsAsItsValue(String cell, String text) {
    assertThat(rows(workbook(HEADER + row(2, "A", cell))))
        .containsExactly("{id=[A], v=[" + text + "]}");
  }

  @Test
  void daysMayCountFrom1904() {
    Object[] parts = Zips.workbookParts(HEADER + row(2, "A", "<c s='1'><v>44621</v></c>"));
    Arrays.setAll(
        parts, i -> ((String) parts[i]).replace("<workbookPr/>", "<workbookPr date1904='1'/>"));
    assertThat(rows(Zips.zip(parts))).containsExactly("{id=[A], v=[2026-03-02]}");
  }

  @Test
  void onlyANumberTypedAsTextMayBeThousands() {
    assertThat(
            ((Document.Records) parse("a", workbook(HEADER + row(2, "A", "1.234")), feed()))
                .hasLocalNumbers())
        .isTrue();
    byte[] book = workbook(HEADER + row(2, "A", "<c><v>1.234</v></c>"));
    assertThat(((Document.Records) parse("a", book, feed())).hasLocalNumbers()).isFalse();
    assertThat(shown(parse("a", book, feed().decimalMark(','))))
        .containsExactly("{id=[A], v=[1,234]}");
  }

  @Test
  void titleIsSkippedAndNoRowIsShort() {
    assertThat(
            rows(
                workbook(row(1, "Stock") + row(3, "id", "v") + row(4, "A") + row(5, "B", "x"), "")))
        .containsExactly("{id=[A], v=[]}", "{id=[B], v=[x]}");
  }

  @Test
  void formulaWithoutAStoredValueIsFaulty() {
    assertThat(rows(workbook(HEADER + row(2, "A", "<c><f>1+1</f><v/></c>"))).get(0))
        .contains("B2 has no stored value");
  }

  @Test
  void severalSheetsWithDataNeedTheSetting() {
    byte[] book = workbook(HEADER + row(2, "A", "x"), HEADER + row(2, "B", "y"));
    assertThatThrownBy(() -> rows(book)).hasMessageContaining("set `sheet` to one of S1, S2");
    assertThat(shown(parse("a", book, feed().layout(l -> l.sheet("s2")))))
        .containsExactly("{id=[B], v=[y]}");
    assertThatThrownBy(() -> parse("a", book, feed().layout(l -> l.sheet("S3"))))
        .hasMessageContaining("the sheets are S1, S2");
  }

  @Test
  void workbookPastALimitIsRefused() {
    assertThatThrownBy(() -> rows(workbook(" ".repeat(40 << 20))))
        .hasMessageContaining("250 times");
    assertThatThrownBy(() -> rows(workbook("<a>".repeat(300))))
        .hasMessageContaining("nested deeper");
    assertThatThrownBy(() -> rows(workbook(row(1, "x".repeat(Limits.ENTRY_CHARS)))))
        .hasMessageContaining("a row of the workbook");
    assertThatThrownBy(() -> rows(workbook(row(1, "<c r='ZZZZZZ1'/>"))))
        .hasMessageContaining("outside");
  }

  @Test
  void otherSpreadsheetsAreNamedAsSuch() {
    assertThatThrownBy(() -> rows(HexFormat.of().parseHex("d0cf11e0a1b11ae10000")))
        .hasMessageContaining(".xls workbook");
    assertThatThrownBy(() -> rows(Zips.zip("content.xml", "<a/>")))
        .hasMessageContaining("no Excel workbook");
  }
}
