package io.feedberg.parse.records;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import io.feedberg.config.ApiSettings;
import io.feedberg.config.FeedException;
import io.feedberg.parse.Document;
import io.feedberg.parse.Entry;
import io.feedberg.parse.Envelope;
import io.feedberg.parse.Text;
import java.io.IOException;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A JSON array, a page of a JSON API, or objects that follow one another over several lines. */
final class JsonRecords implements Document.Records {

  private final Text text;
  private final Route toItems;
  private final Route toNext;
  private final @Nullable String nextPath;
  private final EnvelopeBuilder envelope = new EnvelopeBuilder();

  JsonRecords(Text text) {
    this.text = text;
    String items = text.feed().items();
    ApiSettings.Paginate paginate = text.feed().api().paginate();
    nextPath = paginate == null ? text.feed().next() : paginate.cursor();
    toItems = items == null ? Route.ROOT : Route.of(items);
    toNext = nextPath == null ? Route.NOWHERE : Route.of(nextPath);
  }

  @Override
  public Envelope envelope() {
    return envelope.build();
  }

  @Override
  public void scan(Predicate<Entry> visitor) {
    try (JsonParser parser = JsonParsers.FACTORY.createParser(text.open())) {
      new Walk(parser, visitor).run();
    } catch (JsonProcessingException e) {
      throw JsonParsers.failure(e);
    } catch (IOException e) {
      throw text.unreadable(e);
    }
  }

  /** One pass over the document. Its methods return false once the visitor has had enough. */
  private final class Walk {
    private final JsonParser parser;
    private final Predicate<Entry> visitor;
    private final JsonFields fields = new JsonFields(text.feed());
    private boolean foundItems;
    private long count;

    Walk(JsonParser parser, Predicate<Entry> visitor) {
      this.parser = parser;
      this.visitor = visitor;
    }

    void run() throws IOException {
      while (parser.nextToken() != null) {
        if (!visit(toItems, toNext)) {
          return;
        }
      }
      if (!foundItems) {
        throw new FeedException(
            "the JSON has nothing at `items: "
                + text.feed().items()
                + "`"
                + JsonOutline.advice(text));
      }
    }

    private boolean visit(Route items, Route nextPage) throws IOException {
      JsonToken token = parser.currentToken();
      if (items.hasArrived()) {
        foundItems = true;
        return visitItems(token);
      }
      if (nextPage.hasArrived()) {
        envelope.next(next(token));
      } else if (token.isStructStart()) {
        return visitChildren(items, nextPage);
      } else {
        envelope.notice(parser);
      }
      return true;
    }

    private boolean visitChildren(Route items, Route nextPage) throws IOException {
      for (int index = 0; !parser.nextToken().isStructEnd(); index++) {
        String name = Integer.toString(index);
        if (parser.hasToken(JsonToken.FIELD_NAME)) {
          name = parser.currentName();
          parser.nextToken();
        }
        if (!visit(items.into(name), nextPage.into(name))) {
          return false;
        }
      }
      return true;
    }

    private boolean visitItems(JsonToken token) throws IOException {
      if (token == JsonToken.START_ARRAY) {
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          if (!visitRecord()) {
            return false;
          }
        }
        return true;
      }
      if (toItems.hasArrived()) {
        return visitRecord();
      }
      if (token != JsonToken.VALUE_NULL) {
        throw new FeedException(
            "`items: " + text.feed().items() + "` is not an array" + JsonOutline.advice(text));
      }
      return true;
    }

    private boolean visitRecord() throws IOException {
      return visitor.test(fields.entry(parser, "entry " + ++count));
    }

    private String next(JsonToken token) throws IOException {
      if (token.isStructStart() || token == JsonToken.VALUE_TRUE) {
        throw new FeedException(
            "`" + nextPath + "` must be the address or the cursor of the next page");
      }
      boolean none = token == JsonToken.VALUE_NULL || token == JsonToken.VALUE_FALSE;
      return none ? "" : parser.getText().strip();
    }
  }
}
