package io.feedberg.parse.records;

import static org.assertj.core.api.Assertions.assertThat;

import io.feedberg.config.ChangeSettings;
import io.feedberg.config.Contract;
import io.feedberg.config.Feed;
import io.feedberg.config.FeedException;
import io.feedberg.config.FieldType;
import io.feedberg.config.Window;
import io.feedberg.conform.Conformed;
import io.feedberg.conform.Conformer;
import io.feedberg.conform.FieldCounts;
import io.feedberg.conform.Reject;
import io.feedberg.conform.Row;
import io.feedberg.conform.RowSink;
import io.feedberg.parse.CellBlock;
import io.feedberg.parse.Document;
import io.feedberg.parse.Entry;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A table must conform in blocks as it does row by row. */
class BlocksTest {
  private static final Map<String, List<String>> VALUES =
      new TreeMap<>(
          Map.of(
              "int",
              List.of(
                  "0",
                  "-0",
                  "7",
                  "-12",
                  "007",
                  "+3",
                  "2147483647",
                  "2147483648",
                  "-2147483648",
                  "1,000",
                  "7.0",
                  "-",
                  "1e2"),
              "long",
              List.of(
                  "999999999999999999", "9223372036854775807", "9223372036854775808", "-1", "x"),
              "decimal(5,2)",
              List.of(
                  "1.50", "1.5", "-0.00", "-0.01", "999.99", "1000.00", "01.50", "1,50", ".50",
                  "1.505", "15", "1.-5"),
              "decimal(9,3)",
              List.of("1.234", "0.125", "12.5", "1234.567"),
              "boolean",
              List.of("true", "false", "TRUE", "no", "1", "truer"),
              "double",
              List.of("1.5", "1.50", "NaN", "1e400"),
              "date",
              List.of(
                  "2024-02-29",
                  "2023-02-29",
                  "2026-12-31",
                  "2026-13-01",
                  "1899-01-01",
                  "2026-3-4",
                  "25/03/2026",
                  "2026-04-31",
                  "2026-01-00"),
              "timestamptz",
              Times.ALL,
              "timestamp",
              Times.ALL,
              "string",
              List.of("a", "é", " b ", "N/A", "gone", "\u2003")));

  private static final class Times {
    static final List<String> ALL =
        List.of(
            "2026-03-04",
            "2026-03-04T05:06:07Z",
            "2026-03-04T05:06Z",
            "2026-03-04T05:06:00",
            "2026-03-04T05:06",
            "2026-03-04 05:06:07",
            "2026-03-04T05:06:07.120Z",
            "2026-03-04T05:06:07.000Z",
            "2026-03-04T05:06:07.123000",
            "2026-03-04T05:06:07.123456",
            "2026-03-04T05:06:07.1234567Z",
            "2026-03-04T05:06:07.5+01:30",
            "2026-03-04T05:06-08:00",
            "2026-03-04T24:00:00Z",
            "2026-03-04T23:59:60Z",
            "1969-12-31T23:59:59.999999Z",
            "2199-12-31T23:59:59Z",
            "2201-01-01T00:00:00Z",
            "2026-03-29T02:30:00",
            "2026-03-04T05:06:07.Z",
            "2026-03-04Z",
            "soon");
  }

  private record RowByRow(Document.Records records) implements Document.Records {
    @Override
    public void scan(Predicate<Entry> visitor) {
      records.scan(visitor);
    }

    @Override
    public List<String> header() {
      return records.header();
    }
  }

  private final Random random = new Random(8);

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static List<Object> outcome(Document.Records records, Feed feed, Window window) {
    List<Object> all = new ArrayList<>();
    RowSink sink =
        new RowSink() {
          @Override
          public void accept(Row row) {
            all.add(row);
          }

          @Override
          public void reject(Reject reject) {
            all.add(reject);
          }
        };
    try {
      Conformed result = Conformer.conform(records, feed, window, sink);
      FieldCounts counts = result.counts();
      all.add(
          Arrays.asList(
              result.entries(),
              result.filtered(),
              result.oldest(),
              result.newest(),
              result.notes(),
              result.schema().fields(),
              counts.entries(),
              counts.fields(),
              counts.marks()));
      return all;
    } catch (FeedException e) {
      return List.of(e.getMessage());
    }
  }

