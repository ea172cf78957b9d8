package io.feedberg.parse.posts.markup;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An element of an entry, or a member of a JSON item.
 *
 * <p>A reader <em>takes</em> the values that it understands, which removes them. Whatever is still
 * here afterwards becomes a field of its own, so no value is lost and none is stored twice.
 */
public final class Node implements Content {
  private final String name;
  private final String writtenName;
  private final Map<String, String> attributes;
  private final List<String> bases;
  private final ArrayList<Content> content = new ArrayList<>(2);
  private boolean unclosed;

  public Node(String name) {
    this(name, name, Map.of(), List.of());
  }

  Node(String name, String writtenName, Map<String, String> attributes, List<String> bases) {
    this.name = name;
    this.writtenName = writtenName;
    this.attributes = attributes;
    this.bases = bases;
  }

  /** The name with its namespace's usual prefix, or with none in the feed's own namespace. */
  public String name() {
    return name;
  }

  String writtenName() {
    return writtenName;
  }

  public Map<String, String> attributes() {
    return attributes;
  }

  /** The {@code xml:base} values in force here, outermost first. */
  public List<String> bases() {
    return bases;
  }

  public List<Content> content() {
    return content;
  }

  boolean unclosed() {
    return unclosed;
  }

  void markUnclosed() {
    unclosed = true;
  }

  public List<Node> children() {
    List<Node> children = new ArrayList<>();
    for (Content piece : content) {
      if (piece instanceof Node child) {
        children.add(child);
      }
    }
    return children;
  }

  public List<Node> children(String wanted) {
    List<Node> children = new ArrayList<>();
    for (Content piece : content) {
      if (piece instanceof Node child && child.name.equals(wanted)) {
        children.add(child);
      }
    }
    return children;
  }

  /** The first child that holds anything, trying each of the names in turn. */
  public @Nullable Node first(String... names) {
    for (String wanted : names) {
      // Each entry is searched dozens of times, and an iterator for each search shows in a
      // backfill.
      for (int i = 0; i < content.size(); i++) {
        if (content.get(i) instanceof Node child && child.name.equals(wanted) && !child.isBlank()) {
          return child;
        }
      }
    }
    return null;
  }

  public boolean hasChildren() {
    for (Content piece : content) {
      if (piece instanceof Node) {
        return true;
      }
    }
    return false;
  }

  private boolean isBlank() {
    for (Content piece : content) {
      if (piece instanceof Node || !textOf(piece).isBlank()) {
        return false;
      }
    }
    return true;
  }

  /** The element's own text, trimmed, without that of its children. */
  public String text() {
    if (content.size() == 1) {
      return textOf(content.get(0)).strip();
    }
    StringBuilder text = new StringBuilder();
    for (Content piece : content) {
      text.append(textOf(piece));
    }
    return text.toString().strip();
  }

  /** The own text of {@link #first}, or else nothing. */
  public String text(String... names) {
    Node child = first(names);
    return child == null ? "" : child.text();
  }

  public String takeText() {
    String text = text();
    content.removeIf(piece -> !(piece instanceof Node));
    return text;
  }

  public String takeText(String... names) {
    Node child = first(names);
    return child == null ? "" : child.takeText();
  }

  /** The text of every child of that name which has any. */
  public List<String> takeTexts(String wanted) {
    List<String> texts = new ArrayList<>();
    for (Node child : children(wanted)) {
      String text = child.takeText();
      if (!text.isEmpty()) {
        texts.add(text);
      }
    }
    return texts;
  }

  /** The attribute's value, trimmed, or else nothing. */
  public String attribute(String key) {
    return attributes.getOrDefault(key, "").strip();
  }

  public String takeAttribute(String key) {
    return attributes.containsKey(key) ? attributes.remove(key).strip() : "";
  }

  public static String textOf(Content piece) {
    if (piece instanceof Text text) {
      return text.value();
    }
    return piece instanceof Cdata cdata ? cdata.value() : "";
  }
}
