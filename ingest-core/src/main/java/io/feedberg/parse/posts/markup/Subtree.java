package io.feedberg.parse.posts.markup;

import java.util.ArrayDeque;
import java.util.Deque;

/** Builds the tree of one element, and stops adding to it once it is past a size. */
final class Subtree {
  private final Node root;
  private final int depth;
  private final Deque<Node> open = new ArrayDeque<>();
  private long room;

  /** Starts a tree at an element that lies so deep in its document. */
  Subtree(Node root, int depth, int mostChars) {
    this.root = root;
    this.depth = depth;
    this.room = mostChars - sizeOf(root);
    open.push(root);
  }

  Node root() {
    return root;
  }

  int depth() {
    return depth;
  }

  boolean oversized() {
    return room < 0;
  }

  void open(Node node) {
    append(node, sizeOf(node));
    open.push(node);
  }

  void add(Content text) {
    append(text, Node.textOf(text).length());
  }

  Node innermost() {
    return open.element();
  }

  void close() {
    open.pop();
  }

  private void append(Content piece, long size) {
    // Text that comments or CDATA sections cut into crumbs costs more than its length.
    room -= Math.max(size, Bounds.NODE_CHARS / 4);
    if (!oversized()) {
      innermost().content().add(piece);
    }
  }

  private static long sizeOf(Node node) {
    long size = Bounds.NODE_CHARS;
    // Most elements have none, and need no iterator.
    if (!node.attributes().isEmpty()) {
      for (String value : node.attributes().values()) {
        size += Bounds.NODE_CHARS + value.length();
      }
    }
    return size;
  }
}
