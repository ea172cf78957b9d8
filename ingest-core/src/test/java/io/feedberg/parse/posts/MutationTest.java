package io.feedberg.parse.posts;

import static io.feedberg.parse.posts.Samples.FEED;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.luben.zstd.Zstd;
import io.feedberg.config.Feed;
import io.feedberg.config.FeedException;
import io.feedberg.config.FileLayout;
import io.feedberg.config.Secrets;
import io.feedberg.conform.Dates;
import io.feedberg.parse.Document;
import io.feedberg.parse.Documents;
import io.feedberg.parse.Entry;
import io.feedberg.source.Archives;
import io.feedberg.source.Content;
import io.feedberg.source.Download;
import io.feedberg.source.Payload;
import io.feedberg.source.SourceFile;
import io.feedberg.source.http.Referrer;
import io.feedberg.testing.Zips;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Instant;
import java.time.ZoneId;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Damages good input at random. {@code -Dmutations=100000 -Dseed=7} runs more, and others. */
@Timeout(value = 20, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class MutationTest {
  private static final int MUTATIONS = Integer.getInteger("mutations", 4_000);

  private record Original(String fileName, String text, Feed feed) {
    Original(String fileName, String text) {
      this(fileName, text, FEED);
    }
  }

  private static final String SHEET =
      Zips.row(1, "id", "at", "n")
          + Zips.row(
              2,
              "<c r='A2' t='s'><v>0</v></c>",
              "<c r='B2' s='2'><v>46083.5</v></c>",
              "<c r='C2' s='5'><f t='shared' ref='C2:C3' si='0'>B2</f><v>1.5</v></c>");

  private static final List<Original> DOCUMENTS =
      List.of(
          new Original(
              "feed.rss",
              """
              <?xml version="1.0" encoding="UTF-8"?><!DOCTYPE rss [<!ENTITY p "Port">]>
              <rss version="2.0" xmlns:m="http://search.yahoo.com/mrss/"><channel>
              <link>https://h.example/</link><atom:link rel="next" href="?p=2"/>
              <item><guid isPermaLink="false">a</guid><title>Marée &amp; <b>tar</b></title>
              <link>/a</link><author>d@h.example (Day)</author><category domain="d">sea</category>
              <enclosure url="a.mp3" length="12" type="audio/mpeg"/><pubDate>2 Mar 2026</pubDate>
              <m:group><m:content url="u"/></m:group><description><![CDATA[<p>Hi]]></description></item>
              <item><title>&p; &#233;</title></item></channel></rss>"""),
          new Original(
              "feed.rdf",
              """
              <rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://purl.org/rss/1.0/">
              <channel><link>https://h.example/</link></channel>
              <item rdf:about="urn:a"><title>One</title><dc:date>2026-03-02</dc:date></item></rdf:RDF>"""),
          new Original(
              "feed.atom",
              """
              <feed xmlns="http://www.w3.org/2005/Atom" xml:base="https://h.example/b/">
              <author><name>Desk</name></author><link rel="self" href="feed"/><generator>G</generator>
              <opensearch:startIndex>26</opensearch:startIndex>
              <entry xml:base="../c/"><id>urn:a</id><title type="html">&lt;i>One&lt;/i></title>
              <link href="a"/><link rel="enclosure" href="//h.example:80/e" length="3"/><category term="t"/>
              <content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml"><p>Hi<br/></p></div></content>
              </entry><entry><id>b</id><summary mode="base64">SGk=</summary></entry></feed>"""),
          new Original(
              "feeds.opml",
              "<opml><body><outline text='a'><outline xmlUrl='feed://h.example/'/></outline></body></opml>"),
          new Original(
              "page.html",
              "<!doctype html><html><head><meta charset=utf-8><base href=/b/>"
                  + "<link rel=alternate type=application/rss+xml href=feed></head></html>"),
          new Original(
              "feed.json",
              """
              {"version": "https://jsonfeed.org/version/1.1", "next_url": "?p=2", "items": [
              {"id": 7, "url": "/a", "title": "Mar\\u00e9e", "tags": ["sea"], "authors": [{"name": "Day"}],
              "attachments": [{"url": "a.mp3", "size_in_bytes": 3}], "_x": {"y": [1.5e3, null]}}, {"id": "b"}]}"""),
          new Original(
              "stock.csv", "id,name,price\r\n1,\"Rope, \"\"tarred\"\"\",2.50\r\n2,Marée,\r\n"),
          new Original(
              "stock.txt",
              "A|\"6\\\" cleat\"|NULL\nB|a\\|b|3\nEND\n",
              FEED.toBuilder()
                  .layout(
                      l ->
                          l.header(FileLayout.NO_HEADER)
                              .escape(FileLayout.Escape.BACKSLASH)
                              .skipFooter(1)
                              .nullValues(List.of("NULL")))
                  .build()),
          new Original(
              "stock.xml",
              "<c xmlns:g='g'><p sku='A'><g:n>Marée <b>&amp;</b></g:n></p><p><![CDATA[x]]></p></c>",
              FEED.toBuilder().items("/c/p").build()),
          new Original(
              "stock.json", "[{\"id\": 1, \"at\": {\"x\": [1, 2]}}, {\"id\": 2, \"n\": null}]"),
          new Original(
              "orders.json",
"""
{"meta": {"total": 3, "has_more": true, "cursor": {"next": "c2"}}, "data": [{"id": 1}],
 "links": [{"rel": "next", "href": "?p=2"}], "next_page": {"offset": "x"}, "pages": 2}""",
              FEED.toBuilder().items("data").next("meta.cursor.next").build()),
          new Original(
              "stock.jsonl", "{\"id\": 1, \"name\": \"Rope\"}\n{\"id\": 2, \"ok\": true}\n"));

  private static final List<String> DATES =
      List.of(
          "Mon, 02 Mar 2026 09:00:00 GMT",
          "2026-03-02T14:35:10.492186+02:00",
          "Sept 3rd, 2026 4:05 PM EST",
          "2026/1/10 7:00",
          "31.12.2026",
          "20260302T090000Z",
          "1772442000");

  private static final List<String> SPLINTERS =
      List.of(
          "<",
          ">",
          "</",
          "/>",
          "&",
          "&#",
          "&#x110000;",
          "&#xD800;",
          "<![CDATA[",
          "]]>",
          "<!--",
          "<?",
          "<item>",
          "</item>",
          "</entry>",
          "<html>",
          " xmlns:='' ",
          " xml:base='%:[' ",
          "\"",
          "'",
          "\\",
          "{",
          "}",
          "[",
          "]",
          ",",
          ":",
          "-",
          "+",
          "\r",
          "\n",
          "\0",
          "null",
          "99999999999999999999");

  private final Random random = new Random(Long.getLong("seed", 1));

  @Test
  void aDamagedDocumentGivesEntriesOrARefusalInOneLine() {
    int read = 0;
    for (int i = 0; i < MUTATIONS; i++) {
      Original original = pick(DOCUMENTS);
      String damaged = damage(new String(original.text().getBytes(UTF_8), ISO_8859_1));
      try {
        read(
            Samples.payload(original.fileName(), damaged.getBytes(ISO_8859_1), null),
            original.feed());
        read++;
      } catch (FeedException refusal) {
        assertThat(refusal.getMessage()).as(damaged).isNotBlank().doesNotContain("\n");
      } catch (RuntimeException | AssertionError crash) {
        throw new AssertionError("mutation " + i + ": " + damaged, crash);
      }
    }
    assertThat(read).as("documents still read").isBetween(MUTATIONS / 10, MUTATIONS * 9 / 10);
  }

  @Test
  void aDamagedDateGivesAnInstantOrNone() {
    int read = 0;
    for (int i = 0; i < MUTATIONS; i++) {
      String damaged = damage(pick(DATES));
      try {
        Instant instant = Dates.parse(damaged, ZoneId.of("Europe/Paris"));
        read += instant == null ? 0 : 1;
      } catch (RuntimeException crash) {
        throw new AssertionError("mutation " + i + ": " + damaged, crash);
      }
    }
    assertThat(read).as("dates still read").isBetween(1, MUTATIONS - 1);
  }

  @Test
  void aDamagedWorkbookGivesEntriesOrARefusalInOneLine() {
    assertReadOrRefused(
        () -> {
          Object[] parts = Zips.workbookParts(SHEET);
          int part = random.nextBoolean() ? 1 : 1 + 2 * random.nextInt(parts.length / 2);
          parts[part] = damage((String) parts[part]);
          return Zips.zip(parts);
        });
  }

  @Test
  void aDamagedArchiveGivesEntriesOrARefusalInOneLine() throws IOException {
    byte[] csv = "id,n\n1,2\n".repeat(20).getBytes(UTF_8);
    ByteArrayOutputStream bzip2 = new ByteArrayOutputStream();
    try (OutputStream out = new BZip2CompressorOutputStream(bzip2)) {
      out.write(csv);
    }
    List<byte[]> archives =
        List.of(
            Zips.zip("a.csv", csv, "b/c.csv", csv),
            Zips.workbook(SHEET),
            Zstd.compress(csv),
            bzip2.toByteArray());
    assertReadOrRefused(() -> damage(new String(pick(archives), ISO_8859_1)).getBytes(ISO_8859_1));
  }

  private void assertReadOrRefused(Supplier<byte[]> damaged) {
    int read = 0;
    for (int i = 0; i < MUTATIONS / 8; i++) {
      byte[] bytes = damaged.get();
      try (Download download =
              Download.ofFile(
                  "a.csv", Content.read(new ByteArrayInputStream(bytes)), Referrer.LOCAL);
          Archives archives = new Archives()) {
        Optional<List<SourceFile>> members =
            archives.members(download, FEED, Secrets.NONE, Instant.EPOCH);
        if (members.isEmpty()) {
          read(download.payload(Secrets.NONE), FEED);
        }
        members
            .orElse(List.of())
            .forEach(member -> read(member.read().payload(Secrets.NONE), FEED));
        read++;
      } catch (FeedException | EOFException refusal) {
        assertThat(String.valueOf(refusal.getMessage())).isNotBlank().doesNotContain("\n");
      } catch (IOException | RuntimeException | AssertionError crash) {
        throw new AssertionError("mutation " + i + ": " + HexFormat.of().formatHex(bytes), crash);
      }
    }
    assertThat(read).as("files still read").isBetween(1, MUTATIONS / 8 - 1);
  }

  private static void read(Payload payload, Feed feed) {
    Document document = Documents.parse(payload, feed);
    if (document instanceof Document.Entries) {
      for (Entry entry : Samples.entries(document)) {
        entry.fields().values().forEach(values -> assertThat(values).doesNotContain(""));
      }
    }
    if (document instanceof Document.Posts posts) {
      assertThat(posts.links()).isNotNull();
    }
  }

  /** Each character of the text stands for one byte. */
  private String damage(String text) {
    StringBuilder bytes = new StringBuilder(text);
    for (int wounds = 1 + random.nextInt(4); wounds > 0 && !bytes.isEmpty(); wounds--) {
      int start = random.nextInt(bytes.length());
      int end = Math.min(bytes.length(), start + 1 + random.nextInt(1 + bytes.length() / 16));
      switch (random.nextInt(12)) {
        case 0 -> bytes.setLength(start);
        case 1 -> bytes.setCharAt(start, (char) random.nextInt(256));
        case 2, 3 -> bytes.setCharAt(start, (char) random.nextInt(128));
        case 4, 5 -> bytes.delete(start, end);
        case 6 -> bytes.insert(random.nextInt(bytes.length()), bytes.substring(start, end));
        case 7 -> bytes.insert(start, bytes.substring(start, end).repeat(random.nextInt(300)));
        default -> bytes.insert(start, pick(SPLINTERS));
      }
    }
    return bytes.toString();
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
