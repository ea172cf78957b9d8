package io.feedberg.parse.records;

import io.feedberg.config.FeedException;
import io.feedberg.config.FileLayout;
import io.feedberg.parse.Label;
import io.feedberg.parse.Text;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;

/**
 * Chooses a file's delimiter: the one that is stated, or else the one that makes the best table.
 */
final class Delimiters {
  private static final Comparator<CsvLayout> BEST_FIRST =
      Comparator.comparing(CsvLayout::namesKey)
          .thenComparing(CsvLayout::splits)
          .thenComparingInt(layout -> layout.splits() ? layout.fit() : 0)
          .reversed();

  private Delimiters() {}

  static CsvLayout layoutOf(Text text) {
    Character configured = text.feed().layout().delimiter();
    if (text.feed().layout().format() == FileLayout.Format.TSV && configured == null) {
      return layout(text, '\t');
    } else if (configured != null) {
      return layout(text, configured);
    }
    Matcher stated = DelimitedText.SEP_LINE.matcher(text.head());
    if (stated.lookingAt()) {
      return layout(text, stated.group(1).charAt(0));
    }
    List<CsvLayout> layouts = candidates(text);
    CsvLayout best = layouts.get(0);
    boolean asLabelled = delimiterOf(best) == '\t' && Label.TSV.isOn(text);
    if (best.splits() && !asLabelled && layouts.size() > 1) {
      refuseTie(best, layouts.get(1));
    }
    return best;
  }

  private static CsvLayout layout(Text text, char delimiter) {
    return CsvLayout.of(new DelimitedText(text, delimiter), text.feed());
  }

  private static char delimiterOf(CsvLayout layout) {
    return ((DelimitedText) layout.source()).delimiter();
  }

  /** The sort is stable, so a file of one column is read with the first delimiter. */
  private static List<CsvLayout> candidates(Text text) {
    List<CsvLayout> layouts = new ArrayList<>();
    List<CsvRows.BadQuotes> failures = new ArrayList<>();
    String delimiters = Label.TSV.isOn(text) ? "\t,;|" : ",;\t|";
    String head = text.head();
    for (int i = 0; i < delimiters.length(); i++) {
      if (head.indexOf(delimiters.charAt(i)) < 0
          && layouts.stream().anyMatch(found -> found.namesKey() && found.splits())) {
        continue;
      }
      try {
        layouts.add(layout(text, delimiters.charAt(i)));
      } catch (CsvRows.BadQuotes e) {
        failures.add(e);
      }
    }
    if (layouts.isEmpty()) {
      throw failures.get(0);
    }
    layouts.sort(BEST_FIRST);
    return layouts;
  }

  private static void refuseTie(CsvLayout first, CsvLayout second) {
    if (BEST_FIRST.compare(first, second) == 0) {
      throw new FeedException(
          "the columns may be separated by %s or by %s: set `delimiter`"
              .formatted(shown(delimiterOf(first)), shown(delimiterOf(second))));
    }
  }

  private static String shown(char delimiter) {
    return delimiter == '\t' ? "tabs" : "'" + delimiter + "'";
  }
}
