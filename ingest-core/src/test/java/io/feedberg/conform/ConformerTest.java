package io.feedberg.conform;

import static io.feedberg.conform.Samples.conform;
import static io.feedberg.conform.Samples.csv;
import static io.feedberg.conform.Samples.feed;
import static io.feedberg.conform.Samples.json;
import static io.feedberg.conform.Samples.posts;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.feedberg.config.Feed;
import io.feedberg.config.FeedException;
import io.feedberg.config.FieldType;
import io.feedberg.config.Window;
import io.feedberg.conform.Field.Placement;
import io.feedberg.conform.Samples.Result;
import io.feedberg.parse.Entry;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;

class ConformerTest {
  @Test
  void postIsKnownByGuidThenLinkThenText() {
    Result result =
        conform(
            posts(
                "guid=g;link=http://h/a",
                "link=http://h/b?utm_source=x",
                "title=ab;summary=c",
                "title=a;summary=bc",
                "title=a;content=bc;summary=other",
                "media:thumbnail@url=one",
                "media:thumbnail@url=two"),
            feed());

    assertThat(result.ids()).startsWith("g", "http://h/b?utm_source=x");
    assertThat(result.ids().get(3)).hasSize(64).isEqualTo(result.ids().get(4));
    assertThat(result.ids().stream().distinct()).hasSize(6);
  }

  @Test
  void configuredLinkKeyIsCanonical() {
    Result result =
        conform(posts("guid=g;link=http://h/a?utm_source=x"), feed().key(List.of("link")));

    assertThat(result.conformed().schema().kind()).isEqualTo(DocumentSchema.Kind.KEYED_POSTS);
    assertThat(result.ids()).containsExactly("https://h/a");
  }

  @Test
  void compositeKeyKeepsItsPartsApartAndTheirCells() {
    Result result =
        conform(csv("Port Code;id", "a|b;c", "a;b|\"c"), feed().key(List.of("port_code", "ID")));

    assertThat(result.ids()).containsExactly("[\"a|b\",\"c\"]", "[\"a\",\"b|\\\"c\"]");
    assertThat(result.fields()).extracting(Field::name).containsExactly("port_code", "source_id");
  }

  @Test
  void wholeRecordKeyIgnoresOrderEmptyColumnsAndIgnoredChanges() {
    var feed = feed().key(List.of("*")).ignoreChanges(List.of("Views"));

    assertThat(conform(csv("a;b;views", "1;2;3"), feed).ids())
        .isEqualTo(conform(csv("B;views;c;a", "2;9;;1"), feed).ids())
        .isNotEqualTo(conform(csv("a;b;views", "2;1;3"), feed).ids());
  }

  @Test
  void documentWithoutItsKeyFieldNamesTheSetting() {
    assertThatThrownBy(() -> conform(csv("item;state"), feed()))
        .hasMessageContainingAll("set key", "item, state");
    assertThatThrownBy(() -> conform(json("item=rope"), feed().key(List.of("sku"))))
        .hasMessage("key names sku, but the fields are item");
  }

  @Test
  void entryWithAnEmptyKeyIsSetAside() {
    Result result = conform(csv("ID;item", "007;rope", ";tar"), feed());

    assertThat(result.ids()).containsExactly("007");
    assertThat(result.rejects())
        .containsExactly(
            new Reject(
                "row 3", "{\"ID\":null,\"item\":\"tar\"}", "the key field id has no value", null));
  }

  @Test
  void damagedEntryIsSetAsideWithItsTextCut() {
    Entry huge = new Entry("entry 1", Map.of("t", List.of("x".repeat(99_999))), List.of(), "big");

    Result result = conform(new Samples.Posts(List.of(huge)), feed());

    assertThat(result.rejects().get(0).raw()).hasSizeLessThan(3_000).endsWith("…\"}");
    assertThatThrownBy(() -> conform(new Samples.Posts(List.of(huge, huge)), feed()))
        .isExactlyInstanceOf(FeedException.class)
        .hasMessage("all 2 entries are bad; entry 1: big");
  }

  @Test
  void csvRowHasACellForEveryColumnAndJsonOnlyForValues() {
    assertThat(conform(csv("id;note", "1;"), feed()).column("note")).containsExactly("");
    assertThat(conform(json("id=1;note="), feed()).fields()).isEmpty();
  }

