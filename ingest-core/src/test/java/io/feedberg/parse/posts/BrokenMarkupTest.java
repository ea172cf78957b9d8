package io.feedberg.parse.posts;

import static io.feedberg.parse.posts.Samples.entries;
import static io.feedberg.parse.posts.Samples.item;
import static io.feedberg.parse.posts.Samples.only;
import static io.feedberg.parse.posts.Samples.parse;
import static io.feedberg.parse.posts.Samples.rss;
import static io.feedberg.parse.posts.Samples.titles;
import static io.feedberg.parse.posts.Samples.values;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.feedberg.config.FeedException;
import io.feedberg.parse.Document;
import io.feedberg.parse.Documents;
import io.feedberg.parse.Entry;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class BrokenMarkupTest {
  private static final String ONE = "<item><title>One</title><guid>a</guid></item>";
  private static final String TWO = "<item><title>Two</title><guid>b</guid></item>";

  @Test
  void aBareAmpersandNeverStartsAnEntity() {
    assertThat(values(item("<title>A & B</title><link>http://h.example/?p=1&copy=2&reg</link>")))
        .containsExactly("title=A & B", "link=http://h.example/?p=1&copy=2&reg");
  }

  @Test
  void aBareLessThanSignStaysText() {
    assertThat(values(item("<title>1 < 2, (a<b) and x<y too</title><guid>a</guid>")))
        .containsExactly("guid=a", "title=1 < 2, (a<b) and x<y too");
  }

  @Test
  void htmlEntitiesAreDecodedOnceAndCdataIsLeftAlone() {
    assertThat(values(item("<a>&eacute;&check;&amp;lt;&nope;</a><b><![CDATA[&eacute;<é>]]></b>")))
        .containsExactly("a=é✓&lt;&nope;", "b=&eacute;<é>");
  }

  @Test
  void forbiddenCharactersAreDropped() {
    assertThat(values(item("<a>x\u0000\u0001y&#8;\u000bz</a>"))).containsExactly("a=xy\nz");
  }

  @Test
  void lineEndsAreTheSameOnBothPaths() {
    assertThat(values(item("<a b='1\r\n2'>x\r\ny\rz</a>"))).containsExactly("a=x\ny\nz", "a@b=1 2");
  }

  @Test
  void aWarningBeforeTheDocumentAndLitterAfterItAreIgnored() {
    String feed = "<br />\n<b>Warning</b>: x<br>\n<?xml version='1.0'?>" + rss(ONE) + "</div>0.2 s";
    assertThat(titles(entries(feed))).containsExactly("One");
  }

  @Test
  void entriesAfterTheFeedsEndAreSetAside() {
    for (String more :
        List.of(
            rss(TWO),
            "\n<?xml version='1.0'?>" + rss("<link>https://other.example/</link>" + TWO),
            TWO.replace("item", "Item") + "</rss>",
            "<rss><channel>" + TWO,
            Samples.atom("<entry><title>Two</title></entry>"))) {
      assertThat(entries(rss(ONE) + more))
          .as(more)
          .extracting(Entry::fault)
          .containsExactly(
              null, "it stands after the end of the feed, as in files that were joined");
    }
  }

  @Test
  void aPageAfterTheDocumentMayNestAsItLikes() {
    assertThat(titles(entries(rss(ONE) + "<html><feed>" + "<p>x".repeat(1_000))))
        .containsExactly("One");
  }

  @Test
  void aFaultMidwayHandsOverNoEntryTwice() {
    assertThat(titles(entries(rss(ONE + "<item><title>&nbsp;&</title></item>" + TWO))))
        .containsExactly("One", "\u00a0&", "Two");
  }

  @Test
  void anUnclosedFieldGivesBackTheFieldsAfterIt() {
    assertThat(values(item("<title>One</titel><enclosure url='u'><guid>a</guid>")))
        .containsExactly("guid=a", "title=One");
  }

  @Test
  void unclosedHtmlStaysInItsField() {
    String html = "<p>One<p>Two<img src=\"i\"/>three";
    assertThat(values(item("<description>" + html.replace("/>", ">") + "</description>")))
        .containsExactly("summary=" + html);
  }

  @Test
  void anUnclosedEntryOrHeadingGivesBackTheEntriesAfterIt() {
    List<Entry> entries =
        entries(rss("<link>x<item><title>Zero</title><enclosure url='u'/>" + ONE + TWO));
    assertThat(titles(entries)).containsExactly("Zero", "One", "Two");
    assertThat(entries).allMatch(entry -> entry.fault() == null);
  }

  @Test
  void anEntryThatBreaksOffInAWholeDocumentIsFaulty() {
    assertThat(entries(rss("<item><guid>z</guid><description>The whole" + ONE)))
        .extracting(Entry::fault)
        .containsExactly("it is cut off before its end", null);
  }

  @Test
  void aDocumentCutOffAnywhereFailsAndHandsOverOnlyWholeEntries() {
    String feed = rss(ONE + "<item><guid>c</guid><a><![CDATA[x]]></a><b c='d'/></item>" + TWO);
    List<Entry> whole = entries(feed);
    for (int end = 1; end < feed.indexOf("</channel>"); end++) {
      String cut = feed.substring(0, end);
      List<Entry> seen = new ArrayList<>();
      assertThatThrownBy(() -> ((Document.Posts) parse(cut)).scan(seen::add), cut)
          .isInstanceOf(FeedException.class);
      assertThat(seen).as(cut).isSubsetOf(whole);
    }
  }

  @Test
  void aClosedChannelShowsThatNoEntryIsMissing() {
    assertThat(only(rss(ONE).replace("</rss>", "")).first(Entry.TITLE)).isEqualTo("One");
  }

  @Test
  void itemsWithinAnItemAreEntriesOfTheirOwn() {
    String xml =
        "<rss><channel><item><guid>1</guid><item><guid>2</guid><item><guid>3</guid></item></item><item>4 kg</item></item></channel></rss>";
    Document feed =
        Documents.parse(Samples.payload("feed", xml.getBytes(UTF_8), null), Samples.FEED);
    assertThat(Samples.entries(feed))
        .extracting(entry -> entry.fields().toString())
        .containsExactly("{guid=[1], item=[4 kg]}", "{guid=[2]}", "{guid=[3]}");
  }
}
