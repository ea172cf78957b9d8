package io.feedberg.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.zip.CRC32;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.puffin.Blob;
import org.apache.iceberg.puffin.BlobMetadata;
import org.apache.iceberg.puffin.Puffin;
import org.apache.iceberg.puffin.PuffinCompressionCodec;
import org.apache.iceberg.puffin.PuffinReader;
import org.apache.iceberg.puffin.PuffinWriter;
import org.jspecify.annotations.Nullable;

/** A file of fixed-width entries in order of a key, in Puffin blobs that each know their range. */
public record SortedFile(String location, long entries, long bytes) implements Serializable {
  private static final int BLOCK_ENTRIES = 8_192;

  /** A file of fewer entries is not worth a request of its own. */
  private static final int SMALL_ENTRIES = 4_096;

  /** How one kind of entry is stored. */
  public record Layout<T>(
      String blobType,
      int width,
      PuffinCompressionCodec codec,
      ToLongFunction<T> key,
      BiConsumer<T, ByteBuffer> writer,
      Function<ByteBuffer, T> reader) {}

  /** The file is missing or damaged. */
  public static final class Unreadable extends NotFoundException {
    Unreadable(String location, Throwable cause) {
      super(cause, "Cannot read %s", location);
    }
  }

  /** Reads {@link #describe}'s text. */
  public static SortedFile parse(String folder, String description) {
    String[] parts = description.split(":", -1);
    return new SortedFile(folder + parts[0], Long.parseLong(parts[1]), Long.parseLong(parts[2]));
  }

  /** As {@code NAME:ENTRIES:BYTES}, without its folder. */
  public String describe() {
    return TableFolder.fileName(location) + ":" + entries + ":" + bytes;
  }

  /**
   * Removes the newest files that are not much larger than what is about to be written, so that
   * they are written with it, and the number of files grows only with the logarithm.
   *
   * @return newest first
   */
  public static List<SortedFile> takeSmallest(List<SortedFile> oldestFirst, long newEntries) {
    List<SortedFile> taken = new ArrayList<>();
    long entries = newEntries;
    for (int last = oldestFirst.size() - 1;
        last >= 0 && oldestFirst.get(last).entries <= Math.max(2 * entries, SMALL_ENTRIES);
        last--) {
      entries += oldestFirst.get(last).entries;
      taken.add(oldestFirst.remove(last));
    }
    return taken;
  }

  /** Merges sorted runs. Of equal entries, that of the earlier run comes first. */
  public static <T> void merge(
      List<Iterator<T>> runs, Comparator<T> order, Consumer<List<T>> equals) {
    record Head<T>(T entry, int run) {}
    PriorityQueue<Head<T>> heads =
        new PriorityQueue<>(
            (a, b) -> {
              int byEntry = order.compare(a.entry, b.entry);
              return byEntry != 0 ? byEntry : Integer.compare(a.run, b.run);
            });
    for (int run = 0; run < runs.size(); run++) {
      if (runs.get(run).hasNext()) {
        heads.add(new Head<>(runs.get(run).next(), run));
      }
    }
    List<T> group = new ArrayList<>();
    while (!heads.isEmpty()) {
      Head<T> head = heads.remove();
      if (runs.get(head.run).hasNext()) {
        heads.add(new Head<>(runs.get(head.run).next(), head.run));
      }
      group.add(head.entry);
      if (heads.isEmpty() || order.compare(heads.element().entry, head.entry) != 0) {
        equals.accept(group);
        group.clear();
      }
    }
  }

