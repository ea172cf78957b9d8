package io.feedberg.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;

/**
 * Tells whether bytes have changed. Two different CRCs make 64 bits and run in hardware from the
 * first call, which SHA-256 does not. Forging a match would only hide a publisher's own edit.
 */
public final class Checksum {
  private final CRC32 ieee = new CRC32();
  private final CRC32C castagnoli = new CRC32C();
  private long length;

  /** Sixteen hexadecimal digits. */
  public static String of(String text) {
    Checksum checksum = new Checksum();
    byte[] bytes = text.getBytes(UTF_8);
    checksum.update(bytes, bytes.length);
    return checksum.digits();
  }

  public void update(byte[] bytes, int count) {
    ieee.update(bytes, 0, count);
    castagnoli.update(bytes, 0, count);
    length += count;
  }

  public String withLength() {
    return digits() + Long.toHexString(length);
  }

  private String digits() {
    return HexFormat.of().toHexDigits((ieee.getValue() << 32) | castagnoli.getValue());
  }
}
