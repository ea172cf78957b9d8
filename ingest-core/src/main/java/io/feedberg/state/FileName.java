package io.feedberg.state;

import io.feedberg.config.Names;
import io.feedberg.source.FileNames;
import java.io.Serializable;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a file's path says of its place among its folder's files.
 *
 * @param date the last date in it as {@code yyyyMMddHHmmss}, or empty
 * @param series the path without its numbers: {@code part-1} and {@code part-2} have the same
 * @param sortable the path with padded numbers, so that {@code delta-9} is before {@code delta-10}
 */
public record FileName(String path, String date, Role role, String series, String sortable)
    implements Serializable {
  /** Year first, since no other order can be told from a name alone. Day and time are optional. */
  private static final Pattern DATE =
      Pattern.compile(
          "(?<!\\d)((?:19|20)\\d\\d)[-_./]?(0[1-9]|1[0-2])(?:[-_./]?(0[1-9]|[12]\\d|3[01])"
              + "(?:(?:T|[-_ ](?=\\d\\d[-_:.]?[0-5]\\d))?([01]\\d|2[0-3])"
              + "(?:[-_:.]?([0-5]\\d)(?:[-_:.]?([0-5]\\d)\\d*)?)?)?)?(?!\\d)");

  private static final Pattern MAIN =
      words("main|full|base|baseline|initial|master|complete|snapshot");
  private static final Pattern DELTA =
      words("deltas?|incr|increment|incremental|diff|changes?|updates?");

  /** A ZIP file, or the folder above {@code region=north/} or {@code part-00001}. */
  private static final Pattern SNAPSHOT_OF_PARTS =
      Pattern.compile("(?i).*?\\.zip/|(.*?/)??(?=[^/=]+=[^/]*/|[^/]*(?<![a-z])part[-_]?\\d)");

  private static final Pattern NUMBER = Pattern.compile("\\d{1,18}");

  /** In the order in which files of one date apply. */
  public enum Role {
    MAIN,
    UNSTATED,
    DELTA
  }

  /** Whole words, also in CamelCase: {@code domain} and {@code exchange} say nothing. */
  private static Pattern words(String alternatives) {
    return Pattern.compile(
        "(?:(?<![A-Za-z])|(?<=[a-z])(?=[A-Z]))(?i:" + alternatives + ")(?![a-z])");
  }

  public static FileName of(String path) {
    Role role =
        DELTA.matcher(path).find()
            ? Role.DELTA
            : MAIN.matcher(path).find() ? Role.MAIN : Role.UNSTATED;
    return new FileName(
        path,
        dateIn(path),
        role,
        NUMBER.matcher(path).replaceAll("#"),
        NUMBER
            .matcher(path)
            .replaceAll(number -> "0".repeat(18 - number.group().length()) + number.group()));
  }

  private static String dateIn(String path) {
    StringBuilder digits = new StringBuilder();
    for (Matcher date = DATE.matcher(path); date.find(); ) {
      digits.setLength(0);
      for (int part = 1; part <= date.groupCount(); part++) {
        digits.append(date.group(part) == null ? "00" : date.group(part));
      }
    }
    return digits.toString();
  }

  /** What the files of one snapshot have in common. */
  public String snapshot() {
    Matcher whole = SNAPSHOT_OF_PARTS.matcher(path);
    return isDated() ? date : whole.lookingAt() ? whole.group() + "*" : path;
  }

  boolean isInArchive() {
    return path.toLowerCase(Locale.ROOT).contains(".zip/");
  }

  boolean isDated() {
    return !date.isEmpty();
  }

  /** Negative if the words or numbers put this file first, and 0 if they say nothing. */
  int compareWords(FileName other) {
    return role != other.role
        ? role.compareTo(other.role)
        : series.equals(other.series) ? sortable.compareTo(other.sortable) : 0;
  }

  boolean followsInSeries(FileName other) {
    return series.equals(other.series) && sortable.compareTo(other.sortable) > 0;
  }

  /** As {@code backup/main.csv} and {@code main (copy).csv} do {@code main.csv}. */
  boolean isNamedAfter(FileName original) {
    return ("_" + Names.of(path) + "_").contains("_" + original.stem() + "_")
        || stem().equals(original.stem());
  }

  private String stem() {
    return Names.of(FileNames.lastPart(path).replaceFirst("\\.\\p{Alpha}.*", ""));
  }
}
