package io.feedberg.parse.posts.markup;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jsoup.parser.Tag;

/** An element without an end tag seems to hold all that follows it. This gives that back. */
final class UnclosedTags {
  private static final Set<String> FEED_AND_HTML = Set.of("title", "link", "source");
  private static final Set<String> PERSON = Set.of("name", "email", "uri");

  private UnclosedTags() {}

  /** The entry with its swallowed fields restored, followed by any entries that it swallowed. */
  static List<Part.Post> mend(Node entry) {
    List<Part.Post> posts = new ArrayList<>();
    mend(entry, posts);
    return posts;
  }

  private static void mend(Node entry, List<Part.Post> posts) {
    List<Content> content = entry.content();
    for (int i = 0; i < content.size(); i++) {
      if (content.get(i) instanceof Node field && field.unclosed() && !isTwin(field, entry)) {
        content.addAll(i + 1, takeFieldsFrom(field));
      }
    }
    if (!entry.unclosed()) {
      posts.addAll(NestedEntries.split(entry));
      return;
    }
    List<Node> swallowed = entry.children(entry.name());
    content.removeIf(piece -> piece instanceof Node node && isTwin(node, entry));
    List<Node> fields = entry.children();
    boolean cutOff = !fields.isEmpty() && fields.get(fields.size() - 1).unclosed();
    posts.add(new Part.Post(entry, cutOff ? "it is cut off before its end" : null));
    swallowed.forEach(next -> mend(next, posts));
  }

  private static boolean isTwin(Node node, Node entry) {
    return node.name().equals(entry.name());
  }

  private static List<Content> takeFieldsFrom(Node unclosed) {
    List<Content> content = unclosed.content();
    for (int i = 0; i < content.size(); i++) {
      if (!(content.get(i) instanceof Node child)) {
        continue;
      }
      if (isField(child)) {
        List<Content> rest = content.subList(i, content.size());
        List<Content> fields = new ArrayList<>(rest);
        rest.clear();
        return fields;
      }
      if (child.unclosed()) {
        return takeFieldsFrom(child);
      }
    }
    return List.of();
  }

  private static boolean isField(Node node) {
    String name = node.name();
    return FEED_AND_HTML.contains(name)
        || !(Tag.isKnownTag(name) || name.startsWith("xhtml:") || PERSON.contains(name));
  }
}
