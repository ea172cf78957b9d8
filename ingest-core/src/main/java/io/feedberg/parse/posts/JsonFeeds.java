package io.feedberg.parse.posts;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import io.feedberg.config.FeedException;
import io.feedberg.config.Limits;
import io.feedberg.parse.Document;
import io.feedberg.parse.Entry;
import io.feedberg.parse.Text;
import io.feedberg.parse.posts.markup.Bounds;
import io.feedberg.parse.posts.markup.Node;
import java.io.IOException;
import java.io.Reader;
import java.io.StringWriter;
import java.time.Duration;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** Reads JSON Feed 1.0 and 1.1. */
public final class JsonFeeds {
  private static final int HEADING_CHARS = 1 << 16;
  private static final Set<String> HEADINGS =
      Set.of("feed_url", "home_page_url", "next_url", "author", "authors");
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .enable(JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS)
          .enable(JsonReadFeature.ALLOW_TRAILING_COMMA)
          .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
          .streamReadConstraints(
              StreamReadConstraints.builder().maxStringLength(2 * Limits.ENTRY_CHARS).build())
          .build();

  private JsonFeeds() {}

  /**
   * Reads what the feed says about itself, which may follow its items.
   *
   * @throws FeedException if the document is not whole JSON with a list of items
   */
  public static Document.Posts parse(Text text) {
    Node headings = new Node("feed");
    read(text, json -> readHeadings(json, headings));
    String address = Addresses.of(text.payload());
    String self = Addresses.resolve(address, headings.text("feed_url"));
    String base = Addresses.firstWeb(address, self, headings.text("home_page_url"));
    String next = Addresses.resolve(base, headings.text("next_url"));
    return new JsonPosts(
        text,
        new JsonItems(base, JsonItems.takeAuthors(headings)),
        new Document.Links(Channel.orNull(self), Channel.orNull(next), null, null, Duration.ZERO));
  }

  private static void readHeadings(JsonParser json, Node headings) throws IOException {
    JsonTree tree = new JsonTree(json, HEADING_CHARS);
    int lists = 0;
    while (json.nextToken() == JsonToken.FIELD_NAME) {
      String name = json.currentName();
      JsonToken value = json.nextToken();
      lists += name.equals("items") && value == JsonToken.START_ARRAY ? 1 : 0;
      if (HEADINGS.contains(name)) {
        tree.readValue(headings, name);
      } else {
        json.skipChildren();
      }
    }
    if (lists != 1) {
      throw new FeedException(
          "the JSON Feed has " + (lists == 0 ? "no" : "more than one") + " list of `items`");
    } else if (textAfter(json).contains("\"items\"")) {
      throw new FeedException(
          "more items follow the end of the JSON Feed: load each as a file of its own");
    }
  }

  /** It need not be JSON: servers and caches leave litter there. */
  private static String textAfter(JsonParser json) throws IOException {
    StringWriter rest = new StringWriter();
    json.releaseBuffered(rest);
    IOUtils.copyLarge((Reader) json.getInputSource(), rest, 0, HEADING_CHARS);
    return rest.toString();
  }

  @FunctionalInterface
  private interface Pass {
    void over(JsonParser json) throws IOException;
  }

  private static void read(Text text, Pass pass) {
    try (JsonParser json = JSON.createParser(text.open())) {
      try {
        if (json.nextToken() != JsonToken.START_OBJECT) {
          throw new FeedException("the document is not a JSON Feed: it is not an object");
        }
        pass.over(json);
      } catch (JsonProcessingException e) {
        throw refusal(json, e);
      }
    } catch (IOException e) {
      throw text.unreadable(e);
    }
  }

  /** Jackson's own messages quote the document, and run to several lines. */
  private static FeedException refusal(JsonParser json, JsonProcessingException cause) {
    Bounds.checkDepth(json.getParsingContext().getNestingDepth());
    if (cause.getOriginalMessage().contains("end-of-input")) {
      return Bounds.cutOff();
    }
    String problem =
        cause instanceof StreamConstraintsException
            ? "has a name or a value past the limit on its length"
            : "is not valid JSON";
    return new FeedException(
        "the JSON Feed " + problem + ", at line " + json.currentLocation().getLineNr(), cause);
  }

  private record JsonPosts(Text text, JsonItems items, Document.Links links)
      implements Document.Posts {

    @Override
    public void scan(Predicate<Entry> visitor) {
      read(text, json -> scanItems(json, visitor));
    }

    private void scanItems(JsonParser json, Predicate<Entry> visitor) throws IOException {
      while (json.nextToken() != JsonToken.START_ARRAY || !"items".equals(json.currentName())) {
        json.skipChildren();
      }
      Bounds keys = new Bounds();
      boolean wanted = true;
      for (int number = 1; wanted && json.nextToken() != JsonToken.END_ARRAY; number++) {
        PostDraft draft = new PostDraft(keys);
        String fault = readItem(json, draft);
        if (!draft.isEmpty() || fault != null) {
          wanted = visitor.test(draft.toEntry(number, fault));
        }
      }
    }

    /** Gives the item's fault, if it has one. */
    private @Nullable String readItem(JsonParser json, PostDraft draft) throws IOException {
      JsonTree tree = new JsonTree(json, Limits.ENTRY_CHARS);
      Node item = new Node("item");
      boolean isObject = json.currentToken() == JsonToken.START_OBJECT;
      if (isObject) {
        tree.readMembers(item);
      } else {
        tree.readValue(item, "value");
      }
      items.read(item, draft);
      if (tree.oversized()) {
        return Bounds.OVERSIZED;
      }
      return isObject || draft.isEmpty() ? null : "it is not a JSON object";
    }
  }
}