  private void compare(int rows) {
    List<String> types =
        Stream.generate(() -> pick(List.copyOf(VALUES.keySet()))).limit(2).toList();
    StringBuilder text = new StringBuilder("sku;a;b;at;note\n");
    for (int row = 0; row < rows; row++) {
      List<String> cells =
          new ArrayList<>(
              List.of(
                  pick(List.of("k", "é", "\u2003")) + (row % 9 == 8 ? "" : row),
                  pick(VALUES.get(types.get(0))),
                  pick(VALUES.get(types.get(1))),
                  pick(Times.ALL),
                  pick(VALUES.get("string"))));
      cells.replaceAll(cell -> random.nextInt(12) == 0 ? "" : cell);
      text.append(String.join(";", cells)).append(random.nextInt(40) == 0 ? ";stray\n" : "\n");
    }
    List<Contract.Term> terms =
        List.of(
            new Contract.Term(
                "a", FieldType.parse(types.get(0)), random.nextBoolean(), 0, List.of(), null),
            new Contract.Term(
                "b",
                FieldType.parse(types.get(1)),
                false,
                pick(List.of(0.0, 0.0, 0.9)),
                List.of(),
                null));
    Feed.Builder feed =
        Samples.feed()
            .key(pick(List.of(List.of("sku"), List.of("sku", "a"), List.of("a"))))
            .published(pick(Arrays.asList("at", "at", "a", null)))
            .updated(pick(Arrays.asList("at", "b", null, null)))
            .timezone(ZoneId.of(pick(List.of("UTC", "+02:00", "Europe/Berlin"))))
            .decimalMark(pick(Arrays.asList('.', ',', null, null)))
            .dateFormat(pick(Arrays.asList("yyyy-dd-MM", null, null, null)))
            .layout(
                layout ->
                    layout
                        .delimiter(';')
                        .header(1)
                        .nullValues(pick(List.of(List.of(), List.of("N/A", "7")))))
            .changes(
                new ChangeSettings(
                    ChangeSettings.Mode.UPSERT,
                    pick(List.of(Map.of(), Map.of("note", List.of("gone")))),
                    Map.of(),
                    true,
                    null))
            .contract(
                new Contract(
                    1,
                    pick(List.of(Contract.NewFields.EVOLVE, Contract.NewFields.EXTRA)),
                    random.nextInt(8) == 0 ? Contract.BadEntries.FAIL : Contract.BadEntries.REJECT,
                    0,
                    terms,
                    Map.of()));
    Window window =
        pick(List.of(Window.ALL, new Window(Instant.parse("2026-03-04T05:00:00Z"), null)));
    Document.Records records = (Document.Records) Samples.parse("a.csv", text.toString(), feed);

    assertThat(records.hasBlocks()).isTrue();
    assertThat(outcome(records, feed.build(), window))
        .as("%s", types)
        .isEqualTo(outcome(new RowByRow(records), feed.build(), window));
  }

  @Test
  void smallFilesGiveTheSameRowsRejectsCountsAndErrors() {
    IntStream.range(0, 800).forEach(i -> compare(40));
  }

  @Test
  void soDoFilesOfSeveralBlocks() {
    IntStream.range(0, 5).forEach(i -> compare(16_000));
  }

  @Test
  void fileThatCannotBeSurveyedFailsAfterOneTry() {
    Feed.Builder feed = Samples.feed().published("at");
    Document.Records file =
        (Document.Records) Samples.parse("a.csv", "id,at\n" + "1,03/04/2026\n".repeat(50), feed);
    AtomicInteger surveys = new AtomicInteger();
    Document.Records failing =
        new Document.Records() {
          @Override
          public List<String> header() {
            return file.header();
          }

          @Override
          public boolean hasBlocks() {
            return true;
          }

          @Override
          public void scanBlocks(Consumer<CellBlock> visitor) {
            file.scanBlocks(visitor);
          }

          @Override
          public void scan(Predicate<Entry> visitor) {
            surveys.incrementAndGet();
            throw new FeedException("cut off");
          }
        };

    assertThat(outcome(failing, feed.build(), Window.ALL)).containsExactly("cut off");
    assertThat(surveys).hasValue(1);
  }
}
