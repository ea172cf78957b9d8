package io.feedberg.parse.records;

import io.feedberg.config.Limits;
import io.feedberg.config.Names;
import java.text.Normalizer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Spells a header's text with what a name leaves out, such as the signs of {@code Margin %} and
 * {@code Margin $}. Tables store the spelling. Case, spaces and brackets still make no difference.
 */
final class Headings {
  private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{M}\\p{Nd}]+");
  private static final Pattern SIGN = Pattern.compile("[\\p{Sc}\\p{Sm}%‰#°]|(?<=\\p{Alnum})-$");

  private Headings() {}

  /** By key, for each column that has a sign, or shares its name with another heading. */
  static Map<String, String> of(List<String> keys, List<String> texts) {
    List<String> names = texts.stream().map(Names::of).toList();
    List<String> spellings = texts.stream().map(Headings::spelling).toList();
    Set<String> ambiguous = new HashSet<>();
    for (int i = 0; i < keys.size(); i++) {
      if (!spellings.get(i).isEmpty() && !spellings.get(i).equals(names.get(i))) {
        ambiguous.add(names.get(i));
      }
    }
    Map<String, String> headings = new HashMap<>();
    Map<String, Integer> repeats = new HashMap<>();
    for (int i = 0; i < keys.size(); i++) {
      String spelling = spellings.get(i);
      if (!spelling.isEmpty() && ambiguous.contains(names.get(i))) {
        int occurrence = repeats.merge(spelling, 1, Integer::sum);
        headings.put(keys.get(i), occurrence == 1 ? spelling : spelling + " " + occurrence);
      }
    }
    return Map.copyOf(headings);
  }

  private static String spelling(String text) {
    String start = text.substring(0, Math.min(text.length(), Limits.FIELD_NAME_CHARS));
    String lower = Normalizer.normalize(start, Normalizer.Form.NFKC).toLowerCase(Locale.ROOT);
    return (joined(WORD, lower, "_") + " " + joined(SIGN, lower, "")).strip();
  }

  private static String joined(Pattern pattern, String text, String separator) {
    return pattern
        .matcher(text)
        .results()
        .map(match -> match.group())
        .collect(Collectors.joining(separator));
  }
}
