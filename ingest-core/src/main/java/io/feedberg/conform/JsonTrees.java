package io.feedberg.conform;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import io.feedberg.config.Limits;
import io.feedberg.parse.Nested;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The trees of {@link Nested} values as JSON text, which is how a row carries them. */
public final class JsonTrees {
  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
          .streamReadConstraints(
              StreamReadConstraints.builder().maxNameLength(Limits.ENTRY_CHARS).build())
          .build();

  private JsonTrees() {}

  public static String write(@Nullable Object tree) {
    StringBuilder json = new StringBuilder();
    write(tree, json);
    return json.toString();
  }

  private static void write(@Nullable Object tree, StringBuilder json) {
    String separator = "";
    if (tree instanceof List<?> list) {
      json.append('[');
      for (Object element : list) {
        write(element, json.append(separator));
        separator = ",";
      }
      json.append(']');
    } else if (tree instanceof Map<?, ?> map) {
      json.append('{');
      for (Map.Entry<?, ?> member : map.entrySet()) {
        write(member.getKey(), json.append(separator));
        write(member.getValue(), json.append(':'));
        separator = ",";
      }
      json.append('}');
    } else if (tree instanceof String text) {
      JsonStringEncoder.getInstance().quoteAsString(text, json.append('"'));
      json.append('"');
    } else {
      json.append(tree);
    }
  }

  /** Reads what {@link #write} wrote. */
  public static @Nullable Object read(String json) {
    try {
      return parse(json);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static boolean isJson(String text) {
    try {
      parse(text);
      return true;
    } catch (IOException other) {
      return false;
    }
  }

  /** The array or object that a cell's text spells, or else the text. */
  static @Nullable Object readIfNested(String text) {
    return (text.startsWith("[") || text.startsWith("{")) && isJson(text) ? read(text) : text;
  }

  private static @Nullable Object parse(String json) throws IOException {
    try (JsonParser parser = FACTORY.createParser(json)) {
      if (parser.nextToken() != null) {
        Object tree = value(parser);
        if (parser.nextToken() == null) {
          return tree;
        }
      }
      throw new JsonParseException(parser, "not one JSON value");
    }
  }

  private static @Nullable Object value(JsonParser parser) throws IOException {
    return switch (parser.currentToken()) {
      case START_ARRAY -> {
        List<@Nullable Object> list = new ArrayList<>();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          list.add(value(parser));
        }
        yield list;
      }
      case START_OBJECT -> {
        Map<String, @Nullable Object> map = new LinkedHashMap<>();
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
          parser.nextToken();
          map.put(name, value(parser));
        }
        yield map;
      }
      case VALUE_NULL -> null;
      case VALUE_STRING -> parser.getText();
      default -> new Nested.Literal(parser.getText());
    };
  }
}
