package io.feedberg.bytes;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.function.Supplier;
import java.util.stream.Stream;

/** A test of some UTF-8 within an array. */
public interface TextPredicate {
  boolean test(byte[] bytes, int start, int length);

  /** Makes tests, each for one thread, that pass these texts and hardly any other. */
  static Supplier<TextPredicate> mayBeAmong(Stream<String> texts) {
    Murmur3 first = new Murmur3();
    long[] hashes =
        texts
            .map(text -> text.getBytes(UTF_8))
            .mapToLong(text -> first.hash(text, 0, text.length).low())
            .toArray();
    KeySet known = new KeySet(hashes, hashes.length);
    return () -> {
      Murmur3 murmur = new Murmur3();
      return (bytes, start, length) -> known.indexOf(murmur.hash(bytes, start, length).low()) >= 0;
    };
  }
}
