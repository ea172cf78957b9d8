package io.feedberg.bytes;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.commons.codec.digest.MurmurHash3;
import org.junit.jupiter.api.Test;

class BytesTest {
  private final Random random = new Random(5);

  @Test
  void murmurAgreesWithCommonsCodec() {
    Murmur3 ours = new Murmur3();
    for (int length = 0; length < 80; length++) {
      byte[] bytes = new byte[3 + length + random.nextInt(9)];
      random.nextBytes(bytes);
      ours.hash(bytes, 3, length);
      long[] expected = MurmurHash3.hash128x64(bytes, 3, length, 0);
      assertThat(new long[] {ours.high(), ours.low()}).isEqualTo(expected);
      if (length >= 16) {
        ours.hash(
            ByteBuffer.wrap(bytes).getLong(3),
            ByteBuffer.wrap(bytes).getLong(11),
            bytes,
            19,
            length - 16);
        assertThat(new long[] {ours.high(), ours.low()}).isEqualTo(expected);
      }
    }
  }

  @Test
  void radixSortIsStableHoweverTheKeysSpread() {
    for (int size : List.of(0, 1, 33, 5_000, 70_000)) {
      for (long mask : List.of(-1L, 0xFL, 0x8000_0000_0000_0FFFL, 0xF000_0000_FFFF_FFFFL)) {
        long[] original = random.longs(size).map(key -> key & mask).toArray();
        long[] keys = original.clone();
        int[] expected =
            IntStream.range(0, size)
                .boxed()
                .sorted(Comparator.comparingLong(i -> original[i]))
                .mapToInt(i -> i)
                .toArray();
        assertThat(RadixSort.sort(keys, size)).isEqualTo(expected);
        assertThat(keys).isEqualTo(IntStream.of(expected).mapToLong(i -> original[i]).toArray());
      }
    }
  }

  @Test
  void numbersAndTextsComeBack() {
    for (int i = 0; i < 2_000; i++) {
      long number = random.nextLong() >> random.nextInt(20);
      ByteWriter out =
          new ByteWriter(0)
              .putVarint(number >>> 1)
              .putOptionalText("é" + i)
              .putOptionalText(null)
              .putLong(number);

      ByteReader in = new ByteReader(out.array());
      assertThat(
              Arrays.asList(
                  in.getVarint(), in.getOptionalText(), in.getOptionalText(), in.getLong()))
          .containsExactly(number >>> 1, "é" + i, null, number);
    }
  }
}
