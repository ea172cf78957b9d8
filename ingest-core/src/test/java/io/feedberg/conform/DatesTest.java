package io.feedberg.conform;

import static java.time.ZoneOffset.UTC;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DatesTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "Mon, 02 Mar 2026 09:00:00 +0000",
        "Mon, 02 Mar 2026 11:00:00 +02:00",
        "Mon, 02 Mar 2026 04:00:00 -0500 (EST)",
        "Mon, 02 Mar 2026 10:00:00 (CET)",
        "Mon, 02 Mar 2026 11:00:00 GMT+2",
        "Mon, 02 Mar 2026 14:30:00 IST",
        "Mon, 02 Mar 2026 09:00:00 0000",
        "Mon, 02 Mar 2026 10:00:00 Europe/Paris",
        "Mon Mar 02 2026 10:00:00 GMT+0100 (Central European Standard Time)",
        "Mon Mar  2 04:00:00 EST 2026",
        "Mon Mar 02 04:00:00 -0500 2026",
        "Monday, 02-Mar-26 09:00:00 GMT",
        "Tue, 02 Mar 2026 09:00:00 GMT",
        "2 Mar 26 09:00 GMT",
        "02MAR2026:09:00:00",
        "02/Mar/2026:10:00:00 +0100",
        "March 2nd, 2026 at 4:00 a.m. ET",
        "March 2, 2026 - 9am",
        "Mon, Mar 2 2026 06:00:00 PM JST",
        "mar., 2 mars 2026 10h00 +0100",
        "Montag, 2. März 2026 um 10:00 Uhr MEZ",
        "lunes, 2 de marzo de 2026 9:00",
        "segunda-feira, 2 de março de 2026 às 9:00",
        "ma, 02 mrt 2026 09:00:00 GMT",
        "Пн, 2 марта 2026 г. 12:00 MSK",
        "2026-03-02T09:00:00Z",
        "2026-03-02t10:00+01",
        "2026-03-02T10:00:00+01:00[Europe/Paris]",
        "2026-03-02 09:00:00 +0000 UTC",
        "2026/3/2 9:00:00",
        "20260302T090000Z",
        "20260302090000",
        "202603020900",
        "02.03.2026 09:00",
        "2026年3月2日 9時00分",
        "2026년 3월 2일 오전 9:00",
        "1772442000",
        "1772442000000",
        " 2026-03-02\u00a009:00\n"
      })
  void readsEverySpellingOfOneMorning(String text) {
    assertThat(Dates.parse(text, UTC)).isEqualTo("2026-03-02T09:00:00Z");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          2026-03-02T09:00:00.492186999Z | 2026-03-02T09:00:00.492186Z
          1772442000.25                  | 2026-03-02T09:00:00.250Z
          Wed, 16 Sept 2026 05:00:00 EDT | 2026-09-16T09:00:00Z
          2 Mar 2026 12:05 AM            | 2026-03-02T00:05:00Z
          2 Mar 2026 12:05 PM            | 2026-03-02T12:05:00Z
          2026-03-01T24:00:00Z           | 2026-03-02T00:00:00Z
          2016-12-31T23:59:60Z           | 2016-12-31T23:59:59Z
          20260302                       | 2026-03-02T00:00:00Z
          2026年3月2日                    | 2026-03-02T00:00:00Z
          2026-03                        | 2026-03-01T00:00:00Z
          1er août 2026                  | 2026-08-01T00:00:00Z
          25/04/2026                     | 2026-04-25T00:00:00Z
          4/25/26                        | 2026-04-25T00:00:00Z
          04/04/2026                     | 2026-04-04T00:00:00Z
          31 Dec 99                      | 1999-12-31T00:00:00Z
          """)
  void readsTheEdgesOfClockAndCalendar(String text, Instant expected) {
    assertThat(Dates.parse(text, UTC)).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "yesterday",
        "before 2026-03-02",
        "Tue, 31 Feb 2026 09:00:00 GMT",
        "2026-02-29",
        "2026-03-02T25:00:00Z",
        "2026-03-02T09:00:00+99:00",
        "2026-03-02 09:00 XYZT",
        "0000-00-00 00:00:00",
        "0001-01-01T00:00:00Z",
        "9999-12-31",
        "03/04/2026",
        "26-03-02",
        "2 Mar",
        "46083",
        "09:00"
      })
  void doubtfulOrAbsurdDateIsNull(String text) {
    assertThat(Dates.parse(text, UTC)).isNull();
  }

  @Test
  void feedsZoneAppliesOnlyWhereTheDateHasNone() {
    ZoneId shanghai = ZoneId.of("Asia/Shanghai");

    assertThat(Dates.parse("2026-03-02 17:00", shanghai)).isEqualTo("2026-03-02T09:00:00Z");
    assertThat(Dates.parse("2026-03-02 09:00Z", shanghai)).isEqualTo("2026-03-02T09:00:00Z");
    assertThat(Dates.parse("2026-03-02 17:00 CST", shanghai)).isEqualTo("2026-03-02T09:00:00Z");
    assertThat(Dates.parse("2026-03-02 03:00 CST", UTC)).isEqualTo("2026-03-02T09:00:00Z");
  }

  @Test
  void agreesWithTheJdkOnWhatItWrites() {
    Random random = new Random(1);
    for (int i = 0; i < 5_000; i++) {
      Instant instant = Instant.ofEpochSecond(random.nextLong(4_000_000_000L));
      var written = instant.atOffset(ZoneOffset.ofTotalSeconds(random.nextInt(-48, 57) * 900));

      assertThat(Dates.parse(written.toString(), UTC)).isEqualTo(instant);
      assertThat(Dates.parse(DateTimeFormatter.RFC_1123_DATE_TIME.format(written), UTC))
          .isEqualTo(instant);
    }
  }

  @Test
  void damagedDateIsNullOrPlausible() {
    String[] seeds = {
      "Mon, 02 Mar 2026 09:00:00 +0000 (UTC)",
      "2026-03-02T09:00:00.492186-05:00",
      "20260302T090000Z",
      "1772442000000",
      "25/04/26 2:05 p.m.",
      "2026年3月2日 9時00分"
    };
    String noise = "0123456789:-+./ TZap(時";
    Random random = new Random(2);
    for (int i = 0; i < 100_000; i++) {
      StringBuilder text = new StringBuilder(seeds[i % seeds.length]);
      for (int edits = random.nextInt(1, 4); edits > 0 && !text.isEmpty(); edits--) {
        int at = random.nextInt(text.length());
        text.delete(at, at + random.nextInt(4));
        text.insert(at, noise.charAt(random.nextInt(noise.length())));
      }

      Instant date = Dates.parse(text.toString(), UTC);

      assertThat(date == null ? 2026 : date.atZone(UTC).getYear()).isBetween(999, 2201);
    }
  }
}