  /** Writes the entries that the source produces, which must be in order. */
  public static <T> SortedFile write(
      OutputFile file, Layout<T> layout, Consumer<Consumer<T>> source) {
    PuffinWriter writer = Puffin.write(file).createdBy("feedberg").build();
    List<T> block = new ArrayList<>();
    AtomicLong entries = new AtomicLong();
    try (writer) {
      source.accept(
          entry -> {
            if (block.size() == BLOCK_ENTRIES) {
              writer.add(blob(layout, block));
              block.clear();
            }
            block.add(entry);
            entries.incrementAndGet();
          });
      if (!block.isEmpty()) {
        writer.add(blob(layout, block));
      }
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot write " + file.location(), e);
    }
    return new SortedFile(file.location(), entries.get(), writer.fileSize());
  }

  private static <T> Blob blob(Layout<T> layout, List<T> block) {
    ByteBuffer bytes = ByteBuffer.allocate(block.size() * layout.width);
    block.forEach(entry -> layout.writer.accept(entry, bytes));
    String first = String.valueOf(layout.key.applyAsLong(block.get(0)));
    String last = String.valueOf(layout.key.applyAsLong(block.get(block.size() - 1)));
    Map<String, String> properties =
        Map.of("first", first, "last", last, "crc", checksum(first + last, bytes.flip()));
    return new Blob(layout.blobType, List.of(), -1, -1, bytes, layout.codec, properties);
  }

  private static String checksum(String range, ByteBuffer bytes) {
    CRC32 crc = new CRC32();
    crc.update(range.getBytes(UTF_8));
    crc.update(bytes.duplicate());
    return Long.toHexString(crc.getValue());
  }

  public <T> Reader<T> open(FileIO io, Layout<T> layout) {
    return new Reader<>(
        location,
        layout,
        Puffin.read(io.newInputFile(location, bytes)).withFileSize(bytes).build());
  }

  /** An open file. Its methods throw {@link Unreadable}. */
  public record Reader<T>(String location, Layout<T> layout, PuffinReader file)
      implements AutoCloseable {
    /** Every entry, read a block at a time. */
    public Iterator<T> all() {
      return CloseableIterable.concat(
              blocks().stream()
                  .map(
                      block ->
                          CloseableIterable.<T>withNoopClose(() -> entries(block, null).iterator()))
                  .toList())
          .iterator();
    }

    /** The entries under these sorted keys. It reads only the blocks that may have one. */
    public Iterator<T> find(long[] keys) {
      List<T> found = new ArrayList<>();
      for (BlobMetadata block : blocks()) {
        int at = Arrays.binarySearch(keys, bound(block, "first"));
        int next = at < 0 ? -at - 1 : at;
        if (next < keys.length && keys[next] <= bound(block, "last")) {
          found.addAll(entries(block, keys));
        }
      }
      return found.iterator();
    }

    private static long bound(BlobMetadata block, String which) {
      return Long.parseLong(block.properties().get(which));
    }

    private List<BlobMetadata> blocks() {
      try {
        return file.fileMetadata().blobs();
      } catch (IOException | RuntimeException e) {
        throw new Unreadable(location, e);
      }
    }

    private List<T> entries(BlobMetadata block, long @Nullable [] keys) {
      ByteBuffer bytes = read(block);
      List<T> entries = new ArrayList<>();
      while (bytes.hasRemaining()) {
        T entry = layout.reader.apply(bytes);
        if (keys == null || Arrays.binarySearch(keys, layout.key.applyAsLong(entry)) >= 0) {
          entries.add(entry);
        }
      }
      return entries;
    }

    private ByteBuffer read(BlobMetadata block) {
      ByteBuffer bytes;
      try {
        bytes = file.readAll(List.of(block)).iterator().next().second();
      } catch (RuntimeException e) {
        throw new Unreadable(location, e);
      }
      Map<String, String> properties = block.properties();
      if (!checksum(properties.get("first") + properties.get("last"), bytes)
          .equals(properties.get("crc"))) {
        throw new Unreadable(location, new IOException("wrong checksum"));
      }
      return bytes;
    }

    @Override
    public void close() {
      try {
        file.close();
      } catch (IOException e) {
        throw new Unreadable(location, e);
      }
    }
  }
}
