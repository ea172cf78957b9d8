package io.feedberg.parse.records;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.feedberg.config.Feed;
import io.feedberg.config.FeedException;
import io.feedberg.config.FileLayout;
import io.feedberg.parse.Text;
import io.feedberg.source.Payload;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;

/** Splitting bytes must give what FastCSV alone does. */
class RegularRowsTest {
  private static final List<String> REGULAR =
      List.of(
          "a",
          "1.5",
          "",
          "é",
          " x ",
          "\u00a0y\ufeff",
          "😀",
          "5\" nail",
          "\"a,b\"",
          "\"\"",
          "\"say \"\"é\"\"\"",
          "\"two\nlines\"",
          "\"\r\n x\r\"",
          "\t",
          "\u00a0",
          "a\"\"b\"",
          "\u2003");
  private static final List<String> IRREGULAR =
      List.of(
          " \"a\"", "\"a\" ", "\"a\"b", "\"open", "\ufffd", "é\"", "\u2003\"a\"", "\u0001\"a\"");
  private static final List<String> BREAKS = List.of("\n", "\n", "\r\n", "\r", "\n\n", "\r\n\r\n");

  private static String pick(List<String> choices, Random random) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static Text text(byte[] bytes, Feed.Builder feed) {
    return Text.of(new Payload("a.csv", null, null, new Samples.Bytes(bytes)), feed.build());
  }

  private static List<Object> outcome(Consumer<Predicate<CsvRow>> scan) {
    List<Object> rows = new ArrayList<>();
    try {
      scan.accept(rows::add);
      return rows;
    } catch (FeedException e) {
      return List.of(e.getMessage());
    }
  }

  private static String table(int rows, int oneIrregularIn, Random random) {
    StringBuilder text = new StringBuilder();
    for (int row = 0; row < rows; row++) {
      for (int cell = random.nextInt(5); cell >= 0; cell--) {
        text.append(pick(random.nextInt(oneIrregularIn) == 1 ? IRREGULAR : REGULAR, random))
            .append(cell > 0 ? "," : "");
      }
      text.append(row < rows - 1 || random.nextBoolean() ? pick(BREAKS, random) : "");
    }
    return text.toString();
  }

  @Test
  void anyTextGivesTheSameRowsOrTheSameError() {
    Random random = new Random(3);
    for (int i = 0; i < 3_000; i++) {
      String table = table(1 + random.nextInt(6), 25, random);
      char quote = i % 7 == 0 ? FileLayout.NO_QUOTE : '"';
      byte[] bytes =
          i % 11 == 0
              ? table.getBytes(StandardCharsets.UTF_16)
              : table.getBytes(i % 13 == 0 ? ISO_8859_1 : UTF_8);
      Text text = text(bytes, Samples.feed().layout(layout -> layout.quote(quote)));
      List<Object> expected = outcome(rows -> CsvRows.scan(text, ',', rows));
      List<Object> found = outcome(new DelimitedText(text, ',')::scan);
      if (!expected.toString().contains("not valid UTF-8")) {
        assertThat(found).as(table).isEqualTo(expected);
      }
      assertThat(found.stream().anyMatch(String.class::isInstance))
          .as(table)
          .isEqualTo(expected.stream().anyMatch(String.class::isInstance));
    }
  }

  @Test
  void regularTextNeedsNoHelpWhereverAReadEnds() {
    Random random = new Random(4);
    for (int i = 0; i < 150; i++) {
      Text text = text(table(i == 0 ? 30_000 : 1_500, 1, random).getBytes(UTF_8), Samples.feed());
      List<CsvRow> rows = new ArrayList<>();
      assertThat(RegularRows.scan(text, ',', rows::add)).isEqualTo(RegularRows.DONE);
      assertThat(rows).isEqualTo(outcome(all -> CsvRows.scan(text, ',', all)));
    }
  }
}
