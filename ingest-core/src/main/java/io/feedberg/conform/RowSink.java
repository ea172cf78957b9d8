package io.feedberg.conform;

import java.util.stream.IntStream;

/** Takes a document's rows as they are conformed. They count only if the whole document passes. */
public interface RowSink {
  /** Says, before any row, what tells a row's versions apart besides its cells. */
  default void begin(
      DocumentSchema.Kind kind,
      DocumentSchema.DateRole published,
      DocumentSchema.DateRole updated) {}

  void accept(Row row);

  /**
   * Does what work it can for a block's rows before their turn. It may be called on many threads.
   */
  default Prepared prepare(RowBlock block) {
    return (from, to) -> IntStream.range(from, to).mapToObj(block::row).forEach(this::accept);
  }

  /** A block's rows, ready to be accepted. */
  interface Prepared {
    void accept(int from, int to);
  }

  void reject(Reject reject);
}
