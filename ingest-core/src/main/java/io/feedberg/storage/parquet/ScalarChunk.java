package io.feedberg.storage.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.feedberg.bytes.ByteWriter;
import io.feedberg.bytes.LongList;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.IntUnaryOperator;
import org.apache.avro.util.Utf8;
import org.apache.iceberg.types.Type;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageWriter;
import org.apache.parquet.column.statistics.Statistics;
import org.jspecify.annotations.Nullable;

/**
 * A column of texts, or of what {@link StoredNumbers} covers. Parquet's own writer makes an object
 * of each text, and hashes and compares every value. This one works on a page of bytes at a time,
 * in which a value that repeats row after row stands once.
 */
final class ScalarChunk implements ColumnChunk {
  private static final int PAGE_ROWS = ParquetProperties.DEFAULT_PAGE_ROW_COUNT_LIMIT;
  private static final int PAGE_BYTES = ParquetProperties.DEFAULT_PAGE_SIZE;

  /** What Parquet's first version calls it, which every reader knows. */
  @SuppressWarnings("deprecation")
  private static final Encoding DICTIONARY = Encoding.PLAIN_DICTIONARY;

  private final Type type;
  private final ColumnDescriptor column;
  private final boolean hasBounds;
  private final PageWriter pages;
  private final int width;
  private final ValueDictionary dictionary;
  private boolean usesDictionary;

  private final PlainValues values;

  /** For each value that repeats: its index, and then how many further rows have it. */
  private final LongList repeats = new LongList(2);

  private final BitSet nulls = new BitSet();
  private int rows;
  private @Nullable Object last;

  ScalarChunk(Type type, ColumnDescriptor column, ParquetProperties properties, PageWriter pages) {
    this.type = type;
    this.column = column;
    this.pages = pages;
    width = StoredNumbers.covers(type) ? StoredNumbers.width(type) : PlainValues.VARIABLE;
    hasBounds = properties.getStatisticsEnabled(column);
    usesDictionary = properties.isDictionaryEnabled(column) && !isBoolean();
    dictionary = new ValueDictionary(width);
    values = new PlainValues(width, 4);
  }

  static boolean covers(Type type) {
    return type.typeId() == Type.TypeID.STRING || StoredNumbers.covers(type);
  }

