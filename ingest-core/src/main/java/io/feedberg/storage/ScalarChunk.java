package io.feedberg.storage;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.types.Type;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageWriter;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.column.values.ValuesWriter;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridEncoder;
import org.jspecify.annotations.Nullable;

/**
 * A column of texts, integers, decimals or times. Parquet's own writer encodes, hashes and compares
 * every value. This one does that once for a value that repeats, as most of a row's do.
 */
final class ScalarChunk implements ColumnChunk {
  private static final int PAGE_ROWS = ParquetProperties.DEFAULT_PAGE_ROW_COUNT_LIMIT;
  private static final int PAGE_BYTES = ParquetProperties.DEFAULT_PAGE_SIZE;

  /** A column with so many values and no repeat gets no dictionary. */
  private static final int FIRST_LOOK = 256;

  private static final int VALUES_BETWEEN_LOOKS = 4_096;

  /** What Parquet's first version calls it, which every reader knows. */
  @SuppressWarnings("deprecation")
  private static final Encoding DICTIONARY = Encoding.PLAIN_DICTIONARY;

  private final ColumnDescriptor column;
  private final boolean hasBounds;
  private final PageWriter pages;
  private final ValuesWriter definitions;
  private final Encoding repetitions;
  private final PlainValues plain;
  private final Map<Object, Integer> ids = new HashMap<>();
  private final List<Object> dictionary = new ArrayList<>();
  private long dictionaryBytes;
  private int dictionaryInUse;
  private boolean usesDictionary;
  private long values;
  private @Nullable Object last;
  private int lastId;

  private int[] pageIds = new int[16];
  private int pageValues;
  private int pageRows;
  private Statistics<?> bounds;

  ScalarChunk(Type type, ColumnDescriptor column, ParquetProperties properties, PageWriter pages) {
    this.column = column;
    this.pages = pages;
    hasBounds = properties.getStatisticsEnabled(column);
    usesDictionary = properties.isDictionaryEnabled(column);
    definitions = properties.newDefinitionLevelWriter(column);
    repetitions = properties.newRepetitionLevelWriter(column).getEncoding();
    plain = new PlainValues(type);
    bounds = newBounds();
  }

  private Statistics<?> newBounds() {
    return hasBounds
        ? Statistics.createStats(column.getPrimitiveType())
        : Statistics.noopStats(column.getPrimitiveType());
  }

  @Override
  public void add(@Nullable Object value) {
    definitions.writeInteger(value == null ? 0 : 1);
    if (value != null && usesDictionary) {
      addId(value);
    } else if (value != null) {
      addPlain(plain.stored(value));
      pageValues++;
    } else if (column.getMaxDefinitionLevel() == 0) {
      throw new IllegalArgumentException(
          "the required column " + column.getPath()[0] + " has no value");
    }
    if (++pageRows == PAGE_ROWS || plain.size() >= PAGE_BYTES) {
      writePage();
    }
  }

  @SuppressWarnings("ReferenceEquality") // It only spares a lookup.
  private void addId(Object value) {
    if (value != last) {
      Integer known = ids.putIfAbsent(value, dictionary.size());
      last = value;
      lastId = known != null ? known : dictionary.size();
      if (known == null) {
        Object stored = plain.stored(value);
        dictionary.add(stored);
        dictionaryBytes += Long.BYTES + (stored instanceof byte[] text ? text.length : 0);
      }
    }
    if (pageValues == pageIds.length) {
      pageIds = Arrays.copyOf(pageIds, 2 * pageValues);
    }
    pageIds[pageValues++] = lastId;
    values++;
    if ((values == FIRST_LOOK && dictionary.size() == FIRST_LOOK)
        || dictionaryBytes > PAGE_BYTES
        || (values % VALUES_BETWEEN_LOOKS == 0 && !dictionaryPays())) {
      giveUpDictionary();
    }
  }

  private boolean dictionaryPays() {
    return dictionary.size() <= values * 3 / 4;
  }

  /** The pages that are written keep their part of it. */
  private void giveUpDictionary() {
    usesDictionary = false;
    for (int i = 0; i < pageValues; i++) {
      addPlain(dictionary.get(pageIds[i]));
    }
    ids.clear();
    dictionary.subList(dictionaryInUse, dictionary.size()).clear();
  }

  private void addPlain(Object stored) {
    plain.add(stored);
    plain.widen(bounds, stored);
  }

  private void writePage() {
    boolean hasIds = usesDictionary && pageValues > 0;
    try {
      BytesInput bytes =
          BytesInput.concat(definitions.getBytes(), hasIds ? encodeIds() : plain.take());
      bounds.incrementNumNulls(pageRows - pageValues);
      pages.writePage(
          bytes,
          pageRows,
          pageRows,
          bounds,
          null,
          null,
          repetitions,
          definitions.getEncoding(),
          hasIds ? DICTIONARY : Encoding.PLAIN);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    definitions.reset();
    bounds = newBounds();
    pageRows = 0;
    pageValues = 0;
  }

  private BytesInput encodeIds() throws IOException {
    dictionaryInUse = dictionary.size();
    int width = BytesUtils.getWidthFromMaxInt(dictionaryInUse - 1);
    RunLengthBitPackingHybridEncoder encoder =
        new RunLengthBitPackingHybridEncoder(
            width, 64, PAGE_BYTES, HeapByteBufferAllocator.getInstance());
    BitSet seen = new BitSet(dictionaryInUse);
    for (int i = 0; i < pageValues; i++) {
      encoder.writeInt(pageIds[i]);
      if (i == 0 || pageIds[i] != pageIds[i - 1]) {
        seen.set(pageIds[i]);
      }
    }
    seen.stream().forEach(id -> plain.widen(bounds, dictionary.get(id)));
    return BytesInput.concat(BytesInput.from(new byte[] {(byte) width}), encoder.toBytes());
  }

  @Override
  public long length() {
    return pages.getMemSize() + plain.size() + (usesDictionary ? dictionaryBytes + pageValues : 0);
  }

  @Override
  public void finish() throws IOException {
    if (usesDictionary && !dictionaryPays()) {
      giveUpDictionary();
    }
    if (pageRows > 0) {
      writePage();
    }
    if (dictionaryInUse > 0) {
      dictionary.forEach(plain::add);
      pages.writeDictionaryPage(new DictionaryPage(plain.take(), dictionaryInUse, DICTIONARY));
    }
  }
}
