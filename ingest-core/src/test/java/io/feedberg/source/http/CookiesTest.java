package io.feedberg.source.http;

import static org.assertj.core.api.Assertions.assertThat;

import io.feedberg.config.Feed;
import io.feedberg.testing.Site;
import io.feedberg.testing.Site.Reply;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class CookiesTest {
  @AutoClose private final Internet internet = new Internet();
  @AutoClose private final Site site = new Site();

  private String echo() {
    return site.serve("/echo", request -> Reply.ok(String.valueOf(request.header("Cookie"))));
  }

  private String redirect(String target, String cookie) {
    return site.serve("/feed", Reply.redirect(target).with("Set-Cookie", cookie));
  }

  @Test
  void cookieOfARedirectLastsForThatFetchOnly() {
    assertThat(internet.text(redirect(echo(), "seen=1; Path=/"))).isEqualTo("seen=1");
    assertThat(internet.text(echo())).isEqualTo("null");
  }

  @Test
  void cookieJoinsThoseOfTheFeed() {
    Feed feed = Feed.from(redirect(echo(), "seen=1")).headers(Map.of("Cookie", "user=7")).build();

    assertThat(internet.text(feed)).isEqualTo("user=7; seen=1");
  }

  @Test
  void cookieDoesNotReachAnotherHost() {
    internet.names.put("other.test", Internet.PUBLIC);
    String elsewhere = echo().replace(Internet.PUBLIC, "other.test");

    assertThat(internet.text(redirect(elsewhere, "seen=1"))).isEqualTo("null");
    assertThat(internet.text(redirect(elsewhere, "seen=1; Domain=other.test"))).isEqualTo("null");
  }

  @Test
  void secureCookieIsNotSentInTheClear() {
    assertThat(internet.text(redirect(echo(), "seen=1; Secure"))).isEqualTo("null");
  }
}