  @Test
  void noFieldTakesAFixedColumnsNameByAccident() {
    Result record = conform(json("id=1;Title=Rope;feed=x;categories=y;_hash=z"), feed());
    Result post = conform(posts("guid=g;Title=Other;title=One;id=7;categories=a"), feed());

    assertThat(record.fields())
        .extracting(Field::name)
        .containsExactly("title", "source_feed", "source_categories", "hash");
    assertThat(record.field("title").key()).isEqualTo("title");
    assertThat(post.fields())
        .extracting(Field::name)
        .containsExactly("guid", "source_title", "title", "source_id");
    assertThat(post.rows().get(0).categories()).containsExactly("a");
  }

  @Test
  void secondSpellingOfAFixedFieldIsKeptInExtra() {
    Result result = conform(json("id=1;Title=One;title=Two"), feed());

    assertThat(result.column("title")).containsExactly("One");
    assertThat(result.column("source_title")).containsExactly("Two");
    assertThat(result.fields()).extracting(Field::key).doesNotHaveDuplicates();
  }

  @Test
  void countersGuidsAndIgnoredFieldsAreNotHashed() {
    Result result =
        conform(
            posts(
                "guid=g;title=t;slash:comments=1;stats.views=2;link[replies]@thr:count=3;"
                    + "media:group/media:community/media:statistics@views=4"),
            feed().ignoreChanges(List.of("stats_views")));

    assertThat(result.fields()).filteredOn(Field::hashed).map(Field::name).containsExactly("title");
  }

  @Test
  void parquetColumnKeepsItsType() {
    var file = csv("id;n", "1;2");
    var typed =
        new Samples.Records(file.header(), Map.of("n", Types.LongType.get()), file.entries());

    assertThat(conform(typed, feed()).fields())
        .containsExactly(
            new Field("n", "n", FieldType.of(Types.LongType.get()), Placement.DISCOVERED, true));
  }

  @Test
  void windowKeepsUndatedEntriesAndReportsTheWholeSpan() {
    Result result =
        conform(
            posts("guid=a;published=2026-01-01;old=x", "guid=b;updated=2026-03-01", "guid=c"),
            feed(),
            new Window(Instant.parse("2026-02-01T00:00:00Z"), null));

    assertThat(result.ids()).containsExactly("b", "c");
    assertThat(result.fields()).extracting(Field::name).containsExactly("guid");
    assertThat(result.conformed().filtered()).isEqualTo(1);
    assertThat(result.conformed().oldest()).isEqualTo("2026-01-01T00:00:00Z");
    assertThat(result.conformed().newest()).isEqualTo("2026-03-01T00:00:00Z");
  }

  @Test
  void narrowDeltaLeavesPublishedAloneButOffersAFallback() {
    Result result = conform(csv("id;updated", "1;2026-03-02"), feed().published("date"));

    assertThat(result.conformed().schema().setsPublished()).isFalse();
    assertThat(result.conformed().schema().setsUpdated()).isTrue();
    assertThat(result.published()).containsExactly("2026-03-02T00:00:00Z");
    assertThat(result.conformed().notes()).isEmpty();
  }

  @Test
  void misspeltDateSettingGetsANote() {
    Result result = conform(csv("id;opened_at", "1;2026-03-02"), feed().published("opend_at"));

    assertThat(result.conformed().notes())
        .containsExactly(
            "published names opend_at, but there is no such field; there are dates in opened_at");
  }

  @Test
  void unreadableDateGoesToExtraAndAMendedOneClearsIt() {
    Result result = conform(csv("id;date", "1;soon", "2;2026-03-02"), feed().published("date"));

    assertThat(result.published()).containsExactly("null", "2026-03-02T00:00:00Z");
    assertThat(result.fields())
        .containsExactly(new Field("date", "date", null, Placement.EXTRA, true));
    assertThat(result.column("date")).containsExactly("soon", "");
    assertThat(result.conformed().notes().get(0)).contains("row 2", "soon", "date_format");
  }

