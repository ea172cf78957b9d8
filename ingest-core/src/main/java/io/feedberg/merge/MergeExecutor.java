package io.feedberg.merge;

import io.feedberg.state.Statement;
import java.util.Iterator;
import java.util.Map;
import java.util.function.BiConsumer;

/** An engine's part of one attempt to merge: it applies the rules to the rows, and writes files. */
public interface MergeExecutor {
  /** Into how many parts the entries must be divided to fit into memory. */
  int parts();

  /** Plans a part on the table as the earlier ones have left it. */
  Plan plan(int part);

  /** Adds to the transaction whatever else the engine keeps, once every part is written. */
  default void finish() {}

  /** What one part would change. */
  interface Plan extends AutoCloseable {
    /** By feed. */
    Map<String, Counts> counts();

    /** The feeds that cannot be merged, and why. */
    Map<String, String> refusals();

    /** Records that others of the same key replace. */
    Iterator<Rejection> overridden();

    /** Hands over each statement, with its feed. */
    void forEachStatement(BiConsumer<String, Statement> action);

    /** Adds one snapshot to the transaction. */
    void write(Map<String, String> summary);

    @Override
    default void close() {}
  }
}
