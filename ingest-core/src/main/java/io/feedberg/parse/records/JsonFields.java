package io.feedberg.parse.records;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.feedberg.config.Contract;
import io.feedberg.config.Feed;
import io.feedberg.config.FeedException;
import io.feedberg.config.FieldType;
import io.feedberg.config.Limits;
import io.feedberg.config.Names;
import io.feedberg.parse.Entry;
import io.feedberg.parse.Nested;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Flattens the records of one JSON document: objects to dotted keys, arrays to repeated values. It
 * also keeps each array and object whole.
 */
final class JsonFields {
  /** Stands for the text of something that is not a record, in an entry that is rejected. */
  static final String TEXT = "_text";

  /** A place in a record. The places form a tree, so that each key is built once. */
  private record Place(String key, Map<String, Place> children, boolean hasOpenKeys) {}

  private final Place root = new Place("", new HashMap<>(), false);
  private int places;
  private Map<String, List<String>> fields = new LinkedHashMap<>();
  private Map<String, Nested> nested = new LinkedHashMap<>();
  private EntrySize size = new EntrySize();
  private int openArrays;

  /** The contract's maps and JSON, whose keys are data and so make no fields. */
  private final Set<String> openNames = new HashSet<>();

  JsonFields(Feed feed) {
    // An id of the whole record is made from the fields.
    if (feed.contract() != null && !feed.key().contains("*")) {
      for (Contract.Term term : feed.contract().fields()) {
        if (term.type() instanceof FieldType.MapOf || term.type() == FieldType.Logical.JSON) {
          openNames.add(Names.of(term.name()));
          term.aliases().forEach(alias -> openNames.add(Names.of(alias)));
        }
      }
    }
  }

  /** Reads the value that the parser stands at. */
  Entry entry(JsonParser parser, String position) throws IOException {
    fields = new LinkedHashMap<>();
    nested = new LinkedHashMap<>();
    size = new EntrySize();
    openArrays = 0;
    if (parser.currentToken() != JsonToken.START_OBJECT) {
      readValue(parser, new Place(TEXT, new HashMap<>(), false));
      return new Entry(position, fields, List.of(), "it is not a JSON object");
    }
    readMembers(parser, root, null);
    return new Entry(position, fields, nested, List.of(), size.fault());
  }

  /** The record's own members are gathered in no object. */
  private void readMembers(JsonParser parser, Place parent, @Nullable Members object)
      throws IOException {
    String prefix = object == null ? "" : ".";
    for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
      Place place = parent.hasOpenKeys() ? parent : parent.children().get(name);
      if (place == null) {
        place = newPlace(parent.key() + prefix + name.replace("\\", "\\\\").replace(".", "\\."));
        parent.children().put(name, place);
      }
      parser.nextToken();
      boolean isRepeat =
          openArrays == 0
              && !place.hasOpenKeys()
              && (nested.containsKey(place.key())
                  || (parser.currentToken().isStructStart() && fields.containsKey(place.key())));
      Object value = readValue(parser, place);
      if (isRepeat) {
        // Only the fields have all the values of a name that comes twice.
        nested.remove(place.key());
      }
      if (object != null && size.admitsNode()) {
        object.add(name, value);
      }
    }
  }

  private @Nullable Object readValue(JsonParser parser, Place place) throws IOException {
    JsonToken token = parser.currentToken();
    if (token == JsonToken.START_OBJECT) {
      Members object = new Members();
      readMembers(parser, place, object);
      return keep(place, Nested.Kind.OBJECT, object.values());
    } else if (token == JsonToken.START_ARRAY) {
      return keep(place, Nested.Kind.ARRAY, readElements(parser, place));
    } else if (token == JsonToken.VALUE_NULL) {
      add(place.key(), "");
      return null;
    }
    String text = parser.getText();
    add(place.key(), text);
    return token == JsonToken.VALUE_STRING ? text : new Nested.Literal(text);
  }

  private Object keep(Place place, Nested.Kind kind, Object value) {
    if (openArrays == 0) {
      nested.put(place.key(), new Nested(kind, value, null));
    }
    return value;
  }

  private List<@Nullable Object> readElements(JsonParser parser, Place place) throws IOException {
    List<@Nullable Object> elements = new ArrayList<>();
    openArrays++;
    while (parser.nextToken() != JsonToken.END_ARRAY) {
      Object element = readValue(parser, place);
      if (size.admitsNode()) {
        elements.add(element);
      }
    }
    openArrays--;
    if (elements.isEmpty()) {
      add(place.key(), "");
    }
    return elements;
  }

  private void add(String key, String value) {
    if (value.isEmpty() || !size.admits(value.length())) {
      fields.putIfAbsent(key, List.of());
    } else {
      fields.merge(key, List.of(value), Header::joined);
    }
  }

  private Place newPlace(String key) {
    if (++places > Limits.FIELDS) {
      throw new FeedException(Header.TOO_MANY);
    }
    if (key.length() > Limits.FIELD_NAME_CHARS) {
      throw new FeedException(
          "a field's name has more than " + Limits.FIELD_NAME_CHARS + " characters");
    }
    return new Place(
        key, new HashMap<>(), !openNames.isEmpty() && openNames.contains(Names.of(key)));
  }
}
