package io.feedberg.parse.posts;

import static io.feedberg.parse.posts.Samples.atom;
import static io.feedberg.parse.posts.Samples.atomEntry;
import static io.feedberg.parse.posts.Samples.entries;
import static io.feedberg.parse.posts.Samples.only;
import static io.feedberg.parse.posts.Samples.parse;
import static io.feedberg.parse.posts.Samples.values;
import static org.assertj.core.api.Assertions.assertThat;

import io.feedberg.parse.Document;
import io.feedberg.parse.Enclosure;
import io.feedberg.parse.Entry;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class AtomTest {
  @Test
  void anEntryFillsTheStandardFieldsAndKeepsTheRest() {
    Entry entry =
        atomEntry(
            """
            <id> urn:a </id><title type="text">The &lt;b>tag&lt;/b></title><updated>u</updated>
            <published>p</published><link rel="replies" href="/r" thr:count="2"/>
            <link rel="alternate" type="text/html" href="/a"/>
            <link rel="enclosure" href="/a.mp3" length="3"/><category term="sea" label="Sea life"/>
            <author><name>Day</name><email>d@h.example</email><uri>urn:day</uri></author>
            <content type="html">&lt;p>Hi</content>""");
    assertThat(values(entry))
        .containsExactlyInAnyOrder(
            "guid=urn:a",
            "title=The <b>tag</b>",
            "updated=u",
            "published=p",
            "link=https://feeds.example/a",
            "link[replies]=https://feeds.example/r",
            "link[replies]@thr:count=2",
            "categories=sea",
            "category@label=Sea life",
            "author=Day",
            "author_email=d@h.example",
            "author/uri=urn:day",
            "content=<p>Hi");
    assertThat(entry.enclosures())
        .containsExactly(new Enclosure("https://feeds.example/a.mp3", null, 3L));
  }

  @Test
  void anHtmlTitleBecomesPlainText() {
    assertThat(values(atomEntry("<title type='html'>&lt;em>Salt&lt;/em> &amp;amp; tar</title>")))
        .containsExactly("title=Salt & tar");
  }

  @Test
  void xhtmlLosesItsWrapperAndItsPrefix() {
    Entry entry =
        atomEntry(
            """
            <content type="xhtml" xmlns:h="http://www.w3.org/1999/xhtml">
              <h:div><h:p class="x">1 &lt; 2<h:br/></h:p></h:div>
            </content>""");
    assertThat(values(entry)).containsExactly("content=<p class=\"x\">1 &lt; 2<br/></p>");
  }

  @Test
  void linksResolveAgainstEveryXmlBaseInTurn() {
    Entry entry =
        only(
            "<feed xml:base='https://h.example/blog/'><entry xml:base='2026/03/'>"
                + "<link href='../a'/></entry></feed>");
    assertThat(values(entry)).containsExactly("link=https://h.example/blog/2026/a");
  }

  @Test
  void theLinkIsTheAlternateThatIsAPage() {
    Entry entry = atomEntry("<link type='application/pdf' href='/a.pdf'/><link href='/a'/>");
    assertThat(values(entry))
        .contains("link=https://feeds.example/a", "link[alternate]=https://feeds.example/a.pdf");
  }

  @Test
  void atom03HasOtherDatesAndEncodedContent() {
    Entry entry =
        only(
            """
            <feed version="0.3" xmlns="http://purl.org/atom/ns#"><entry><issued>i</issued>
            <modified>m</modified><title mode="escaped" type="text/html">&lt;b>One&lt;/b></title>
            <content mode="base64" type="text/html">PHA+SGk8L3A+</content></entry></feed>""");
    assertThat(values(entry))
        .containsExactlyInAnyOrder("published=i", "updated=m", "title=One", "content=<p>Hi</p>");
  }

  @Test
  void anEntryInheritsTheAuthorOfItsSourceOrItsFeed() {
    String feed =
        atom(
            """
            <author><name>Desk</name></author><entry><id>a</id></entry>
            <entry><id>b</id><source><author><name>Wire</name></author></source></entry>""");
    assertThat(entries(feed))
        .extracting(entry -> entry.first(Entry.AUTHOR))
        .containsExactly("Desk", "Wire");
  }

  @Test
  void aLoneEntryWithAPrefixIsAFeed() {
    assertThat(
            values(only("<a:entry xmlns:a='http://www.w3.org/2005/Atom'><a:id>x</a:id></a:entry>")))
        .containsExactly("guid=x");
  }

  @Test
  void theFeedsOwnLinksLeadToItsArchive() {
    Document document =
        parse(
            atom(
                """
                <link rel="prev-archive" href="2025"/><generator uri="urn:b">Blogger</generator>
                <o:startIndex xmlns:o="http://a9.com/-/spec/opensearchrss/1.0/">26</o:startIndex>
                <entry><link rel="next" href="/not-this"/></entry>"""));
    assertThat(((Document.Posts) document).links())
        .isEqualTo(
            new Document.Links(
                null, "https://feeds.example/harbour/2025", "Blogger urn:b", 26, Duration.ZERO));
  }
}
