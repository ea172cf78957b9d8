package io.feedberg.parse.records;

import static io.feedberg.parse.records.Samples.feed;
import static io.feedberg.parse.records.Samples.parse;
import static io.feedberg.parse.records.Samples.shown;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.feedberg.config.Limits;
import io.feedberg.parse.Document;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class XmlRecordsTest {
  private static final String CATALOGUE =
      """
      <c:catalog xmlns:c="urn:c"><about><by>Desk</by></about>
      <c:product sku="A"><name> Cleat </name><price unit="EUR">2</price><size><w>1</w></size><tag>a</tag><tag>b</tag></c:product>
      <c:product sku="B"><name>Ro<b>p</b><![CDATA[e]]></name><price xsi:nil="true"/></c:product></c:catalog>""";

  private static List<String> records(String xml, String items) {
    return shown(parse("a.xml", xml, feed().items(items)));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "/catalog/product",
        "/c:catalog/c:product",
        "//product",
        "product",
        "catalog.product"
      })
  void elementsAtThePathAreRecords(String items) {
    assertThat(records(CATALOGUE, items))
        .containsExactly(
            "{@sku=[A], name=[Cleat], price@unit=[EUR], price=[2], size/w=[1], tag=[a, b]}",
            "{@sku=[B], name/b=[p], name=[Rope], price=[]}");
  }

  @Test
  void wrongPathIsNoEmptyFile() {
    assertThatThrownBy(() -> records(CATALOGUE, "/catalog/item"))
        .hasMessageContaining("try `items: /catalog/product`");
    assertThatThrownBy(() -> parse("a.xml", CATALOGUE, feed())).hasMessageContaining("`items`");
    assertThat(records("<catalog><count>0</count></catalog>", "/catalog/product")).isEmpty();
  }

  @Test
  void feedStaysAFeedUnlessThePathStartsAtItsRoot() {
    String rss = "<rss><channel><item><guid>a</guid></item></channel></rss>";
    assertThat(parse("a", rss, feed().items("data"))).isInstanceOf(Document.Posts.class);
    assertThat(parse("a", rss, feed().items("/rss/channel/item")))
        .isInstanceOf(Document.Records.class);
  }

  @Test
  void damageFailsTheFileAndNamesTheLine() {
    assertThatThrownBy(() -> records("<a>\n<b>x & y</b></a>", "b"))
        .hasMessageStartingWith("line 2: not well-formed");
    assertThatThrownBy(() -> records("<a><b>x</b>", "b")).hasMessageContaining("cut off");
    assertThatThrownBy(() -> records("<!DOCTYPE a [<!ENTITY e 'x'>]><a><b>&e;</b></a>", "b"))
        .hasMessageContaining("entity");
  }

  @Test
  void inputPastALimitIsRefused() {
    assertThatThrownBy(() -> records("<a>" + "<b>".repeat(300), "b"))
        .hasMessageContaining("nested deeper");
    assertThat(
            records(
                "<a><b><v>" + "x".repeat(Limits.ENTRY_CHARS + 1) + "</v></b><b id='2'/></a>", "b"))
        .containsExactly("entry 1: " + EntrySize.TOO_LARGE, "{@id=[2]}");
  }
}
