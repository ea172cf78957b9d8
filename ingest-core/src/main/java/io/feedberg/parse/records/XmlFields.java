package io.feedberg.parse.records;

import io.feedberg.config.Limits;
import io.feedberg.parse.Entry;
import io.feedberg.parse.Nested;
import io.feedberg.parse.posts.markup.Bounds;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Flattens one XML record: {@code @sku}, {@code name}, {@code price@currency}, {@code size/width}.
 * It also keeps whole each element that is repeated or has more than text.
 */
final class XmlFields {
  /** An element that has not ended, and where its text starts. */
  private static final class Open {
    final String name;
    final String key;
    final int start;
    final Members members = new Members();
    boolean hasText;
    boolean hasChildren;

    Open(String name, String key, int start) {
      this.name = name;
      this.key = key;
      this.start = start;
    }
  }

  private final Bounds keys;
  private final Map<String, List<String>> fields = new LinkedHashMap<>();
  private final Map<String, Nested> nested = new LinkedHashMap<>();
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
    open.push(new Open(name, key, text.length()));
    for (Map.Entry<String, String> attribute : attributes.entrySet()) {
      if (!isSyntax(attribute.getKey())) {
        String member = "@" + XmlPath.localName(attribute.getKey());
        String value = attribute.getValue().strip();
        put(key + member, value);
        if (parent != null) {
          open.element().members.add(member, value);
        }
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
    String value = ended.hasText && size.fault() == null ? text.substring(ended.start).strip() : "";
    if (ended.hasText || (!ended.hasChildren && !open.isEmpty())) {
      put(open.isEmpty() ? "#text" : ended.key, value);
    }
    if (open.isEmpty()) {
      keepNested("", ended.members.values());
    } else if (size.admitsNode()) {
      boolean isText = ended.members.values().isEmpty();
      if (!isText && ended.hasText) {
        ended.members.add("#" + Nested.VALUE, value);
      }
      open.element().members.add(ended.name, isText ? value : ended.members.values());
    }
    return open.isEmpty();
  }

  private void keepNested(String prefix, Map<?, ?> members) {
    members.forEach(
        (name, value) -> {
          if (!(value instanceof String)) {
            nested.put(
                Nested.ofElement(prefix + name), new Nested(Nested.Kind.ELEMENT, value, null));
          }
          if (value instanceof Map<?, ?> inner) {
            keepNested(prefix + name + "/", inner);
          }
        });
  }

  Entry toEntry(String position) {
    return new Entry(
        position,
        fields,
        nested,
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
