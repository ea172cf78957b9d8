package io.feedberg.poll;

import io.feedberg.source.SourceFile;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Puts files oldest first: by the date in their names where all have one, else by their age. */
final class FileOrder {
  /** Year first, since no other order can be told from a name alone. Day and time are optional. */
  private static final Pattern DATE =
      Pattern.compile(
          "(?<!\\d)((?:19|20)\\d\\d)[-_./]?(0[1-9]|1[0-2])(?:[-_./]?(0[1-9]|[12]\\d|3[01])"
              + "(?:(?:T|[-_ ](?=\\d\\d[-_:.]?[0-5]\\d))?([01]\\d|2[0-3])"
              + "(?:[-_:.]?([0-5]\\d)(?:[-_:.]?([0-5]\\d)\\d*)?)?)?)?(?!\\d)");

  /** Unpacking or uploading files together gives them one time, and "delta" sorts before "main". */
  private static final Pattern DELTA = Pattern.compile("(?i)delta|incr|diff|change|update");

  private static final Pattern NUMBER = Pattern.compile("\\d{1,18}");

  private FileOrder() {}

  static List<SourceFile> oldestFirst(List<SourceFile> files) {
    Map<String, String> dates = new HashMap<>();
    files.forEach(file -> dates.put(file.name(), dateIn(file.name())));
    if (dates.containsValue("")) {
      dates.clear();
    }
    return files.stream()
        .sorted(
            Comparator.comparing((SourceFile file) -> dates.getOrDefault(file.name(), ""))
                .thenComparing(SourceFile::modified)
                .thenComparing(file -> DELTA.matcher(file.name()).find())
                .thenComparing(file -> withPaddedNumbers(file.name())))
        .toList();
  }

  /** The last date in a name as {@code yyyyMMddHHmmss}, or nothing. */
  private static String dateIn(String name) {
    StringBuilder digits = new StringBuilder();
    for (Matcher date = DATE.matcher(name); date.find(); ) {
      digits.setLength(0);
      for (int part = 1; part <= date.groupCount(); part++) {
        digits.append(date.group(part) == null ? "00" : date.group(part));
      }
    }
    return digits.toString();
  }

  /** So that delta-9 comes before delta-10. */
  private static String withPaddedNumbers(String name) {
    return NUMBER
        .matcher(name)
        .replaceAll(number -> "0".repeat(18 - number.group().length()) + number.group());
  }
}
