package io.feedberg.merge;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataOutput;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.AbstractList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A growing buffer of numbers and text, and the way to read them back. */
final class Bytes {
  private static final int ABSENT = -1;
  private static final long NO_TIME = Long.MIN_VALUE;

  private ByteBuffer buffer;

  Bytes() {
    this(1 << 13);
  }

  Bytes(int capacity) {
    buffer = ByteBuffer.allocate(capacity);
  }

  int size() {
    return buffer.position();
  }

  void writeTo(DataOutput out) throws IOException {
    out.write(buffer.array(), buffer.arrayOffset(), size());
  }

  void clear() {
    buffer.clear();
  }

  Digest digestFrom(int start) {
    return Digest.of(buffer.array(), buffer.arrayOffset() + start, size() - start);
  }

  Bytes putInt(int value) {
    room(Integer.BYTES).putInt(value);
    return this;
  }

  Bytes putLong(long value) {
    room(Long.BYTES).putLong(value);
    return this;
  }

  Bytes putTime(@Nullable Instant time) {
    return putLong(time == null ? NO_TIME : micros(time));
  }

  /** Iceberg's own conversion goes through two calendar dates. */
  static long micros(Instant time) {
    return time.getEpochSecond() * 1_000_000 + time.getNano() / 1_000;
  }

  Bytes putText(@Nullable String text) {
    if (text == null) {
      return putInt(ABSENT);
    }
    byte[] bytes = text.getBytes(UTF_8);
    room(Integer.BYTES + bytes.length).putInt(bytes.length).put(bytes);
    return this;
  }

  Bytes putTexts(List<String> texts) {
    putInt(texts.size());
    for (int i = 0; i < texts.size(); i++) {
      putText(texts.get(i));
    }
    return this;
  }

  private ByteBuffer room(int needed) {
    if (buffer.remaining() < needed) {
      buffer =
          ByteBuffer.allocate(Math.max(2 * buffer.capacity(), size() + needed)).put(buffer.flip());
    }
    return buffer;
  }

  static @Nullable Instant time(ByteBuffer in) {
    long micros = in.getLong();
    return micros == NO_TIME
        ? null
        : Instant.ofEpochSecond(micros / 1_000_000, micros % 1_000_000 * 1_000);
  }

  static @Nullable String optionalText(ByteBuffer in) {
    int length = in.getInt();
    if (length == ABSENT) {
      return null;
    }
    String text = new String(in.array(), in.arrayOffset() + in.position(), length, UTF_8);
    in.position(in.position() + length);
    return text;
  }

  static String text(ByteBuffer in) {
    return Objects.requireNonNull(optionalText(in));
  }

  static Texts texts(ByteBuffer in) {
    byte[][] texts = new byte[in.getInt()][];
    for (int i = 0; i < texts.length; i++) {
      texts[i] = new byte[in.getInt()];
      in.get(texts[i]);
    }
    return new Texts(texts);
  }

  /** Texts that are decoded only when they are asked for. */
  static final class Texts extends AbstractList<String> {
    private final byte[][] utf8;

    private Texts(byte[][] utf8) {
      this.utf8 = utf8;
    }

    byte[] utf8(int index) {
      return utf8[index];
    }

    @Override
    public String get(int index) {
      return new String(utf8[index], UTF_8);
    }

    @Override
    public int size() {
      return utf8.length;
    }
  }
}
