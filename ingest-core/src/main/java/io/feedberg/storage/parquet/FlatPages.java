package io.feedberg.storage.parquet;

import io.feedberg.bytes.LittleEndian;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.EnumSet;
import java.util.Set;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DataPage;
import org.apache.parquet.column.page.DataPageV1;
import org.apache.parquet.column.page.DataPageV2;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.ColumnPath;
import org.apache.parquet.schema.PrimitiveType;
import org.jspecify.annotations.Nullable;

/**
 * A column chunk that has one value for each row, plain or from a dictionary. It finds a row's
 * value without decoding those before it, which is most of what Parquet's own reader would do.
 */
final class FlatPages {
  private final ColumnDescriptor column;
  private final PageReader pages;
  private final int width;
  private byte[] dictionary = {};
  private int[] dictionaryStarts = {};

  private byte[] page = {};
  private int pageStart;
  private int pageEnd;
  private RunLengths.@Nullable Reader levels;
  private RunLengths.@Nullable Reader ids;

  /** How many of the page's rows have been passed, and how many of those have a value. */
  private int passedRows;

  private int passedValues;

  /** Of a plain page: the index of a value, and where it starts. */
  private int plainIndex;

  private int plainStart;
  private int start;

  FlatPages(ColumnDescriptor column, PageReader pages) {
    this.column = column;
    this.pages = pages;
    width = width(column);
    DictionaryPage entries = pages.readDictionaryPage();
    if (entries != null) {
      dictionary = bytesOf(entries.getBytes());
      dictionaryStarts = new int[entries.getDictionarySize()];
      for (int id = 1; id < dictionaryStarts.length; id++) {
        dictionaryStarts[id] =
            dictionaryStarts[id - 1] + size(dictionary, dictionaryStarts[id - 1]);
      }
    }
  }

  /** The delta encodings, and booleans in runs, are not covered. */
  @SuppressWarnings("deprecation")
  static boolean covers(ColumnDescriptor column, BlockMetaData group) {
    ColumnPath path = ColumnPath.get(column.getPath());
    ColumnChunkMetaData chunk =
        group.getColumns().stream()
            .filter(each -> each.getPath().equals(path))
            .findAny()
            .orElseThrow();
    Set<Encoding> encodings =
        EnumSet.of(
            Encoding.PLAIN,
            Encoding.PLAIN_DICTIONARY,
            Encoding.RLE_DICTIONARY,
            Encoding.RLE,
            Encoding.BIT_PACKED);
    return column.getPath().length == 1
        && column.getMaxRepetitionLevel() == 0
        && chunk.getEncodingStats() != null
        && !chunk.getEncodingStats().getDataEncodings().contains(Encoding.RLE)
        && encodings.containsAll(chunk.getEncodings());
  }

  private static int width(ColumnDescriptor column) {
    return switch (column.getPrimitiveType().getPrimitiveTypeName()) {
      case BINARY, BOOLEAN -> PlainValues.VARIABLE;
      case INT32, FLOAT -> Integer.BYTES;
      case INT64, DOUBLE -> Long.BYTES;
      case INT96 -> 12;
      case FIXED_LEN_BYTE_ARRAY -> column.getPrimitiveType().getTypeLength();
    };
  }

  boolean isBoolean() {
    return column.getPrimitiveType().getPrimitiveTypeName()
        == PrimitiveType.PrimitiveTypeName.BOOLEAN;
  }

  private int size(byte[] bytes, int at) {
    return width != PlainValues.VARIABLE ? width : Integer.BYTES + LittleEndian.getInt(bytes, at);
  }

  /** Moves on to a later row, and tells whether it has a value. */
  boolean seek(int row) {
    while (row >= pageEnd) {
      nextPage();
    }
    int index = valueIndex(row - pageStart);
    if (index < 0) {
      return false;
    } else if (ids != null) {
      start = dictionaryStarts[ids.get(index)];
    } else if (isBoolean()) {
      start = plainStart * Byte.SIZE + index;
    } else if (width != PlainValues.VARIABLE) {
      start = plainStart + index * width;
    } else {
      start = plainStart;
      for (int left = index - plainIndex; left > 0; left--) {
        start += Integer.BYTES + LittleEndian.getInt(page, start);
      }
      plainStart = start;
      plainIndex = index;
    }
    return true;
  }

  /** Negative for a null. */
  private int valueIndex(int row) {
    if (levels == null) {
      return row;
    }
    int level = 0;
    while (passedRows <= row) {
      level = levels.get(passedRows);
      int end = Math.min(row + 1, levels.repeatsUntil(passedRows));
      passedValues += level * (end - passedRows);
      passedRows = end;
    }
    return level == 0 ? -1 : passedValues - 1;
  }

  /** The array that has the row's value. */
  byte[] array() {
    return ids == null ? page : dictionary;
  }

  /** Where its plain encoding starts there. */
  int start() {
    return start;
  }

  /** Of its plain encoding. */
  int size() {
    return size(array(), start);
  }

  boolean truth() {
    return (page[start >>> 3] >>> (start & 7) & 1) == 1;
  }

  private void nextPage() {
    DataPage next = pages.readPage();
    pageStart = pageEnd;
    pageEnd += next.getValueCount();
    plainStart = 0;
    Encoding encoding;
    RunLengths.Reader reader;
    if (next instanceof DataPageV2 second) {
      page = bytesOf(second.getData());
      encoding = second.getDataEncoding();
      reader = new RunLengths.Reader(bytesOf(second.getDefinitionLevels()), 0, 1);
    } else {
      DataPageV1 first = (DataPageV1) next;
      page = bytesOf(first.getBytes());
      encoding = first.getValueEncoding();
      reader = new RunLengths.Reader(page, Integer.BYTES, 1);
      if (column.getMaxDefinitionLevel() > 0) {
        if (first.getDlEncoding() != Encoding.RLE) {
          throw new IllegalStateException(
              "a page has its levels in the obsolete encoding " + first.getDlEncoding());
        }
        plainStart = Integer.BYTES + LittleEndian.getInt(page, 0);
      }
    }
    boolean isFull =
        column.getMaxDefinitionLevel() == 0
            || next.getValueCount() == 0
            || (reader.get(0) == 1 && reader.repeatsUntil(0) >= next.getValueCount());
    levels = isFull ? null : reader;
    ids =
        encoding.usesDictionary() && plainStart < page.length
            ? new RunLengths.Reader(page, plainStart + 1, page[plainStart])
            : null;
    passedRows = 0;
    passedValues = 0;
    plainIndex = 0;
  }

  /** Without a copy, where they are an array already. */
  private static byte[] bytesOf(BytesInput input) {
    try {
      ByteBuffer buffer = input.toInputStream().slice((int) input.size());
      return ByteBuffers.toByteArray(buffer);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
