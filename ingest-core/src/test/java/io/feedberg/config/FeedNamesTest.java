package io.feedberg.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.text.Normalizer;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FeedNamesTest {
  private static List<Feed> resolve(String... sources) {
    return FeedNames.resolve(Arrays.stream(sources).map(s -> Feed.from(s).build()).toList());
  }

  @ParameterizedTest
  @CsvSource({
    "https://A.example/Blog/feed/#top, a.example/Blog/feed/",
    "http://ann:pw@a.example:8080/f, a.example:8080/f",
    "https://a.example/f?author=ann&accessToken=x&keyword=k, a.example/f?author=ann&keyword=k",
    "https://a.example/f?X-Amz-Date=1&X-Amz-Signature=2&auth=3&key=4, a.example/f",
    "https://a.example/f?sv=1&se=2&sig=3&list=4, a.example/f?list=4",
    "https://a.example/f?st=1, a.example/f?st=1",
  })
  void urlIsNamedWithoutItsSchemeAndSecrets(String url, String name) {
    assertThat(FeedNames.ofUrl(url)).isEqualTo(name);
  }

  @Test
  void filesFoldersAndStandardInputAreLeftNameless() {
    assertThat(resolve("/a/feed.xml", "/a/drops", "/a/*.csv", "s3://b/feeds/", "-"))
        .hasSize(5)
        .allMatch(feed -> feed.name() == null);
  }

  @Test
  void exactRepeatsAreDropped() {
    assertThat(resolve("https://a.example/f", "/a.xml", "https://a.example/f", "/a.xml"))
        .extracting(Feed::name)
        .containsExactly("a.example/f", null);
  }

  @Test
  void twoSourcesWithOneNameAreRefusedWithoutTheirSecrets() {
    assertThatThrownBy(
            () -> resolve("https://a.example/f?token=first", "https://a.example/f?token=second"))
        .isInstanceOf(ConfigException.class)
        .hasMessageContaining("two sources have the name a.example/f")
        .hasMessageNotContainingAny("first", "second");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "https://a.example/${T}",
        "/a/main.CSV",
        "s3://b/x.jsonl.gz",
        "http://a/x.parquet?v=1"
      })
  void variableOrRecordFileNeedsAName(String source) {
    assertThatThrownBy(() -> resolve(source)).hasMessageContainingAll("--name", "`name`");
  }

  @Test
  void fieldNameIsItsWordsJoinedByUnderscores() {
    Random random = new Random(2);
    int[] alphabet = "aZ9_ -.é\u0301İßﬁ²٣日😀\u20dd".codePoints().toArray();
    for (int i = 0; i < 5_000; i++) {
      int[] letters =
          random
              .ints(random.nextInt(i % 2 == 0 ? 8 : 150), 0, i % 3 == 0 ? 7 : alphabet.length)
              .map(at -> alphabet[at])
              .toArray();
      String field = new String(letters, 0, letters.length);
      int[] joined =
          Normalizer.normalize(field, Normalizer.Form.NFKC)
              .toLowerCase(Locale.ROOT)
              .replaceAll("[^\\p{L}\\p{M}\\p{Nd}]+", "_")
              .codePoints()
              .limit(100)
              .toArray();
      String expected = new String(joined, 0, joined.length).replaceAll("^_|_$", "");
      assertThat(Names.of(field)).isEqualTo(expected.isEmpty() ? "field" : expected);
    }
  }
}
