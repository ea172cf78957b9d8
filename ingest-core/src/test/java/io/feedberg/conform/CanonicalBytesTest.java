package io.feedberg.conform;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.feedberg.config.FieldType;
import io.feedberg.storage.parquet.StoredNumbers;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Whatever is read at a glance must be what the general readers make of it. */
class CanonicalBytesTest {
  private static final List<String> TEXTS =
      List.of(
          "0",
          "-12",
          "2147483647",
          "999999999999999999",
          "1.50",
          "-0.01",
          "999.99",
          "12.345",
          "true",
          "false",
          "2024-02-29",
          "1900-02-28",
          "2199-12-31T23:59:59Z",
          "1969-12-31T23:59:59.999999Z",
          "2026-03-04T05:06",
          "2026-10-30 15:06:07",
          "2026-03-04T05:06:07.120",
          "2026-03-04T05:06:07.5+01:30",
          "2026-03-04T05:06-08:00");

  /** Each with up to two characters changed, dropped or added. */
  private static List<String> variants() {
    Random random = new Random(6);
    List<String> variants = new ArrayList<>();
    for (int i = 0; i < 20_000; i++) {
      StringBuilder text = new StringBuilder(TEXTS.get(i % TEXTS.size()));
      for (int edit = random.nextInt(3); edit > 0 && text.length() > 1; edit--) {
        int at = random.nextInt(text.length());
        int next = random.nextInt(22);
        text.replace(
            at,
            at + (random.nextInt(6) == 0 ? 0 : 1),
            next == 21 ? "" : "00112233456789-+.:TZé".substring(next, next + 1));
      }
      variants.add(text.toString());
    }
    return variants;
  }

  @Test
  void valueIsCanonicalAndStoredAsTheSameNumber() {
    for (String name :
        List.of(
            "int",
            "long",
            "decimal(5,2)",
            "decimal(18,0)",
            "decimal(9,3)",
            "boolean",
            "date",
            "timestamp",
            "timestamptz")) {
      for (Character mark : Arrays.asList(null, '.', ',')) {
        FieldType type = FieldType.parse(name);
        ValueReader reader =
            new ValueReader(
                "a",
                Samples.feed().decimalMark(mark).timezone(ZoneId.of("Europe/Berlin")).build(),
                DocumentSchema.Kind.PATCHES,
                null,
                () -> {});
        CanonicalBytes usual = Objects.requireNonNull(CanonicalBytes.of(type.stored()));
        int read = 0;
        for (String text : variants()) {
          byte[] bytes = text.getBytes(UTF_8);
          long number = usual.read(bytes, 0, bytes.length);
          if (number != CanonicalBytes.NONE) {
            read++;
            assertThat(
                    StoredNumbers.of(
                        type.stored(), Values.read(type.stored().asPrimitiveType(), text)))
                .as(text)
                .isEqualTo(number);
            if (reader.unchanged(type) != null) {
              assertThat(reader.canonical(type, text, "")).isEqualTo(text);
            }
          }
        }
        assertThat(read).as(name).isGreaterThan(100);
      }
    }
  }

  @Test
  void timeIsTheOneThatTheScannerFinds() {
    ZoneOffset home = ZoneOffset.ofHours(2);
    int read = 0;
    for (String text : variants()) {
      byte[] bytes = text.getBytes(UTF_8);
      long micros = IsoTimes.zoned(bytes, 0, bytes.length, home);
      if (micros != IsoTimes.NONE) {
        read++;
        assertThat(IsoTimes.instant(micros)).as(text).isEqualTo(Dates.parse(text, home));
      }
    }
    assertThat(read).isGreaterThan(3_000);
  }
}
