package io.feedberg.source.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.feedberg.config.FeedException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class UrlTest {
  @ParameterizedTest
  @CsvSource({
    "?page=2, https://a.test/blog/feed?page=2",
    "older?x=1:2, https://a.test/blog/older?x=1:2",
    "../a%2Fb, https://a.test/a%2Fb",
    "/100%, https://a.test/100%25",
    "'#top', https://a.test/blog/feed?page=1",
    "//b.test, https://b.test/",
    "HTTP://B.test:80?q, http://b.test/?q",
    "http://bücher.test/, http://xn--bcher-kva.test/",
    "http://[::1]:81/x, http://[::1]:81/x",
    "http://b.test//x, http://b.test//x",
  })
  void linkResolvesAsInABrowser(String link, String expected) {
    Url url = Url.parse("https://a.test/blog/feed?page=1").resolve(link);

    assertThat(url.uri(url.target())).hasToString(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "http://",
        "http://a b/",
        "http://ann:sesame/x@a.test/",
        "http://a.test:99999/",
        "ftp://a.test/"
      })
  void brokenUrlIsRefusedWithoutBeingQuoted(String url) {
    assertThatThrownBy(() -> Url.parse(url))
        .isInstanceOf(FeedException.class)
        .hasMessageNotContaining("sesame");
  }
}
