package io.feedberg.merge;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.feedberg.bytes.ByteWriter;
import io.feedberg.bytes.Murmur3;
import io.feedberg.conform.IsoTimes;
import io.feedberg.parse.Enclosure;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Adds up an entry's hash, on one thread. What is hashed is part of the stored format: if it
 * changed, every stored entry would count as edited once. Each part is hashed alone, so their order
 * does not matter. Numbers are big-endian, and a text is its length and its UTF-8.
 */
final class ContentHash {
  private static final int ABSENT = -1;
  private static final Digest NO_LISTS = Digest.of(new byte[2 * Integer.BYTES]);

  private final Murmur3 murmur = new Murmur3();
  private final ByteWriter part = new ByteWriter(64);
  private long high;
  private long low;

  /** What a field with one value adds to an entry's hash. */
  static Digest ofCell(String name, String value) {
    ContentHash hash = new ContentHash();
    byte[] text = value.getBytes(UTF_8);
    hash.addValue(nameHash(name), text, 0, text.length);
    return new Digest(hash.high, hash.low);
  }

  static long nameHash(String name) {
    return Digest.of(name).low();
  }

  long high() {
    return high;
  }

  long low() {
    return low;
  }

  /** Starts on an entry without categories or enclosures. */
  void start() {
    high = NO_LISTS.high();
    low = NO_LISTS.low();
  }

  void start(List<String> categories, List<Enclosure> enclosures) {
    high = 0;
    low = 0;
    putTexts(categories);
    putInt(enclosures.size());
    for (Enclosure enclosure : enclosures) {
      putText(enclosure.url());
      putText(enclosure.type());
      putText(enclosure.length() == null ? null : enclosure.length().toString());
    }
    addPart();
  }

  /** A cell is its name's hash, the number of its values, and their texts. */
  void addValues(long nameHash, List<String> values) {
    part.putLong(Long.reverseBytes(nameHash));
    putTexts(values);
    addPart();
  }

  /** The same for a cell with one value. */
  void addValue(long nameHash, byte[] text, int start, int length) {
    murmur.hash(nameHash, 1L << Integer.SIZE | length, text, start, length);
    high += murmur.high();
    low += murmur.low();
  }

  /** What a cell without a value adds. */
  static Digest ofEmpty(long nameHash) {
    ContentHash hash = new ContentHash();
    hash.addValues(nameHash, List.of());
    return new Digest(hash.high, hash.low);
  }

  void add(Digest digest) {
    high += digest.high();
    low += digest.low();
  }

  /** The id, of which a post gives nothing, and the dates in microseconds, each after a blank. */
  void addIdAndDates(byte[] id, int start, int length, long published, long updated) {
    part.put(id, start, length);
    putDate(published);
    putDate(updated);
    addPart();
  }

  private void putDate(long micros) {
    part.putByte(' ');
    if (micros != IsoTimes.NONE) {
      byte[] digits = Long.toString(micros).getBytes(UTF_8);
      part.put(digits, 0, digits.length);
    }
  }

  private void putTexts(List<String> texts) {
    putInt(texts.size());
    texts.forEach(this::putText);
  }

  private void putText(@Nullable String text) {
    if (text == null) {
      putInt(ABSENT);
    } else {
      byte[] utf8 = text.getBytes(UTF_8);
      putInt(utf8.length);
      part.put(utf8, 0, utf8.length);
    }
  }

  private void putInt(int value) {
    part.putInt(Integer.reverseBytes(value));
  }

  private void addPart() {
    murmur.hash(part.array(), 0, part.size());
    high += murmur.high();
    low += murmur.low();
    part.truncate(0);
  }
}
