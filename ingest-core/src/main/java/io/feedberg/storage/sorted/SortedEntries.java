package io.feedberg.storage.sorted;

import io.feedberg.bytes.RadixSort;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.puffin.Puffin;
import org.apache.iceberg.puffin.PuffinWriter;
import org.jspecify.annotations.Nullable;

/**
 * Entries in some files, and those that are yet to be written. A new file takes in the newest ones
 * that are not much larger, so their number grows only with the logarithm. Cursors may be opened on
 * many threads, while nothing is added.
 */
public final class SortedEntries<T> {
  private static final int IN_MEMORY =
      (int) Math.min(1 << 21, Runtime.getRuntime().maxMemory() >> 10);

  /** A file of fewer entries is not worth a request of its own. */
  private static final int SMALL_ENTRIES = 4_096;

  private final FileIO io;
  private final EntryLayout<T> layout;
  private final UnaryOperator<List<T>> fold;
  private final List<SortedFile> files;
  private ByteBuffer unsaved = ByteBuffer.allocate(0);
  private int @Nullable [] order;

  /**
   * Takes the files, oldest first.
   *
   * @param fold makes what is kept of several entries under one key, which come newest file first
   */
  public SortedEntries(
      FileIO io, EntryLayout<T> layout, List<SortedFile> files, UnaryOperator<List<T>> fold) {
    this.io = io;
    this.layout = layout;
    this.files = new ArrayList<>(files);
    this.fold = fold;
  }

  public List<SortedFile> files() {
    return List.copyOf(files);
  }

  public void add(T entry) {
    if (unsaved.remaining() < layout.width()) {
      reserve(Math.max(64, count()));
    }
    layout.writer().accept(entry, unsaved);
    order = null;
  }

  /** Makes room for so many more, as far as they are to be held at once. */
  public void reserve(long entries) {
    int bytes = (int) Math.min(entries, IN_MEMORY) * layout.width();
    if (unsaved.remaining() < bytes) {
      unsaved = ByteBuffer.allocate(unsaved.position() + bytes).put(unsaved.flip());
    }
  }

  private int count() {
    return unsaved.position() / layout.width();
  }

  public boolean hasUnsaved() {
    return unsaved.position() > 0;
  }

  /** Whether it is time to {@link #flush}. */
  public boolean isFull() {
    return unsaved.position() >= IN_MEMORY * layout.width();
  }

  /** Hands over the entries under each of these keys that has any. It may sort the keys. */
  public void find(long[] keys, Consumer<List<T>> found) {
    if (files.isEmpty() && !hasUnsaved()) {
      return;
    }
    RadixSort.sort(keys, keys.length);
    try (EntryCursor<T> cursor = cursor()) {
      for (long key : keys) {
        List<T> entries = cursor.under(key);
        if (!entries.isEmpty()) {
          found.accept(entries);
        }
      }
    }
  }

  public EntryCursor<T> cursor() {
    return cursor(files);
  }

  private synchronized EntryCursor<T> cursor(List<SortedFile> oldestFirst) {
    List<SortedRun> runs = new ArrayList<>();
    if (hasUnsaved()) {
      order = order != null ? order : sort();
      runs.add(new SortedRun.InMemory(unsaved.array(), layout.width(), order));
    }
    for (int i = oldestFirst.size() - 1; i >= 0; i--) {
      runs.add(new SortedRun.InFile(io, oldestFirst.get(i), layout.width()));
    }
    return new EntryCursor<>(layout, fold, runs);
  }

  private int[] sort() {
    long[] keys = new long[count()];
    for (int i = 0; i < keys.length; i++) {
      keys[i] = unsaved.getLong(i * layout.width());
    }
    return RadixSort.sort(keys, keys.length);
  }

  /** Writes what is in memory, and returns the files that the new one replaces. */
  public List<SortedFile> flush(OutputFile output) {
    int kept = files.size();
    for (long entries = count();
        kept > 0 && files.get(kept - 1).entries() <= Math.max(2 * entries, SMALL_ENTRIES); ) {
      entries += files.get(--kept).entries();
    }
    List<SortedFile> replaced = List.copyOf(files.subList(kept, files.size()));
    PuffinWriter writer = Puffin.write(output).createdBy("feedberg").build();
    AtomicLong bytes = new AtomicLong();
    try (writer;
        EntryCursor<T> cursor = cursor(replaced)) {
      cursor.drain(
          block -> {
            bytes.addAndGet(block.limit());
            writer.add(Blocks.of(layout, block));
          });
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot write " + output.location(), e);
    }
    files.subList(kept, files.size()).clear();
    files.add(new SortedFile(output.location(), bytes.get() / layout.width(), writer.fileSize()));
    unsaved.clear();
    order = null;
    return replaced;
  }
}
