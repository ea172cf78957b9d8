package io.feedberg.conform;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import java.util.List;
import java.util.Map;

/** Writes publishers' text as JSON, which keeps it on one line and its parts apart. */
final class JsonText {
  private static final int EXCERPT_CHARS = 60;
  private static final int RAW_VALUE_CHARS = 2_000;
  private static final int RAW_CHARS = 16_000;

  private JsonText() {}

  /** The start of a value, for a message. */
  static String excerpt(String text) {
    return string(cut(text, EXCERPT_CHARS));
  }

  static String array(List<String> values) {
    return "[" + String.join(",", values.stream().map(JsonText::string).toList()) + "]";
  }

  /** An entry's fields, cut to a size that suits the rejects table. */
  static String object(Map<String, List<String>> fields) {
    StringBuilder json = new StringBuilder("{");
    for (Map.Entry<String, List<String>> field : fields.entrySet()) {
      json.append(json.length() > 1 ? "," : "");
      if (json.length() > RAW_CHARS) {
        return json.append("\"…\":null}").toString();
      }
      json.append(string(cut(field.getKey(), RAW_VALUE_CHARS))).append(':');
      appendValues(json, field.getValue());
    }
    return json.append('}').toString();
  }

  private static void appendValues(StringBuilder json, List<String> values) {
    if (values.size() < 2) {
      json.append(values.isEmpty() ? "null" : string(cut(values.get(0), RAW_VALUE_CHARS)));
      return;
    }
    char separator = '[';
    for (String value : values) {
      json.append(separator);
      if (json.length() > RAW_CHARS) {
        json.append("\"…\"");
        break;
      }
      json.append(string(cut(value, RAW_VALUE_CHARS)));
      separator = ',';
    }
    json.append(']');
  }

  private static String string(String text) {
    StringBuilder json = new StringBuilder(text.length() + 2).append('"');
    JsonStringEncoder.getInstance().quoteAsString(text, json);
    return json.append('"').toString();
  }

  private static String cut(String text, int length) {
    if (text.length() <= length) {
      return text;
    }
    int end = Character.isHighSurrogate(text.charAt(length - 1)) ? length - 1 : length;
    return text.substring(0, end) + "…";
  }
}
