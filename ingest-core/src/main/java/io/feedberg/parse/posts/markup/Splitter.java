package io.feedberg.parse.posts.markup;

import io.feedberg.config.FeedException;
import io.feedberg.config.Limits;
import io.feedberg.parse.posts.markup.Part.Kind;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Turns either parser's tags and text into parts, holding no more than one entry at a time. */
final class Splitter implements StrictParser.Handler {
  private static final int HEADING_CHARS = 1 << 14;
  private static final Set<String> HEADINGS =
      Set.of("link", "atom:link", "generator", "author", "opensearch:startIndex", "ttl", "outline");

  /** These have a link that is not the feed's. */
  private static final Set<String> ASIDES = Set.of("image", "textInput", "textinput");

  private record Open(String name, Scope scope) {}

  private final Predicate<Part> visitor;
  private final Bounds bounds = new Bounds();
  private final Prefixes prefixes = new Prefixes();
  private final Deque<Open> open = new ArrayDeque<>();

  /** Entries without an end tag wait here until it is clear that the document goes on. */
  private final List<Part.Post> unconfirmed = new ArrayList<>();

  private Kind kind = Kind.UNKNOWN;
  private String firstElement = "";
  private int rootDepth;
  private boolean entriesEnded;
  private boolean rootEnded;
  private boolean mayNeedMending;
  private boolean done;
  private @Nullable Subtree entry;
  private @Nullable Subtree heading;

  Splitter(Predicate<Part> visitor) {
    this.visitor = visitor;
    open.push(new Open("", new Scope(prefixes)));
  }

  @Override
  public boolean wantsMore() {
    return !done;
  }

  @Override
  public void open(String written, Map<String, String> attributes) {
    if (done) {
      return;
    }
    if (rootEnded && entry == null && !isStrayEntry(written)) {
      passOver();
      return;
    }
    Bounds.checkDepth(open.size());
    bounds.admit(written);
    Open parent = open.element();
    if (kind == Kind.UNKNOWN && !startsDocument(written, attributes)) {
      open.push(parent);
      return;
    }
    Scope scope = parent.scope();
    if (!attributes.isEmpty()) {
      attributes.keySet().forEach(bounds::admit);
      scope = scope.within(attributes);
    }
    Bounds.checkNames(prefixes.count());
    Node node = scope.node(written, attributes);
    open.push(new Open(node.name(), scope));
    place(node, parent.name());
  }

  private boolean startsDocument(String written, Map<String, String> attributes) {
    firstElement = firstElement.isEmpty() ? written : firstElement;
    kind = Roots.kindOf(written, attributes);
    if (kind == Kind.UNKNOWN) {
      return false;
    }
    prefixes.own(Roots.ownNamespace(written, attributes));
    rootDepth = open.size() + 1;
    emit(new Part.Root(kind, written));
    return true;
  }

  private static boolean isStrayEntry(String written) {
    String name = written.substring(written.indexOf(':') + 1);
    return name.equalsIgnoreCase("item") || name.equalsIgnoreCase("entry");
  }

  /** What follows the root is mostly a cache's or a server's litter, which may nest as it likes. */
  private void passOver() {
    done = open.size() >= Limits.NESTING;
    open.push(open.element());
  }

  private void place(Node node, String parent) {
    if (entry != null) {
      entry.open(node);
    } else if (rootEnded || node.name().equals("item") || node.name().equals("entry")) {
      endHeading();
      confirm();
      entry = new Subtree(node, open.size(), Limits.ENTRY_CHARS);
      entriesEnded = false;
    } else if (HEADINGS.contains(node.name()) && !ASIDES.contains(parent)) {
      endHeading();
      heading = new Subtree(node, open.size(), HEADING_CHARS);
    } else if (heading != null) {
      heading.open(node);
    }
  }

  @Override
  public void add(Content text) {
    if (entry != null) {
      entry.add(text);
    } else if (heading != null) {
      heading.add(text);
    }
  }

  /** Ends the innermost element, whose end tag was written. */
  @Override
  public void close() {
    // RSS 1.0 has its entries after the channel.
    boolean endsRssChannel =
        open.size() == rootDepth + 1 && open.element().name().equals("channel");
    entriesEnded |= open.size() == rootDepth;
    pop();
    entriesEnded |= endsRssChannel && open.element().name().equalsIgnoreCase("rss");
  }

  /** Ends the innermost element because one around it ended, or the document did. */
  void closeWithoutTag() {
    if (entry != null) {
      entry.innermost().markUnclosed();
      mayNeedMending = true;
    }
    pop();
  }

  private void pop() {
    if (done) {
      return;
    }
    int depth = open.size();
    open.pop();
    if (entry != null && depth == entry.depth()) {
      endEntry(entry);
    } else if (entry != null) {
      entry.close();
    } else if (heading != null && depth == heading.depth()) {
      endHeading();
    } else if (heading != null) {
      heading.close();
    }
    if (depth == rootDepth) {
      endRoot();
    }
  }

  private void endEntry(Subtree ended) {
    entry = null;
    Node node = ended.root();
    if (rootEnded) {
      emit(
          new Part.Post(node, "it stands after the end of the feed, as in files that were joined"));
    } else if (ended.oversized() && node.unclosed()) {
      throw new FeedException("an entry has no end tag, and " + Bounds.OVERSIZED);
    } else if (ended.oversized()) {
      emit(new Part.Post(node, Bounds.OVERSIZED));
    } else if (mayNeedMending) {
      unconfirmed.addAll(UnclosedTags.mend(node));
      if (!node.unclosed()) {
        confirm();
      }
    } else {
      NestedEntries.split(node).forEach(this::emit);
    }
    mayNeedMending = false;
  }

  private void confirm() {
    unconfirmed.forEach(this::emit);
    unconfirmed.clear();
  }

  private void endHeading() {
    if (heading != null && !heading.oversized()) {
      emit(new Part.Heading(heading.root()));
    }
    heading = null;
  }

  private void endRoot() {
    if (!done && !rootEnded && !entriesEnded) {
      throw Bounds.cutOff();
    }
    confirm();
    rootEnded = true;
  }

  @Override
  public void finish() {
    if (kind == Kind.UNKNOWN) {
      emit(new Part.Root(kind, firstElement));
    } else {
      endRoot();
    }
    done = true;
  }

  private void emit(Part part) {
    done = done || !visitor.test(part);
  }
}