  @Test
  void laterValueSettlesDayAndMonth() {
    var feed = feed().published("date");

    assertThat(conform(csv("id;date", "1;03/04/2026", "2;25/04/2026"), feed).published())
        .startsWith("2026-04-03T00:00:00Z");
    assertThat(conform(csv("id;date", "1;03/04/2026", "2;04/25/2026"), feed).published())
        .startsWith("2026-03-04T00:00:00Z");
  }

  @Test
  void openOrMixedOrderFailsARecordFile() {
    for (var file :
        List.of(
            csv("id;published", "1;03/04/2026"),
            csv("id;published", "1;25/04/2026", "2;04/25/2026"),
            csv("id;published", "1;04.03.2026", "2;04.25.2026"))) {
      assertThatThrownBy(() -> conform(file, feed()))
          .hasMessageContainingAll("published", "date_format");
    }
  }

  @Test
  void openOrderLeavesAPostUndated() {
    Result open = conform(posts("guid=a;published=03/04/2026"), feed());
    Result settled =
        conform(posts("guid=a;published=03/04/2026", "guid=b;published=13/04/2026"), feed());

    assertThat(open.published()).containsExactly("null");
    assertThat(open.column("source_published")).containsExactly("03/04/2026");
    assertThat(settled.published()).startsWith("2026-04-03T00:00:00Z");
  }

  @Test
  void keyIsTheFieldThatIsSpelledAsItsSetting() {
    var mongo = json("_id=m1;id=7", "id=8;_id=m2");

    assertThat(conform(mongo, feed()).ids()).containsExactly("7", "8");
    assertThat(conform(mongo, feed()).column("source_id")).containsExactly("m1", "m2");
    assertThat(conform(mongo, feed().key(List.of("_id"))).ids()).containsExactly("m1", "m2");
    assertThat(conform(csv("_id;id", "m1;7"), feed()).column("source_id")).containsExactly("m1");
  }

  @Test
  void fieldThatDatesTheEntriesCanBeIgnored() {
    var feed = feed().updated("at").ignoreChanges(List.of("At"));

    assertThat(conform(csv("id;at", "1;2026-03-01"), feed).conformed().schema().updated())
        .isEqualTo(DocumentSchema.DateRole.IGNORED);
  }

  @Test
  void dateFormatIsStrictYetLeavesPlainDatesReadable() {
    Result result =
        conform(
            csv(
                "id;published",
                "1;03/04/2026",
                "2;3/4/2026 09:30",
                "3;2026-04-03",
                "4;31/02/2026",
                "5;04/25/2026"),
            feed().dateFormat("dd/MM/yyyy"));

    assertThat(result.published())
        .containsExactly(
            "2026-04-03T00:00:00Z", "2026-04-03T09:30:00Z", "2026-04-03T00:00:00Z", "null", "null");
  }

  @Test
  void equalRecordsAreTwoRowsAndTheFirstKeepsItsId() {
    Feed.Builder whole = feed().key(List.of("*"));
    String id = conform(csv("payee;amount", "Ferry;4.50"), whole).ids().get(0);
    assertThat(
            conform(csv("payee;amount", "Ferry;4.50", "Tram;2", "Ferry;4.50", "Ferry;4.50"), whole)
                .ids())
        .containsSubsequence(id, id + "-2", id + "-3")
        .doesNotHaveDuplicates();
  }

  @Test
  void equalRecordsAreCountedBeyondWhatTheHeapHolds() {
    Occurrences occurrences = new Occurrences();
    assertThat(new Random(1).longs(500_000).map(occurrences::add).sum()).isEqualTo(500_000);
    assertThat(new Random(1).longs(500_000).map(occurrences::add).sum()).isEqualTo(1_000_000);
  }

  @Test
  void partOfAKeyMayBeEmptyButNotAllOfIt() {
    Samples.Result result =
        conform(csv("a;b;n", "x;;1", ";x;2", ";;3"), feed().key(List.of("a", "b")));
    assertThat(result.ids()).containsExactly("[\"x\",\"\"]", "[\"\",\"x\"]");
    assertThat(result.rejects())
        .extracting(Reject::reason)
        .containsExactly("none of the key fields a, b has a value");
  }

  @Test
  void partOfAKeyThatNoRecordHasFailsTheDocument() {
    assertThatThrownBy(() -> conform(json("a=x;n=1", "a=x;n=2"), feed().key(List.of("a", "b"))))
        .hasMessageContaining("key names b");
  }
}
