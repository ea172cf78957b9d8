package io.feedberg.source.http;

import java.net.InetAddress;
import java.nio.ByteBuffer;

/** Tells the internet's addresses from those of a private network, a link or this machine. */
final class PublicAddresses {
  /** The first three bytes and the prefix length of each IPv4 block that is not public. */
  private static final int[][] RESERVED = {
    {0, 0, 0, 8},
    {10, 0, 0, 8},
    {100, 64, 0, 10},
    {127, 0, 0, 8},
    {169, 254, 0, 16},
    {172, 16, 0, 12},
    {192, 0, 0, 24},
    {192, 168, 0, 16},
    {198, 18, 0, 15},
    {224, 0, 0, 3},
  };

  private static final long NAT64 = 0x0064_ff9b_0000_0000L;
  private static final int SIX_TO_FOUR = 0x2002;
  private static final int TEREDO = 0x2001_0000;

  private PublicAddresses() {}

  static boolean contain(InetAddress address) {
    ByteBuffer bytes = ByteBuffer.wrap(address.getAddress());
    return bytes.capacity() == 4 ? containV4(bytes.getInt(0)) : containV6(bytes);
  }

  private static boolean containV4(int address) {
    for (int[] block : RESERVED) {
      int start = (block[0] << 24) | (block[1] << 16) | (block[2] << 8);
      if ((address ^ start) >>> (32 - block[3]) == 0) {
        return false;
      }
    }
    return true;
  }

  /** An address that carries an IPv4 one is judged by that. Otherwise only 2000::/3 is public. */
  private static boolean containV6(ByteBuffer bytes) {
    boolean mapped = bytes.getLong(0) == 0 && bytes.getInt(8) == 0xffff;
    if (mapped || (bytes.getLong(0) == NAT64 && bytes.getInt(8) == 0)) {
      return containV4(bytes.getInt(12));
    }
    if (bytes.getShort(0) == SIX_TO_FOUR) {
      return containV4(bytes.getInt(2));
    }
    return bytes.getInt(0) >>> 29 == 1 && bytes.getInt(0) != TEREDO;
  }
}
