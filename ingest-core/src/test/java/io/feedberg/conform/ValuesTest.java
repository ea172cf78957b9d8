package io.feedberg.conform;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.Random;
import java.util.UUID;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ValuesTest {
  private static Object read(String type, String text) {
    return Values.read(Types.fromPrimitiveString(type), text);
  }

  @Test
  void canonicalTextGivesIcebergsGenericValues() {
    UUID uuid = new UUID(7, 9);

    assertThat(read("string", " a ")).isEqualTo(" a ");
    assertThat(read("boolean", "false")).isEqualTo(false);
    assertThat(read("int", "-2147483648")).isEqualTo(Integer.MIN_VALUE);
    assertThat(read("long", "9223372036854775807")).isEqualTo(Long.MAX_VALUE);
    assertThat(read("float", "0.10")).isEqualTo(0.1f);
    assertThat(read("double", "2e23")).isEqualTo(Double.valueOf("2e23"));
    assertThat(read("double", "NaN")).isEqualTo(Double.NaN);
    assertThat(read("decimal(4,2)", "7")).isEqualTo(new BigDecimal("7.00"));
    assertThat(read("decimal(2,2)", "0")).isEqualTo(new BigDecimal("0.00"));
    assertThat(read("date", "2026-03-02")).isEqualTo(LocalDate.of(2026, 3, 2));
    assertThat(read("time", "09:00")).isEqualTo(LocalTime.of(9, 0));
    assertThat(read("timestamp", "2026-03-02T09:00")).isEqualTo(LocalDateTime.of(2026, 3, 2, 9, 0));
    assertThat(read("timestamptz", "2026-03-02T11:00:00+02:00"))
        .isEqualTo(OffsetDateTime.parse("2026-03-02T09:00Z"));
    assertThat(read("uuid", uuid.toString())).isEqualTo(uuid);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          boolean      | yes
          int          | 2147483648
          int          | 007
          int          | ''
          int          | -
          long         | 9223372036854775808
          long         | 1.5
          long         | ١٢
          float        | 16777217
          double       | 9007199254740993
          double       | 1e400
          double       | 1e-400
          double       | 1d
          decimal(4,2) | 1.005
          decimal(4,2) | 100
          decimal(4,2) | 1,5
          decimal(4,2) | 1e999999999
          date         | 2026-02-30
          time         | 09:00:00.0000001
          timestamp    | 2026-03-02T09:00Z
          timestamptz  | 2026-03-02T09:00
          uuid         | 1-2-3-4-5
          """)
  void textThatWouldLoseSomethingDoesNotFit(String type, String text) {
    assertThat(read(type, text)).isNull();
  }

  @Test
  void everyDoubleSurvivesItsOwnText() {
    Random random = new Random(3);
    for (int i = 0; i < 2_000; i++) {
      double value = Double.longBitsToDouble(random.nextLong());
      assertThat(read("double", Double.toString(value))).isEqualTo(Double.valueOf(value));
    }
  }
}
