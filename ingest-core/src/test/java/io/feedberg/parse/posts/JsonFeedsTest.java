package io.feedberg.parse.posts;

import static io.feedberg.parse.posts.Samples.FEED;
import static io.feedberg.parse.posts.Samples.entries;
import static io.feedberg.parse.posts.Samples.payload;
import static io.feedberg.parse.posts.Samples.values;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.feedberg.config.Limits;
import io.feedberg.parse.Document;
import io.feedberg.parse.Enclosure;
import io.feedberg.parse.Entry;
import io.feedberg.parse.Text;
import java.util.List;
import org.junit.jupiter.api.Test;

class JsonFeedsTest {
  private static Document.Posts parse(String json) {
    return JsonFeeds.parse(Text.of(payload(json), FEED));
  }

  private static List<Entry> items(String items) {
    return entries(parse("{\"items\": [" + items + "]}"));
  }

  @Test
  void anItemFillsTheStandardFieldsAndKeepsTheRest() {
    Entry entry =
        items(
                """
                {"id": 7, "url": "/a", "title": "<b>", "content_html": "<p>Hi", "content_text": "Hi",
                 "date_published": "p", "date_modified": "m", "tags": ["sea", ""], "summary": null,
                 "authors": [{"name": "Day", "url": "urn:d"}, {"name": "Night"}], "link": "x",
                 "attachments": [{"url": "/a.mp3", "size_in_bytes": 3, "title": "Part"}],
                 "_ext": {"views": 1.50, "at": [{"x": true}, {"x": false}]}, "_ext.views": 2}""")
            .get(0);
    assertThat(values(entry))
        .containsExactlyInAnyOrder(
            "guid=7",
            "link=https://feeds.example/a",
            "title=<b>",
            "content=<p>Hi",
            "content_text=Hi",
            "published=p",
            "updated=m",
            "categories=sea",
            "author=Day, Night",
            "authors.url=urn:d",
            "other link=x",
            "attachments.title=Part",
            "_ext.views=1.50",
            "_ext.at.x=true",
            "_ext.at.x=false",
            "_ext\\.views=2");
    assertThat(entry.enclosures())
        .containsExactly(new Enclosure("https://feeds.example/a.mp3", null, 3L));
  }

  @Test
  void whatTheFeedSaysOfItselfMayFollowItsItems() {
    Document.Posts posts =
        parse(
            """
            \ufeff{"_x": {"items": []}, "items": [{"id": "a"}, {"id": "b", "author": {"name": "Day"}},],
             "author": {"name": "Desk"}, "next_url": "?page=2"}""");
    assertThat(entries(posts))
        .extracting(entry -> entry.first(Entry.AUTHOR))
        .containsExactly("Desk", "Day");
    assertThat(posts.links().next()).isEqualTo("https://feeds.example/harbour/feed?page=2");
  }

  @Test
  void aBadItemIsFaultyAndTheOthersLoad() {
    String huge = "{\"id\": 1, \"title\": \"" + "x".repeat(Limits.ENTRY_CHARS) + "\"}";
    assertThat(items(huge + ", \"text\", null, {\"id\": 2}"))
        .extracting(Entry::fault)
        .containsExactly(
            "it is larger than the limit of 8388608 characters", "it is not a JSON object", null);
  }

  @Test
  void furtherItemsAreNeverPassedOver() {
    String feed = "{\"items\": [{\"id\": 1}]}";
    for (String between : List.of("", ",", "\n<!-- cached -->")) {
      assertThatThrownBy(() -> parse(feed + between + feed))
          .hasMessageContaining("a file of its own");
    }
    assertThatThrownBy(() -> parse("{\"items\": [], \"items\": [{\"id\": 1}]}"))
        .hasMessageContaining("more than one");
    for (String litter : List.of("<!-- cached -->", "[12-Mar-2026] Warning", "{\"ms\": 12}")) {
      assertThat(entries(parse(feed + litter))).hasSize(1);
    }
  }

  @Test
  void aDocumentThatCannotBeReadSaysWhy() {
    assertThatThrownBy(() -> parse("{\"items\": [{\"id\": \"a")).hasMessageContaining("cut off");
    assertThatThrownBy(() -> parse("{\"items\":\n[{id}]}")).hasMessageContaining("line 2");
    assertThatThrownBy(() -> parse("{\"title\": \"x\"}")).hasMessageContaining("`items`");
    assertThatThrownBy(() -> items("[".repeat(5000))).hasMessageContaining("nested deeper");
  }
}
