package io.feedberg.bytes;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A growing array of numbers and text, which {@link ByteReader} reads back. */
public final class ByteWriter {
  private byte[] bytes;
  private int size;

  public ByteWriter(int capacity) {
    bytes = new byte[capacity];
  }

  /** Valid up to its size, and until more is written. */
  public byte[] array() {
    return bytes;
  }

  public int size() {
    return size;
  }

  public void truncate(int newSize) {
    size = newSize;
  }

  /** Adds so many bytes for the caller to fill, and returns where they start. */
  public int extend(int length) {
    int start = size;
    size += length;
    if (size > bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.max(2 * bytes.length, size));
    }
    return start;
  }

  public ByteWriter put(byte[] source, int start, int length) {
    int at = extend(length);
    System.arraycopy(source, start, bytes, at, length);
    return this;
  }

  public ByteWriter putByte(int value) {
    int at = extend(1);
    bytes[at] = (byte) value;
    return this;
  }

  public ByteWriter putInt(int value) {
    int at = extend(Integer.BYTES);
    LittleEndian.putInt(bytes, at, value);
    return this;
  }

  public ByteWriter putLong(long value) {
    int at = extend(Long.BYTES);
    LittleEndian.putLong(bytes, at, value);
    return this;
  }

  /** A number that is not negative, seven bits to a byte. */
  public ByteWriter putVarint(long value) {
    long left = value;
    for (; left > 0x7F; left >>>= 7) {
      putByte((int) left | 0x80);
    }
    return putByte((int) left);
  }

  /** Its length, and its UTF-8. */
  public ByteWriter putText(String text) {
    byte[] utf8 = text.getBytes(UTF_8);
    return putVarint(utf8.length).put(utf8, 0, utf8.length);
  }

  public ByteWriter putOptionalText(@Nullable String text) {
    return text == null ? putByte(0) : putByte(1).putText(text);
  }
}
