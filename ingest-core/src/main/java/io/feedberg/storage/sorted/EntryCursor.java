package io.feedberg.storage.sorted;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Reads {@link SortedEntries} by rising keys, on one thread. Its methods throw {@link
 * SortedFile.Unreadable}.
 */
public final class EntryCursor<T> implements AutoCloseable {
  private final EntryLayout<T> layout;
  private final UnaryOperator<List<T>> fold;
  private final SortedRun[] runs;
  private long key;

  EntryCursor(EntryLayout<T> layout, UnaryOperator<List<T>> fold, List<SortedRun> newestFirst) {
    this.layout = layout;
    this.fold = fold;
    runs = newestFirst.toArray(SortedRun[]::new);
  }

  /** The entries under a key, which must be above those asked for before. */
  public List<T> under(long wanted) {
    List<T> all = List.of();
    for (SortedRun run : runs) {
      for (; run.seek(wanted, wanted); run.pass()) {
        T entry = layout.reader().apply(run.block.position(run.offset));
        if (all.isEmpty()) {
          all = List.of(entry);
        } else {
          all = all.size() == 1 ? new ArrayList<>(all) : all;
          all.add(entry);
        }
      }
    }
    return all.size() > 1 ? fold.apply(all) : all;
  }

  /** Finds the lowest {@link #key} within these bounds whose entries have not been taken. */
  public boolean seek(long least, long last) {
    return lowest(least, last) != null;
  }

  public long key() {
    return key;
  }

  private @Nullable SortedRun lowest(long least, long last) {
    SortedRun lowest = null;
    for (SortedRun run : runs) {
      if (run.seek(least, last) && (lowest == null || run.key < key)) {
        lowest = run;
        key = run.key;
      }
    }
    return lowest;
  }

  /**
   * Hands over all that is left, in blocks that are valid for the call. An entry that is alone
   * under its key is copied as it is.
   */
  void drain(Consumer<ByteBuffer> blocks) {
    ByteBuffer block = ByteBuffer.allocate(Blocks.ENTRIES * layout.width());
    for (SortedRun run; (run = lowest(Long.MIN_VALUE, Long.MAX_VALUE)) != null; ) {
      int singles = run.singlesBelow(lowestBut(run), withRoom(block, blocks).remaining());
      if (singles > 0) {
        block.put(run.block.array(), run.block.arrayOffset() + run.offset, singles);
        run.offset += singles;
      } else {
        under(key).forEach(entry -> layout.writer().accept(entry, withRoom(block, blocks)));
      }
    }
    if (block.position() > 0) {
      blocks.accept(block.flip());
    }
  }

  private long lowestBut(SortedRun left) {
    long lowest = Long.MAX_VALUE;
    for (SortedRun run : runs) {
      if (!run.equals(left) && run.offset < run.block.limit()) {
        lowest = Math.min(lowest, run.key);
      }
    }
    return lowest;
  }

  private static ByteBuffer withRoom(ByteBuffer block, Consumer<ByteBuffer> blocks) {
    if (!block.hasRemaining()) {
      blocks.accept(block.flip());
      block.clear();
    }
    return block;
  }

  @Override
  public void close() {
    Arrays.stream(runs).forEach(SortedRun::close);
  }
}
