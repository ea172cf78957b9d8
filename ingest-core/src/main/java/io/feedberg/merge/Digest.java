package io.feedberg.merge;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.feedberg.bytes.Murmur3;
import java.io.Serializable;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * 128 bits of MurmurHash3. It is many times quicker than SHA-256 in a JVM that has just started,
 * and a forged collision could only hide the forger's own edit.
 */
public record Digest(long high, long low) implements Serializable {
  /** Stands for a row that someone else wrote without a hash. */
  static final Digest NONE = new Digest(0, 0);

  static final int HEX_DIGITS = 32;

  static Digest of(byte[] bytes) {
    Murmur3 hash = new Murmur3().hash(bytes, 0, bytes.length);
    return new Digest(hash.high(), hash.low());
  }

  public static Digest of(String text) {
    return of(text.getBytes(UTF_8));
  }

  static Digest parse(@Nullable String hex) {
    try {
      return hex == null || hex.length() != HEX_DIGITS
          ? NONE
          : new Digest(
              HexFormat.fromHexDigitsToLong(hex, 0, 16),
              HexFormat.fromHexDigitsToLong(hex, 16, 32));
    } catch (IllegalArgumentException notOurs) {
      return NONE;
    }
  }

  /** Combines digests so that their order does not matter. */
  Digest plus(Digest other) {
    return new Digest(high + other.high, low + other.low);
  }

  boolean sameAs(Digest other) {
    return high == other.high && low == other.low;
  }

  public String hex() {
    return HexFormat.of().toHexDigits(high) + HexFormat.of().toHexDigits(low);
  }
}
