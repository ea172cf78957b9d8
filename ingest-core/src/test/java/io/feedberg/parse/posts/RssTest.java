package io.feedberg.parse.posts;

import static io.feedberg.parse.posts.Samples.entries;
import static io.feedberg.parse.posts.Samples.item;
import static io.feedberg.parse.posts.Samples.only;
import static io.feedberg.parse.posts.Samples.parse;
import static io.feedberg.parse.posts.Samples.rss;
import static io.feedberg.parse.posts.Samples.values;
import static org.assertj.core.api.Assertions.assertThat;

import io.feedberg.parse.Document;
import io.feedberg.parse.Enclosure;
import io.feedberg.parse.Entry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class RssTest {
  @Test
  void anItemFillsTheStandardFieldsAndNoOthers() {
    Entry entry =
        item(
            """
            <guid isPermaLink="false">
              a
            </guid><title>Tides</title><link>https://harbour.example/a</link><comments/>
            <pubDate>31 Feb 2026</pubDate><dc:creator>Day</dc:creator><dc:creator>Night</dc:creator>
            <category>sea</category><category>moon</category><description>&lt;p>Hi</description>
            <content:encoded><![CDATA[<p>Tea &amp; cake&nbsp;</p>]]></content:encoded>""");
    assertThat(values(entry))
        .containsExactlyInAnyOrder(
            "guid=a",
            "title=Tides",
            "link=https://harbour.example/a",
            "published=31 Feb 2026",
            "author=Day, Night",
            "categories=sea",
            "categories=moon",
            "summary=<p>Hi",
            "content=<p>Tea &amp; cake&nbsp;</p>");
  }

  @Test
  void rss10HasItsItemsAfterTheChannelAndItsGuidInAnAttribute() {
    Entry entry =
        only(
            """
            <r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://purl.org/rss/1.0/">
            <channel><items><r:Seq><r:li r:resource="urn:a"/></r:Seq></items></channel>
            <item r:about="urn:a"><title>One</title><dc:date>2026</dc:date><dc:subject>sea</dc:subject>
            </item></r:RDF>""");
    assertThat(values(entry))
        .containsExactlyInAnyOrder("guid=urn:a", "title=One", "published=2026", "categories=sea");
  }

  @Test
  void anOddVersionAnOddChannelAndOddCapitalsDoNotMatter() {
    Entry entry =
        only(
            "<RSS version='2'><Channel><skipHours><hour/></skipHours>"
                + "<Item><Title>One</Title><pubdate>x</pubdate></Item></Channel></RSS>");
    assertThat(values(entry)).containsExactly("title=One", "published=x");
  }

  @Test
  void pubDateBeatsDcDateWhichStaysAsAField() {
    assertThat(values(item("<dc:date>b</dc:date><pubDate>a</pubDate>")))
        .containsExactly("published=a", "dc:date=b");
  }

  @Test
  void aPermalinkGuidServesAsTheLink() {
    assertThat(item("<guid>https://h.example/a</guid>").first(Entry.LINK))
        .isEqualTo("https://h.example/a");
    assertThat(item("<guid isPermaLink='false'>https://h.example/a</guid>").first(Entry.LINK))
        .isNull();
    assertThat(item("<guid>17</guid>").first(Entry.LINK)).isNull();
  }

  @Test
  void aRelativeLinkResolvesAgainstTheChannelsLinkWhereverThatStands() {
    String image = "<image><link>https://cdn.example/</link></image>";
    String item = "<item><link>/a b</link></item>";
    assertThat(only(rss(image + item + "<link>https://h.example/x/</link>")).first(Entry.LINK))
        .isEqualTo("https://h.example/a b");
    assertThat(only(rss(item)).first(Entry.LINK)).isEqualTo("https://feeds.example/a b");
  }

  @Test
  void aTitleLosesItsHtmlButNotTextThatOnlyLooksLikeIt() {
    assertThat(title("<![CDATA[<em>Salt</em> &amp; tar]]>")).isEqualTo("Salt & tar");
    assertThat(title("Skipper&amp;#8217;s\n   log")).isEqualTo("Skipper’s log");
    assertThat(title("<b>Salt</b> and tar")).isEqualTo("Salt and tar");
    assertThat(title("The &lt;dialog&gt; element")).isEqualTo("The <dialog> element");
    assertThat(title("The <dialog> element")).isEqualTo("The <dialog> element");
  }

  private static String title(String written) {
    return item("<title>" + written + "</title>").first(Entry.TITLE);
  }

  @Test
  void unescapedMarkupIsSerialised() {
    String html = "Tea &amp; <a href=\"/c?a&amp;b\">cake</a><br/><i></i>";
    assertThat(item("<description>" + html + "</description>").first(Entry.SUMMARY))
        .isEqualTo(html);
  }

  @Test
  void anAuthorsAddressIsKeptApartFromTheName() {
    assertThat(values(item("<author>desk@h.example (Day desk)</author>")))
        .containsExactlyInAnyOrder("author=Day desk", "author_email=desk@h.example");
    assertThat(values(item("<author>desk@h.example</author><dc:creator>Day</dc:creator>")))
        .containsExactlyInAnyOrder("author=Day", "author_email=desk@h.example");
    assertThat(values(item("<author>Desk (day)</author>"))).containsExactly("author=Desk (day)");
  }

  @Test
  void anEnclosuresLengthIsNeverInventedOrLost() {
    Entry entry =
        item(
            "<enclosure url='/1.mp3' type='audio/mpeg' length='12'/>"
                + "<enclosure url='/2.mp3' length='3 MB'/>");
    assertThat(entry.enclosures())
        .containsExactly(
            new Enclosure("https://feeds.example/1.mp3", "audio/mpeg", 12L),
            new Enclosure("https://feeds.example/2.mp3", null, null));
    assertThat(values(entry)).containsExactly("enclosure@length=3 MB");
  }

  @Test
  void aFeedWithoutEntriesIsNoFailure() {
    assertThat(entries(rss("<title>Quiet</title><item/>"))).isEmpty();
  }

  @Test
  void drupalWrapsItsDatesInATimeElement() {
    String date = "<pubDate><time datetime='2026-03-02T09:00:00Z'>Mon, 03/02/2026</time></pubDate>";
    assertThat(entries(rss("<item>" + date + "</item>")).get(0).first(Entry.PUBLISHED))
        .isEqualTo("2026-03-02T09:00:00Z");
  }

  @Test
  void aScanStopsWhenAskedAndTheLinksAreStillComplete() {
    Document.Posts posts =
        (Document.Posts)
            parse(
                rss(
                    """
                    <item><title>1</title></item><item><title>2</title></item>
                    <atom:link rel="self" href="feed"/><atom:link rel="next" href="?paged=2"/>
                    <generator>https://wordpress.org/?v=6</generator>"""));
    List<Entry> seen = new ArrayList<>();
    posts.scan(entry -> !seen.add(entry));
    assertThat(seen).hasSize(1);
    assertThat(posts.links())
        .isEqualTo(
            new Document.Links(
                "https://feeds.example/harbour/feed",
                "https://feeds.example/harbour/feed?paged=2",
                "https://wordpress.org/?v=6",
                null,
                Duration.ZERO));
  }
}
