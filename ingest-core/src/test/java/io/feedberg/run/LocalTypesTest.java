package io.feedberg.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.feedberg.config.FieldType;
import io.feedberg.config.Limits;
import io.feedberg.drift.Drift;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What the engines share is tested on the quicker one. */
class LocalTypesTest extends TypeBehaviour {
  @Override
  protected Engine engine() {
    return new LocalEngine();
  }

  @Test
  void headingsThatDifferInASignKeepTheirColumns() {
    load("id,Margin %,Margin $", "1,12,300");
    load("id,Margin $", "1,350");
    load("id,Margin €,Margin $,Margin %", "2,7,8,9");

    assertThat(bench.show("margin", "margin_2", "margin_3"))
        .containsExactly("12|350|null", "9|8|7");
  }

  @Test
  void plainHeadingKeepsItsColumnWhenOneWithASignComesBeforeIt() {
    load("id,Margin", "1,300");
    load("id,Margin %,Margin", "1,12,300");

    assertThat(bench.show("margin", "margin_2")).containsExactly("300|12");
  }

  @Test
  void swappedHeadingsFailAFeedWhoseKeyIsTheWholeRecord() {
    orders.key(List.of("*"));
    load("payee,Margin %,Margin $", "Ferry,12,300");

    assertThat(attempt("payee,Margin $,Margin %", "Ferry,300,12").feeds().get(0).error())
        .contains("changed places");
    assertThat(bench.rows()).hasSize(1);
  }

  @Test
  void swappedHeadingsFailAContract() {
    orders.contract(bench.contract("fields: {margin: int}"));
    load("id,Margin %,Margin $", "1,12,300");

    assertThat(attempt("id,Margin $,Margin %", "1,300,12").feeds().get(0).error())
        .contains("holds `margin %`");
  }

  @Test
  void fieldThatChangesShapeLosesNoValueAndIsDrift() {
    load("{'id': 1, 'note': 'a', 'tags': ['x'], 'lines': [{'sku': 'A'}]}");
    RunRecord run = load("{'id': 1, 'note': ['a', 'b'], 'tags': 'y', 'lines': {'sku': 'B'}}");

    assertThat(bench.show("note", "tags", "lines", "_extra"))
        .containsExactly("a|[y]|null|{note=[a, b], lines_sku=[B]}");
    assertThat(run.drift())
        .extracting(Drift::field, Drift::kind)
        .containsExactlyInAnyOrder(
            tuple("note", Drift.Kind.RESHAPED),
            tuple("tags", Drift.Kind.RESHAPED),
            tuple("lines_sku", Drift.Kind.RESHAPED));
  }

  @Test
  void nameThatOnlyStartsLikeAnArrayKeepsItsColumn() {
    load("{'id': 1, 'tags@odata.count': 9, 'tags': ['x'], 'tags/all': 'no', 'tags.more': 'yes'}");

    assertThat(bench.show("tags", "tags_odata_count", "tags_all", "tags_more"))
        .containsExactly("[x]|9|no|yes");
  }

  @Test
  void membersPastTheLimitOnColumnsAreKeptInExtra() {
    String members =
        IntStream.range(0, 400).mapToObj(n -> "'m" + n + "':" + n).collect(Collectors.joining(","));
    load("{'id': 1, 'wide': [{" + members + "}]}");

    assertThat(FieldType.parse(type("wide")).width()).isEqualTo(Limits.COLUMNS_PER_FEED);
    assertThat(bench.show("_extra")).singleElement().asString().contains("\"m399\":399");
  }

  @Test
  void xmlElementThatIsEverRepeatedIsAListAlsoWhereItIsSingle() {
    orders.items("order");
    String single =
        "<order id='1'><tag>a</tag><lines><line n='1'><sku>A</sku></line></lines></order>";
    load(
        "<orders>",
        single,
        "<order id='2'><tag>b</tag><tag>c</tag><lines><line n='1'/><line><sku>B</sku></line></lines></order>",
        "</orders>");
    load(
        "<orders>",
        single.replace("id='1'", "id='3'").replace("</sku>", "</sku><price unit='EUR'>2</price>"),
        "</orders>");

    assertThat(type("lines_line"))
        .isEqualTo("list<struct<n:string,sku:string,price:struct<unit:string,value:string>>>");
    assertThat(bench.show("id", "tag", "lines_line", "_extra"))
        .containsExactly(
            "1|[a]|[Record(1, A, null)]|null",
            "2|[b, c]|[Record(1, null, null), Record(null, B, null)]|null",
            "3|[a]|[Record(1, A, Record(EUR, 2))]|null");
  }

