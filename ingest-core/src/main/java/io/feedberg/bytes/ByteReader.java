package io.feedberg.bytes;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.jspecify.annotations.Nullable;

/** Reads what a {@link ByteWriter} wrote. */
public final class ByteReader {
  private final byte[] bytes;
  private int position;

  public ByteReader(byte[] bytes) {
    this.bytes = bytes;
  }

  public byte[] array() {
    return bytes;
  }

  public int position() {
    return position;
  }

  public ByteReader seek(int to) {
    position = to;
    return this;
  }

  public boolean hasMore() {
    return position < bytes.length;
  }

  /** Passes over so many bytes, and returns where they start. */
  public int skip(int length) {
    int start = position;
    position = start + length;
    return start;
  }

  public int getByte() {
    return bytes[position++] & 0xFF;
  }

  public long getLong() {
    return LittleEndian.getLong(bytes, skip(Long.BYTES));
  }

  public long getVarint() {
    long value = 0;
    for (int shift = 0; ; shift += 7) {
      byte next = bytes[position++];
      value |= (next & 0x7FL) << shift;
      if (next >= 0) {
        return value;
      }
    }
  }

  /** A varint that counts something in memory. Most are one byte. */
  public int getCount() {
    return bytes[position] >= 0 ? bytes[position++] : (int) getVarint();
  }

  public String getText() {
    int length = getCount();
    return new String(bytes, skip(length), length, UTF_8);
  }

  public @Nullable String getOptionalText() {
    return getByte() == 0 ? null : getText();
  }
}
