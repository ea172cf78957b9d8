package io.feedberg.parse.records;

import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import io.feedberg.config.FeedException;
import io.feedberg.parse.Document;
import io.feedberg.parse.Label;
import io.feedberg.parse.Text;
import java.io.IOException;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a JSON document's first object shows of its layout: a feed, an envelope, or a record. */
public final class JsonOutline {
  /** How deep to look for an array of records, to suggest as {@code items}. */
  private static final int DEPTH = 4;

  private static final Set<String> FEED_MEMBERS = Set.of("feed_url", "home_page_url");
  private static final Pattern RECORD_LINE = Pattern.compile("(?m)^\\{.*}\\s*$");

  private final Text text;
  private boolean isArray;
  private boolean hasFeedVersion;
  private boolean hasFeedMember;
  private boolean hasItems;
  private boolean hasKey;
  private boolean onOneLine;
  private boolean followed;
  private @Nullable String arrayOfObjects;
  private @Nullable JsonProcessingException failure;

  private JsonOutline(Text text) {
    this.text = text;
  }

  /** Reads nothing where the feed's {@code items} setting already gives the layout. */
  public static JsonOutline of(Text text) {
    JsonOutline outline = new JsonOutline(text);
    if (text.feed().items() == null) {
      outline.read();
    }
    return outline;
  }

  /** The end of a message, which tells where the records seem to be, if anywhere. */
  static String advice(Text text) {
    JsonOutline outline = new JsonOutline(text);
    outline.read();
    return outline.advice();
  }

  private String advice() {
    return arrayOfObjects == null ? "" : "; try `items: " + arrayOfObjects + "`";
  }

  public boolean isJsonFeed() {
    boolean labelled = Label.JSON_FEED.isOn(text);
    return hasFeedVersion || (hasItems && !followed && (hasFeedMember || labelled));
  }

  /**
   * The document as records.
   *
   * @throws FeedException if it is one object, and nothing tells where in it the records are
   */
  public Document.Records records() {
    if (text.feed().items() != null || isArray) {
      return new JsonRecords(text);
    }
    if (failure != null && !onOneLine) {
      if (RECORD_LINE.matcher(text.head()).results().anyMatch(line -> line.start() > 0)) {
        return new JsonLines(text);
      }
      throw JsonParsers.failure(failure);
    }
    if (followed || Label.saysJsonLines(text) || (hasKey && arrayOfObjects == null)) {
      return onOneLine ? new JsonLines(text) : new JsonRecords(text);
    }
    throw new FeedException(
        "the JSON is one object: set `items` to the path of its array of records, or to . if it is"
            + " itself the record"
            + advice());
  }

  private void read() {
    try (JsonParser parser = JsonParsers.FACTORY.createParser(text.open())) {
      isArray = parser.nextToken() == JsonToken.START_ARRAY;
      if (parser.hasToken(JsonToken.START_OBJECT)) {
        int line = parser.currentTokenLocation().getLineNr();
        readMembers(parser, KeyNames.of(text.feed()), "", 0);
        onOneLine = parser.currentTokenLocation().getLineNr() == line;
        // Whatever follows, even if it does not parse, makes this one record among several.
        followed = true;
        followed = !hasFeedVersion && parser.nextToken() != null;
      } else if (!isArray) {
        throw new JsonParseException(parser, "a record file starts with { or [");
      }
    } catch (JsonProcessingException e) {
      failure = e;
    } catch (IOException e) {
      throw text.unreadable(e);
    }
  }

  private void readMembers(JsonParser parser, KeyNames key, String prefix, int depth)
      throws IOException {
    while (!hasFeedVersion && parser.nextToken() == JsonToken.FIELD_NAME) {
      String path = prefix + parser.currentName();
      JsonToken value = parser.nextToken();
      hasFeedMember |= FEED_MEMBERS.contains(path);
      if (value == JsonToken.START_ARRAY) {
        readArray(parser, path);
      } else if (value == JsonToken.START_OBJECT && depth < DEPTH) {
        readMembers(parser, key, path + ".", depth + 1);
      } else {
        hasKey = hasKey || key.includes(path);
        hasFeedVersion = path.equals("version") && parser.getText().contains("jsonfeed.org");
        parser.skipChildren();
      }
    }
  }

  private void readArray(JsonParser parser, String path) throws IOException {
    hasItems |= path.equals("items");
    while (parser.nextToken() != JsonToken.END_ARRAY) {
      if (arrayOfObjects == null && parser.hasToken(JsonToken.START_OBJECT)) {
        arrayOfObjects = path;
      }
      parser.skipChildren();
    }
  }
}