  @Test
  void cellOfJsonFillsAContractsList() {
    orders.contract(bench.contract("fields: {sizes: list<int>}"));
    load("id;sizes", "1;[1,2]", "2;3", "3;");

    assertThat(bench.show("sizes")).containsExactly("[1, 2]", "[3]", "null");
  }

  @Test
  void retypeTurnsAFirstValueColumnIntoAList() {
    load("{'id': 1, 'tags': 'a'}");
    load("{'id': 2, 'tags': ['b', 'c']}");
    retype().run("tags", FieldType.parse("list<string>"));

    assertThat(bench.show("tags", "_extra")).containsExactly("[a]|null", "[b, c]|null");
    assertThat(bench.prepare(orders).reload().run().updated()).isZero();
  }

  @Test
  void retypeTypesTheMembersOfAList() {
    load("{'id': 1, 'lines': [{'price': '10.5'}]}");
    retype().run("lines", FieldType.parse("list<struct<price:decimal(9,2)>>"));
    load("{'id': 2, 'lines': [{'price': '1,234.50', 'sku': 'A'}]}");

    assertThat(bench.show("lines", "_extra"))
        .containsExactly("[Record(10.50, null)]|null", "[Record(1234.50, A)]|null");
  }

  @Test
  void retypeChangesNothingInADryRunOrWhereItCannot() {
    load("id,price,stock,region", "1,10,4,1", "2,on request,5,2");
    bench.table().updateSpec().addField("region").commit();
    FieldType whole = FieldType.parse("int");

    assertThat(retype().dryRun("stock", whole).values()).isEqualTo(2);
    assertThatThrownBy(() -> retype().run("price", whole))
        .hasMessageContaining("price is \"on request\" in the entry 2");
    assertThatThrownBy(() -> retype().run("region", whole)).hasMessageContaining("partitioned");
    assertThatThrownBy(() -> retype().run("id", whole)).hasMessageContaining("feedberg's own");
    assertThat(List.of(type("price"), type("stock"), type("region"))).containsOnly("string");
    assertThat(bench.runs()).hasSize(1);
  }

  @Test
  void plainTextFillsAColumnAndChangesNoId() {
    String feed =
        "<rss><channel><item><title>Tides</title><description><![CDATA[<p>High &amp; <b>low</b></p><script>x()</script><p>water</p>]]></description></item></channel></rss>";
    load(feed);
    orders.plainText(true);
    load(feed);

    assertThat(bench.show("text")).containsExactly("High & low water");
  }

  @Test
  void retypeAfterARollbackAcrossItConvertsTheValuesAgain() {
    long before = load("id,price,stock", "1,10.5,4").snapshotIdAfter();
    retype().run("price", FieldType.parse("decimal(9,2)"));
    retype().run("stock", FieldType.parse("int"));
    bench.table().manageSnapshots().rollbackTo(before).commit();
    retype().run("price", FieldType.parse("decimal(9,2)"));

    assertThat(bench.show("price", "stock")).containsExactly("10.50|4");
  }

  @Test
  void flattenedColumnsGoOnBeingFilledBesideAContractsNestedField() {
    load("{'id': 1, 'size': {'width': 1}}");
    orders.contract(
        bench.contract("{new_fields: fail, fields: {size: 'struct<width:int,depth:int>'}}"));
    load("{'id': 1, 'size': {'width': 2, 'depth': 3}}");

    assertThat(bench.show("size", "size_width", "_extra")).containsExactly("Record(2, 3)|2|null");
    assertThat(bench.table().schema().findField("size_depth")).isNull();
  }
}
