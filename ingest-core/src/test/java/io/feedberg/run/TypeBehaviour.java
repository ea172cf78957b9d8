package io.feedberg.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.feedberg.admin.Retype;
import io.feedberg.config.Feed;
import io.feedberg.config.FieldType;
import io.feedberg.drift.Drift;
import io.feedberg.table.SchemaChange;
import io.feedberg.testing.Workbench;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Columns take the shape and the types of their records, on any engine. */
public abstract class TypeBehaviour {
  @TempDir protected Path folder;
  protected Workbench bench;
  protected Feed.Builder orders;

  protected abstract Engine engine();

  @BeforeEach
  void open() {
    bench = new Workbench(folder, this::engine);
    orders = Feed.from(folder.resolve("orders.txt").toString()).name("orders");
  }

  @AfterEach
  void close() {
    bench.close();
  }

  /** Single quotes stand for double ones. */
  protected RunRecord attempt(String... lines) {
    bench.write("orders.txt", String.join("\n", lines).replace('\'', '"') + "\n");
    return bench.ingest(lines[0].startsWith("{") ? orders.items(".") : orders);
  }

  protected RunRecord load(String... lines) {
    RunRecord run = attempt(lines);
    assertThat(run.feeds().get(0).error()).isNull();
    return run;
  }

  protected String type(String column) {
    return FieldType.of(bench.table().schema().findType(column)).toString();
  }

  protected Retype retype() {
    return new Retype(bench.tables(), Clock.systemUTC(), name -> orders.build());
  }

  @Test
  void arraysKeepTheirNullsAndPositionsAndGainMembers() {
    load(
        "{'id': 1, 'tags': ['gift', null], 'lines': [{'sku': 'A'}, null, {'sku': 'B', 'off': 5}]}",
        "{'id': 2, 'tags': []}");
    assertThat(bench.show("tags", "lines", "_extra"))
        .containsExactly("[]|null|null", "[gift, null]|[Record(A, null), null, Record(B, 5)]|null");

    assertThat(
            load("{'id': 1, 'tags': ['gift', null], 'lines': [{'sku': 'A', 'off': 5}, null, {'sku': 'B'}]}")
                .updated())
        .isEqualTo(1);
    RunRecord grown = load("{'id': 2, 'lines': [{'sku': 'C', 'Size List': [[1], [2, 3]]}]}");

    assertThat(grown.schemaChanges())
        .extracting(SchemaChange::column, SchemaChange::type, SchemaChange::feed)
        .containsExactly(tuple("lines.size_list", "list<list<string>>", "orders"));
    assertThat(bench.show("lines"))
        .containsExactly(
            "[Record(A, 5, null), null, Record(B, null, null)]",
            "[Record(C, null, [[1], [2, 3]])]");
  }

  @Test
  void contractTypesNestedValuesJsonAndDurations() {
    orders.contract(
        bench.contract(
            """
        bad_entries: reject
        fields:
          lines: {type: "list<struct<price:decimal(9,2),due:date>>", required: true}
          stock: map<string,int>
          size: struct<width:double>
          raw: json
          took: list<duration>
        """));
    load(
        "{'id': 1, 'lines': [{'price': '1,234.5', 'due': '2 March 2026', 'note': 'new'}], 'stock': {'New York': 3}, 'size': {'Width': 1.5}, 'raw': {'a': [1, '1', '']}, 'took': ['01:54:09', '28:49', 3079]}",
        "{'id': 2, 'lines': [{}, {'price': 'low'}]}");

    assertThat(bench.show("lines", "stock", "size", "raw", "took", "_extra"))
        .containsExactly(
            "[Record(1234.50, 2026-03-02, new)]|{New York=3}|Record(1.5)|{\"a\":[1,\"1\",\"\"]}|[6849, 1729, 3079]|null");
    assertThat(bench.table().schema().findField("lines_price")).isNull();
    assertThat(bench.rejects())
        .singleElement()
        .asString()
        .contains("lines[1].price is \"low\", but the contract expects decimal(9, 2)");
  }

  @Test
  void retypeIsNoEditAndLaterTextIsReadAsAContractWould() {
    load("id,price,due", "1,10.50,13/03/2026", "2,'1,234',04/03/2026", "3,,");
    List<String> books = bench.show("_hash", "_revision", "_run_id");

    assertThat(retype().run("price", FieldType.parse("decimal(9,2)")).values()).isEqualTo(2);
    retype().run("due", FieldType.parse("date"));

    assertThat(bench.show("price", "due"))
        .containsExactly("10.50|2026-03-13", "1234.00|2026-03-04", "null|null");
    assertThat(bench.show("_hash", "_revision", "_run_id")).isEqualTo(books);
    RunRecord logged = bench.runs().get(1);
    assertThat(logged.schemaIdAfter()).isGreaterThan(logged.schemaIdBefore());
    assertThat(logged.schemaChanges())
        .extracting(SchemaChange::kind, SchemaChange::previous)
        .containsExactly(tuple(SchemaChange.Kind.RETYPED, "string"));

    RunRecord later = load("id;price;due", "1;10,5;03/13/2026", "4;1.250;04/03/2026", "5;ask;");
    assertThat(later.updated()).isZero();
    assertThat(bench.show("id", "price", "due", "_extra"))
        .contains("4|1250.00|2026-04-03|null", "5|null|null|{price=[ask]}");
    assertThat(later.drift())
        .filteredOn(drift -> drift.detail().contains("_extra"))
        .extracting(Drift::field)
        .containsExactly("price");
  }

  @Test
  void runAfterARollbackAcrossARetypeBringsTheOldColumnBack() {
    long before = load("id,price", "1,10.5", "2,7").snapshotIdAfter();
    retype().run("price", FieldType.parse("decimal(9,2)"));
    bench.table().manageSnapshots().rollbackTo(before).commit();

    assertThat(bench.ingest(orders).schemaChanges())
        .extracting(SchemaChange::column, SchemaChange::type)
        .containsExactly(tuple("price", "string"));
    load("id,price", "2,8");
    assertThat(bench.show("price")).containsExactly("10.5", "8");
  }
}
