package io.feedberg.cli.output;

import com.github.difflib.DiffUtils;
import com.github.difflib.patch.AbstractDelta;
import com.github.difflib.patch.DeltaType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How a value changed: {@code 10 → 11}, or for a text as {@code Ferry [-sinks-]{+delayed+}}. */
final class WordDiff {
  private static final int CONTEXT_WORDS = 5;
  private static final int LONGEST_PART = 300;

  /** Comparing takes the square of this, where two texts have nothing in common. */
  private static final int MOST_WORDS = 10_000;

  private WordDiff() {}

  static String of(@Nullable String before, @Nullable String after) {
    List<String> old = words(before);
    List<String> fresh = words(after);
    if (old.size() < 2
        || fresh.size() < 2
        || old.equals(fresh)
        || old.size() + fresh.size() > MOST_WORDS) {
      return whole(before) + " → " + whole(after);
    }
    List<String> parts = new ArrayList<>();
    List<AbstractDelta<String>> deltas = DiffUtils.diff(old, fresh, true).getDeltas();
    for (int i = 0; i < deltas.size(); i++) {
      AbstractDelta<String> delta = deltas.get(i);
      parts.add(
          delta.getType() == DeltaType.EQUAL
              ? context(
                  delta.getSource().getLines(),
                  i == 0 ? 0 : CONTEXT_WORDS,
                  i == deltas.size() - 1 ? 0 : CONTEXT_WORDS)
              : marked("[-", delta.getSource().getLines(), "-]")
                  + marked("{+", delta.getTarget().getLines(), "+}"));
    }
    return String.join(" ", parts);
  }

  private static List<String> words(@Nullable String text) {
    return text == null ? List.of() : List.of(text.strip().split("\\s+", -1));
  }

  private static String whole(@Nullable String text) {
    return text == null ? "(none)" : Text.cut(text, LONGEST_PART);
  }

  private static String context(List<String> words, int first, int last) {
    return words.size() <= first + last + 1
        ? String.join(" ", words)
        : (String.join(" ", words.subList(0, first))
                + " … "
                + String.join(" ", words.subList(words.size() - last, words.size())))
            .strip();
  }

  private static String marked(String open, List<String> words, String close) {
    return words.isEmpty() ? "" : open + whole(String.join(" ", words)) + close;
  }
}
