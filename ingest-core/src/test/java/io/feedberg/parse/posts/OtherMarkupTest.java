package io.feedberg.parse.posts;

import static io.feedberg.parse.posts.Samples.parse;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.feedberg.parse.Document;
import io.feedberg.parse.Documents;
import java.util.List;
import org.junit.jupiter.api.Test;

class OtherMarkupTest {
  @Test
  void opmlListsEachFeedOnceAtAnyDepth() {
    String opml =
        """
        <opml><head><title>Mine</title></head><body><outline text="Sea & sky">
        <outline xmlUrl="https://a.example/?x=1&copy=2"/><outline xmlurl="feed://b.example/"/>
        </outline><outline xmlUrl="c.xml"/><outline xmlUrl="c.xml"/></body></opml>""";
    assertThat(parse(opml))
        .isEqualTo(
            new Document.Subscriptions(
                List.of(
                    "https://a.example/?x=1&copy=2",
                    "http://b.example/",
                    "https://feeds.example/harbour/c.xml")));
  }

  @Test
  void cutOffOpmlFails() {
    assertThatThrownBy(() -> parse("<opml><body><outline xmlUrl='a'/>"))
        .hasMessageContaining("cut off");
  }

  @Test
  void aPageLeadsToTheFirstFeedThatItAdvertises() {
    String page =
        """
        <!doctype html><meta charset=utf-8><base href="/blog/">
        <link rel=alternate type=application/json href=wp-json>
        <link rel="Alternate" type="application/atom+xml" href="atom.xml">
        <link rel="alternate" type="application/rss+xml" href="comments.xml">""";
    assertThat(parse(page)).isEqualTo(new Document.WebPage("https://feeds.example/blog/atom.xml"));
  }

  @Test
  void aSignInPageIsAFailureAndNotAnEmptyFeed() {
    assertThatThrownBy(() -> parse("<!DOCTYPE html><html><body><form></form><feed></feed>"))
        .hasMessageContaining("HTML with no feed");
  }

  @Test
  void otherXmlIsRefusedByItsRoot() {
    assertThatThrownBy(() -> parse("<urlset><url/></urlset>")).hasMessageContaining("<urlset>");
  }

  @Test
  void metaRefreshMovesTheFeed() {
    String page =
        "<html><meta http-equiv=\"Refresh\" content=\"0; URL='https://new.example/feed?a=1&amp;b'\">";
    assertThat(Documents.parse(Samples.payload("feed", page.getBytes(UTF_8), null), Samples.FEED))
        .isEqualTo(new Document.WebPage("https://new.example/feed?a=1&b"));
  }
}
