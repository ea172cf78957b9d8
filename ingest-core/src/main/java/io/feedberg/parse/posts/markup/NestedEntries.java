package io.feedberg.parse.posts.markup;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * A template that ends an entry too late puts the next entries within it. They are entries still.
 */
final class NestedEntries {
  private static final String[] SIGNS = {
    "title", "link", "guid", "id", "description", "content", "summary"
  };

  private NestedEntries() {}

  /** The entry without those within it, and then those. */
  static List<Part.Post> split(Node entry) {
    List<Part.Post> posts = new ArrayList<>(1);
    posts.add(new Part.Post(entry, null));
    Set<Node> nested = new HashSet<>();
    for (Node child : entry.children(entry.name())) {
      if (child.first(SIGNS) != null || child.first(entry.name()) != null) {
        nested.add(child);
        posts.addAll(UnclosedTags.mend(child));
      }
    }
    if (!nested.isEmpty()) {
      entry.content().removeIf(nested::contains);
    }
    return posts;
  }
}
