package io.feedberg.merge;

import io.feedberg.changelog.ChangeWriter;
import io.feedberg.state.Statement;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;

/** An engine's part of one attempt to merge: it applies the rules to the rows, and writes files. */
public interface MergeExecutor {
  /** Plans as many entries as fit into memory, on the table as the earlier parts have left it. */
  Plan next();

  /** Whether the part that was planned last is the last. */
  boolean isDone();

  /** Adds to the transaction whatever else the engine keeps, once every part is written. */
  default void finish() {}

  /** What one part would change. */
  interface Plan extends AutoCloseable {
    Tally tally();

    /** At most so many of its changes. */
    List<Effect.Sample> samples(int most);

    /** Records that others of the same key replace. */
    Iterator<Rejection> overridden();

    /** Hands each statement to its feed's action. It runs while the plan is written. */
    void forEachStatement(Function<String, Consumer<Statement>> byFeed);

    /**
     * Adds one snapshot to the transaction, and hands over the changes of the feeds that log them.
     */
    void write(Map<String, String> summary, ChangeWriter log);

    @Override
    default void close() {}
  }
}
