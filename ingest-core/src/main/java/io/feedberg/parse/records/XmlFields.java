package io.feedberg.parse.records;

import io.feedberg.config.Limits;
import io.feedberg.parse.Entry;
import io.feedberg.parse.posts.markup.Bounds;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Flattens one XML record: {@code @sku}, {@code name}, {@code price@currency}, {@code size/width}.
 */
final class XmlFields {
  /** An element that has not ended, and where its text starts. */
  private static final class Open {
    final String key;
    final int start;
    boolean hasText;
    boolean hasChildren;

    Open(String key, int start) {
      this.key = key;
      this.start = start;
    }
  }

  private final Bounds keys;
  private final Map<String, List<String>> fields = new LinkedHashMap<>();
  private final EntrySize size = new EntrySize();
  private final Deque<Open> open = new ArrayDeque<>();
  private final StringBuilder text = new StringBuilder();

  XmlFields(Bounds keys) {
    this.keys = keys;
  }

  void open(String name, Map<String, String> attributes) {
    Open parent = open.peek();
    String key = "";
    if (parent != null) {
      parent.hasChildren = true;
      key = parent.key.isEmpty() ? name : parent.key + "/" + name;
    }
    open.push(new Open(key, text.length()));
    for (Map.Entry<String, String> attribute : attributes.entrySet()) {
      if (!isSyntax(attribute.getKey())) {
        put(key + "@" + XmlPath.localName(attribute.getKey()), attribute.getValue().strip());
      }
    }
  }

  void add(String piece) {
    open.element().hasText |= !piece.isBlank();
    if (text.length() <= Limits.ENTRY_CHARS) {
      text.append(piece);
    }
  }

  /** Text with tags in it is one value, without the tags. Returns whether the record has ended. */
  boolean close() {
    Open ended = open.pop();
    if (ended.hasText) {
      put(
          open.isEmpty() ? "#text" : ended.key,
          size.fault() == null ? text.substring(ended.start).strip() : "");
    } else if (!ended.hasChildren && !open.isEmpty()) {
      put(ended.key, "");
    }
    return open.isEmpty();
  }

  Entry toEntry(String position) {
    return new Entry(
        position,
        fields,
        List.of(),
        text.length() > Limits.ENTRY_CHARS ? EntrySize.TOO_LARGE : size.fault());
  }

  private void put(String key, String value) {
    keys.admit(key);
    if (value.isEmpty() || !size.admits(value.length())) {
      fields.putIfAbsent(key, List.of());
    } else {
      fields.merge(key, List.of(value), Header::joined);
    }
  }

  private static boolean isSyntax(String attribute) {
    return attribute.equals("xmlns")
        || attribute.startsWith("xmlns:")
        || attribute.startsWith("xsi:")
        || attribute.equals("xml:space");
  }
}
