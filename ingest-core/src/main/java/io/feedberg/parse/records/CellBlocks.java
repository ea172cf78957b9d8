package io.feedberg.parse.records;

import io.feedberg.parse.CellBlock;
import java.util.List;
import java.util.function.Consumer;

/**
 * Fills block after block. Closing hands over the last, also if reading has failed, since it may
 * fail for an earlier cause.
 */
final class CellBlocks implements AutoCloseable {
  private final Consumer<CellBlock> visitor;
  private CellBlock block;

  CellBlocks(List<String> header, Consumer<CellBlock> visitor) {
    this.visitor = visitor;
    block = new CellBlock(header);
  }

  /** The block for the next row. */
  CellBlock withRoom() {
    if (block.isFull()) {
      CellBlock full = block;
      block = full.next();
      visitor.accept(full);
    }
    return block;
  }

  @Override
  public void close() {
    if (block.rows() > 0) {
      visitor.accept(block);
    }
  }
}
