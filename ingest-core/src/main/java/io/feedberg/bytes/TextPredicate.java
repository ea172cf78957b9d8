package io.feedberg.bytes;

/** A test of some UTF-8 within an array. */
public interface TextPredicate {
  boolean test(byte[] bytes, int start, int length);
}
