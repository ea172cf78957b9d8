package io.feedberg.bytes;

/**
 * The 128-bit MurmurHash3 for x64, with seed 0. The libraries' versions allocate for each call, and
 * want their input in one piece. An instance is for one thread.
 */
public final class Murmur3 {
  private static final long C1 = 0x87c37b91114253d5L;
  private static final long C2 = 0x4cf5ad432745937fL;
  private static final int BLOCK = 16;

  private long high;
  private long low;

  /** The first half of the last hash. */
  public long high() {
    return high;
  }

  public long low() {
    return low;
  }

  public Murmur3 hash(byte[] bytes, int start, int length) {
    high = 0;
    low = 0;
    return finish(bytes, start, length, length);
  }

  /** The same, as if two big-endian longs stood before the bytes. */
  public Murmur3 hash(long first, long second, byte[] bytes, int start, int length) {
    high = 0;
    low = 0;
    block(reversed(first), reversed(second));
    return finish(bytes, start, length, BLOCK + length);
  }

  // The first compiler makes a call of Long.reverseBytes and Long.rotateLeft.
  private static long reversed(long value) {
    long pairs = (value & 0x00FF00FF00FF00FFL) << 8 | ((value >>> 8) & 0x00FF00FF00FF00FFL);
    long halves = (pairs & 0x0000FFFF0000FFFFL) << 16 | ((pairs >>> 16) & 0x0000FFFF0000FFFFL);
    return halves << 32 | halves >>> 32;
  }

  private void block(long first, long second) {
    long k1 = first * C1;
    long k2 = second * C2;
    long h1 = high ^ ((k1 << 31 | k1 >>> 33) * C2);
    h1 = ((h1 << 27 | h1 >>> 37) + low) * 5 + 0x52dce729;
    long h2 = low ^ ((k2 << 33 | k2 >>> 31) * C1);
    low = ((h2 << 31 | h2 >>> 33) + h1) * 5 + 0x38495ab5;
    high = h1;
  }

  private Murmur3 finish(byte[] bytes, int start, int length, int total) {
    int at = start;
    int left = length;
    for (; left >= BLOCK; left -= BLOCK, at += BLOCK) {
      block(LittleEndian.getLong(bytes, at), LittleEndian.getLong(bytes, at + Long.BYTES));
    }
    long k1 = LittleEndian.get(bytes, at, left > Long.BYTES ? Long.BYTES : left) * C1;
    long k2 =
        left > Long.BYTES ? LittleEndian.get(bytes, at + Long.BYTES, left - Long.BYTES) * C2 : 0;
    long h1 = high ^ ((k1 << 31 | k1 >>> 33) * C2) ^ total;
    long h2 = low ^ ((k2 << 33 | k2 >>> 31) * C1) ^ total;
    h1 += h2;
    h2 = mix(h2 + h1);
    high = mix(h1) + h2;
    low = h2 + high;
    return this;
  }

  private static long mix(long value) {
    long mixed = (value ^ value >>> 33) * 0xff51afd7ed558ccdL;
    mixed = (mixed ^ mixed >>> 33) * 0xc4ceb9fe1a85ec53L;
    return mixed ^ mixed >>> 33;
  }
}
