package io.feedberg.parse.records;

import static io.feedberg.parse.records.Samples.feed;
import static io.feedberg.parse.records.Samples.parse;
import static io.feedberg.parse.records.Samples.shown;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.feedberg.config.FeedException;
import io.feedberg.parse.Document;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FormatsTest {
  private static final String RSS =
      "<rss version=\"2.0\"><channel><item><guid>a</guid></item></channel></rss>";

  @ParameterizedTest
  @ValueSource(
      strings = {
        RSS,
        "Warning: no such key, in feed.php\n" + RSS,
        "[notice] cache miss\n" + RSS,
        "{\"items\": [{\"id\": 1}], \"version\": \"https://jsonfeed.org/version/1\"}",
        "{\"feed_url\": \"https://a.example/\", \"items\": [{\"id\": 1}]}"
      })
  void feedIsKnownByItsContentUnderAnyName(String text) {
    assertThat(parse("a.csv", text, feed())).isInstanceOf(Document.Posts.class);
    assertThat(parse("a.jsonl", text, feed())).isInstanceOf(Document.Posts.class);
  }

  @Test
  void feedInUtf16IsMarkup() {
    assertThat(shown(parse("a", RSS.getBytes(UTF_16), feed()))).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"id,a\n1,2", "[ID],[A]\n1,2", "<ID>,<A>\n1,2", "{\"id\":1,\"a\":2}"})
  void recordsAreKnownByTheirContent(String text) {
    assertThat(shown(parse("a.csv", text, feed()))).containsExactly("{id=[1], a=[2]}");
  }

  @ParameterizedTest
  @ValueSource(strings = {"id,a\n1,\"\n<html>\"", "id,a\n1,<html>", "id,a\n1,<?xml version?>"})
  void markupInACellLeavesAFileCsv(String text) {
    assertThat(parse("-", text, feed())).isInstanceOf(Document.Records.class);
  }

  @Test
  void signInPageAtACsvAddressIsHtml() {
    assertThatThrownBy(() -> shown(parse("a.csv", "<!DOCTYPE html><html>a,b</html>", feed())))
        .hasMessageContaining("HTML");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Forbidden",
        "Sorry, try again later",
        "Sorry, we are down.\nBack soon.",
        "The server is not available.\nTry later."
      })
  void plainTextIsNeverAnEmptyFile(String text) {
    assertThatThrownBy(() -> parse("a.csv", text, feed().key(List.of("*"))))
        .hasMessageContaining("plain text");
    assertThatThrownBy(() -> parse("feed", text, feed())).hasMessageContaining("plain text");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", " \r\n", "\uFEFF"})
  void emptyBodyIsAnError(String text) {
    assertThatThrownBy(() -> parse("a.csv", text, feed())).hasMessageContaining("empty");
  }

  @Test
  void zipAndBinaryAreNamedAsSuch() {
    byte[] noise = new byte[2000];
    new Random(1).nextBytes(noise);
    assertThatThrownBy(() -> parse("a.csv", noise, feed())).hasMessageContaining("binary");
    assertThatThrownBy(() -> parse("a.csv", "PK\3\4...", feed()))
        .hasMessageContaining("ZIP file is damaged");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "sep=;\nList;;\nid;a;\n1;\"x\ny\";\nTotal;2;\n",
        "{\"id\":1,\"a\":{\"b\":[1,{}]}}\n{\"id\":2}\n",
        "[{\"id\":1,\"a\":[[null]]},\n{\"id\":\"\\u00e9\"}]"
      })
  void damagedDocumentGivesEntriesOrAOneLineRefusal(String sample) {
    Random random = new Random(7);
    for (int i = 0; i < 1000; i++) {
      byte[] bytes = sample.getBytes(UTF_8);
      for (int edits = random.nextInt(4); edits > 0; edits--) {
        bytes[random.nextInt(bytes.length)] = bytes[random.nextInt(bytes.length)];
      }
      byte[] damaged = Arrays.copyOf(bytes, bytes.length - random.nextInt(2) * random.nextInt(30));
      try {
        assertThat(shown(parse(i % 2 == 0 ? "a.csv" : "a", damaged, feed()))).doesNotContainNull();
      } catch (FeedException refusal) {
        assertThat(refusal.getMessage()).isNotBlank().doesNotContain("\n");
      }
    }
  }
}
