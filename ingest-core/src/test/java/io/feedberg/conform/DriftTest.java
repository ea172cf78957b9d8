package io.feedberg.conform;

import static io.feedberg.conform.Samples.conform;
import static io.feedberg.conform.Samples.csv;
import static io.feedberg.conform.Samples.feed;
import static io.feedberg.conform.Samples.json;
import static io.feedberg.conform.Samples.posts;
import static org.assertj.core.api.Assertions.assertThat;

import io.feedberg.drift.FieldStatistics;
import io.feedberg.parse.Document;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DriftTest {
  private String state = "";

  /** Goes through JSON each time, as a run does. */
  private List<String> observe(Document.Entries document) {
    FieldCounts counts = conform(document, feed()).conformed().counts();
    FieldStatistics.Observation observation = FieldStatistics.parse(state).observe("f", counts);
    state = observation.next().toJson();
    return observation.drift().stream()
        .map(drift -> drift.field() + " " + drift.kind() + ": " + drift.detail())
        .toList();
  }

  private static String[] range(int from, int count, IntFunction<String> entry) {
    return IntStream.range(from, from + count).mapToObj(entry).toArray(String[]::new);
  }

  @Test
  void newFieldIsReportedOnceAndNotOnTheFirstDocument() {
    assertThat(observe(posts("guid=a", "guid=b"))).isEmpty();
    assertThat(observe(posts("guid=a;Author-Email=x", "guid=b")))
        .containsExactly("author_email APPEARED: 50% filled");
    assertThat(observe(posts("guid=a;Author-Email=x", "guid=c"))).isEmpty();
  }

  @Test
  void fieldThatTheSameEntriesLoseHasVanished() {
    observe(posts("guid=a;author=x", "guid=b;author=y"));

    assertThat(observe(posts("guid=a", "guid=b")))
        .containsExactly("author VANISHED: was 100% filled");
    assertThat(observe(posts("guid=a", "guid=b", "guid=c"))).isEmpty();
  }

  @Test
  void fieldThatSlidesOutOfTheWindowVanishesOnce() {
    List<String> drift = new ArrayList<>();
    for (int poll = 0; poll < 100; poll++) {
      drift.addAll(observe(posts(range(poll, 10, i -> "guid=" + i + (i < 40 ? ";author=x" : "")))));
    }

    assertThat(drift).singleElement().asString().startsWith("author VANISHED");
  }

  @Test
  void swappedColumnIsARenameAtOnce() {
    observe(csv("id;customer_id;reserve", "1;u;2", "2;v;3"));

    assertThat(observe(csv("id;client;reserve", "3;u;2", "4;v;3")))
        .containsExactly("customer_id RENAMED: likely now client");
    assertThat(observe(csv("id;client;reserve", "5;u;2", "6;v;3"))).isEmpty();
  }

  @Test
  void severalRenamesArePairedByName() {
    observe(json("id=1;customer_id=u;amount=1", "id=2;customer_id=v;amount=2"));

    assertThat(observe(json("id=3;amount_eur=1;cust_id=u", "id=4;amount_eur=2;cust_id=v")))
        .containsExactly(
            "customer_id RENAMED: likely now cust_id", "amount RENAMED: likely now amount_eur");
  }

  @Test
  void narrowDeltasBetweenFullFilesAreNoDrift() {
    for (int day = 0; day < 5; day++) {
      assertThat(observe(csv("id;state;note;owner", range(0, 50, i -> i + ";a;b;c")))).isEmpty();
      assertThat(observe(csv("id;state;note", "1;a;b", "2;a;b"))).isEmpty();
      assertThat(observe(csv("id;state", range(0, 50, i -> i + ";a")))).isEmpty();
    }
  }

  @Test
  void columnThatAFullFileLacksVanishesOnlyOnce() {
    List<String> drift = new ArrayList<>();
    for (int day = 0; day < 5; day++) {
      drift.addAll(observe(csv("id;state;note", range(0, 50, i -> i + ";a;b"))));
      drift.addAll(observe(csv("id;state", range(0, 50, i -> i + ";a"))));
    }

    assertThat(drift).containsExactly("note VANISHED: was 100% filled");
  }

  @Test
  void columnThatGoesMostlyEmptyIsReportedOnce() {
    IntFunction<String> sparse = i -> i + (i % 10 == 0 ? ";u" : ";");
    observe(csv("id;customer", range(0, 20, i -> i + ";u")));

    assertThat(observe(csv("id;customer", range(20, 20, sparse))))
        .containsExactly("customer EMPTIED: was 100% filled, now 10%");
    assertThat(observe(csv("id;customer", range(40, 20, sparse)))).isEmpty();
  }

  @Test
  void changeOfShapeIsReportedOnce() {
    observe(json(range(0, 10, i -> "id=" + i + ";price=1.5;tag=a;seen=2026-03-02")));
    IntFunction<String> changed = i -> "id=" + i + ";price=EUR 1.5;tag=a;tag=b;seen=1772442000";

    assertThat(observe(json(range(10, 10, changed))))
        .containsExactly(
            "price RESHAPED: held numbers, now text",
            "tag RESHAPED: held text, now lists",
            "seen RESHAPED: held dates, now numbers");
    assertThat(observe(json(range(20, 10, changed)))).isEmpty();
  }

  /** A field's first sighting is news, since it becomes a column. Nothing else may be reported. */
  @Test
  void tenEntryFeedsWithOptionalFieldsRaiseNoFalseAlarm() {
    Random random = new Random(4);
    for (int feeds = 0; feeds < 100; feeds++) {
      state = "";
      String[] archive = range(0, 1_010, i -> optionalPost(i, random));
      Set<String> known = new HashSet<>();
      for (int poll = 0, start = 0; poll < 100; poll++) {
        var window = posts(range(start, 10, i -> archive[i]));
        for (String drift : observe(window)) {
          assertThat(drift).contains("APPEARED");
          assertThat(known).doesNotContain(drift.substring(0, drift.indexOf(' ')));
        }
        window.entries().forEach(entry -> known.addAll(entry.fields().keySet()));
        start += random.nextInt(feeds % 2 == 0 ? 3 : 11);
      }
    }
  }

  private static String optionalPost(int number, Random random) {
    StringBuilder post = new StringBuilder("guid=post-" + number);
    for (int percent : new int[] {2, 10, 30, 50, 70, 80, 90, 98}) {
      post.append(random.nextInt(100) < percent ? ";f" + percent + "=x" : "");
    }
    post.append(random.nextBoolean() ? ";code=12" : ";code=A12");
    return post.append(";categories=a".repeat(random.nextInt(4))).toString();
  }

  @Test
  void stateStaysSmallWhateverTheFeedSends() {
    for (int poll = 0; poll < 3; poll++) {
      observe(json("id=1;" + String.join(";", range(poll * 2_000, 2_000, i -> "f" + i + "=x"))));
    }

    assertThat(state).hasSizeLessThan(40_000);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "[]", "{", "{\"largest\":1,\"marks\":[", "{\"version\":9}"})
  void unreadableStateStartsAfresh(String json) {
    state = json;

    assertThat(observe(posts("guid=a;title=b"))).isEmpty();
  }
}