  private boolean isBoolean() {
    return type.typeId() == Type.TypeID.BOOLEAN;
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // It only spares a copy.
  public void add(@Nullable Object value, int times) {
    for (int left = times, count; left > 0; left -= count) {
      count = Math.min(left, PAGE_ROWS - rows);
      if (value == null) {
        addNulls(count);
      } else if (value == last) {
        repeat(count);
      } else {
        store(value);
        last = value;
        repeat(count - 1);
      }
      rows += count;
      writePageIfFull();
    }
  }

  private void addNulls(int count) {
    if (column.getMaxDefinitionLevel() == 0) {
      throw new IllegalArgumentException(
          "the required column " + column.getPath()[0] + " has no value");
    }
    nulls.set(rows, rows + count);
  }

  private void store(Object value) {
    if (width != PlainValues.VARIABLE) {
      values.addNumber(StoredNumbers.of(type, value));
    } else if (value instanceof Utf8 text) {
      values.addText(text.getBytes(), 0, text.getByteLength());
    } else {
      byte[] text = value.toString().getBytes(UTF_8);
      values.addText(text, 0, text.length);
    }
  }

  private void repeat(int times) {
    int size = repeats.size();
    if (size > 0 && repeats.get(size - 2) == values.count() - 1) {
      repeats.array()[size - 1] += times;
    } else if (times > 0) {
      repeats.add(values.count() - 1);
      repeats.add(times);
    }
  }

  @Override
  public void addAll(ColumnVector vector, int count) {
    if (vector instanceof ColumnVector.Constant || vector instanceof ColumnVector.Generic) {
      ColumnChunk.super.addAll(vector, count);
      return;
    }
    last = null;

    for (int from = 0, to; from < count; from = to) {
      to = Math.min(count, from + PAGE_ROWS - rows);
      int before = values.count();
      if (vector instanceof ColumnVector.Texts texts) {
        values.addAll(texts, from, to);
      } else {
        values.addAll((ColumnVector.Numbers) vector, from, to);
      }
      if (values.count() - before == to - from) {
        rows += to - from;
      } else {
        for (int row = from; row < to; row++, rows++) {
          if (vector.isNull(row)) {
            addNulls(1);
          }
        }
      }
      writePageIfFull();
    }
  }

  private void writePageIfFull() {
    if (rows == PAGE_ROWS || values.size() >= PAGE_BYTES) {
      writePage();
    }
  }

  private void writePage() {
    int filled = rows - nulls.cardinality();
    int[] ids = usesDictionary && filled > 0 ? dictionary.encode(values, filled) : null;
    usesDictionary &= ids != null || filled == 0;
    Statistics<?> bounds =
        hasBounds
            ? Statistics.createStats(column.getPrimitiveType())
            : Statistics.noopStats(column.getPrimitiveType());
    bounds.incrementNumNulls(rows - filled);
    if (hasBounds && ids == null) {
      values.widen(bounds, null);
    } else if (hasBounds && ids != null) {
      dictionary.values().widen(bounds, distinct(ids));
    }
    try {
      pages.writePage(
          BytesInput.concat(levels(), ids != null ? encoded(ids, filled) : plain(filled)),
          rows,
          rows,
          bounds,
          null,
          null,
          Encoding.RLE,
          Encoding.RLE,
          ids != null ? DICTIONARY : Encoding.PLAIN);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    values.truncate(0);
    repeats.clear();
    nulls.clear();
    rows = 0;
    last = null;
  }

  private int[] distinct(int[] ids) {
    boolean[] isSeen = new boolean[dictionary.values().count()];
    int[] seen = new int[Math.min(ids.length, isSeen.length)];
    int count = 0;
    for (int id : ids) {
      if (!isSeen[id]) {
        isSeen[id] = true;
        seen[count++] = id;
      }
    }
    return Arrays.copyOf(seen, count);
  }

  private BytesInput levels() {
    if (column.getMaxDefinitionLevel() == 0) {
      return BytesInput.empty();
    } else if (nulls.isEmpty()) {
      return RunLengths.fullLevels(rows);
    }
    int[] levels = new int[rows];
    for (int row = nulls.nextClearBit(0); row < rows; row = nulls.nextClearBit(row + 1)) {
      levels[row] = 1;
    }
    return RunLengths.levels(levels);
  }

  private BytesInput encoded(int[] ids, int filled) {
    int bits = BytesUtils.getWidthFromMaxInt(dictionary.values().count() - 1);
    ByteWriter out = new ByteWriter(16 + ids.length * bits / 7).putByte(bits);
    if (bits == 0) {
      RunLengths.repeat(0, filled, bits, out);
    } else {
      RunLengths.encode(
          ids.length == filled ? ids : expanded(index -> ids[index], filled), filled, bits, out);
    }
    return BytesInput.from(out.array(), 0, out.size());
  }

  private BytesInput plain(int filled) {
    PlainValues all = values;
    if (values.count() < filled) {
      all = new PlainValues(width, filled);
      for (int index : expanded(index -> index, filled)) {
        all.add(values, index);
      }
    }
    if (!isBoolean()) {
      return all.bytes();
    }
    byte[] bits = new byte[(filled + 7) / Byte.SIZE];
    for (int i = 0; i < filled; i++) {
      bits[i >>> 3] |= (byte) (all.number(i) << (i & 7));
    }
    return BytesInput.from(bits);
  }

  /** For each row that has a value, what the function makes of that value's index. */
  private int[] expanded(IntUnaryOperator function, int filled) {
    int[] all = new int[filled];
    for (int index = 0, at = 0, next = 0; at < filled; index++) {
      int times = 1;
      if (next < repeats.size() && repeats.get(next) == index) {
        times += (int) repeats.get(next + 1);
        next += 2;
      }
      Arrays.fill(all, at, at + times, function.applyAsInt(index));
      at += times;
    }
    return all;
  }

  @Override
  public long length() {
    return pages.getMemSize() + values.size() + dictionary.values().size();
  }

  @Override
  public void finish() throws IOException {
    if (rows > 0) {
      writePage();
    }
    PlainValues entries = dictionary.values();
    if (entries.count() > 0) {
      pages.writeDictionaryPage(new DictionaryPage(entries.bytes(), entries.count(), DICTIONARY));
    }
  }
}
