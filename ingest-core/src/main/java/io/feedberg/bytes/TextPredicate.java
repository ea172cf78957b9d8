package io.feedberg.bytes;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.stream.Stream;

/** A test of some UTF-8 within an array. */
public interface TextPredicate {
  boolean test(byte[] bytes, int start, int length);

  /** A test that passes these texts, and hardly any other. */
  static TextPredicate mayBeAmong(Stream<String> texts) {
    long[] hashes =
        texts
            .map(text -> text.getBytes(UTF_8))
            .mapToLong(text -> KeySet.hash(text, 0, text.length))
            .toArray();
    KeySet known = new KeySet(hashes, hashes.length);
    return (bytes, start, length) -> known.indexOf(KeySet.hash(bytes, start, length)) >= 0;
  }
}
