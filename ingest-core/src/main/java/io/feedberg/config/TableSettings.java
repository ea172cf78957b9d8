package io.feedberg.config;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where a feed's rows go, and how that table is laid out. What is null is left as it is.
 *
 * @param name in place of the run's table
 */
public record TableSettings(
    @Nullable String name, @Nullable List<Term> partitionBy, @Nullable List<Term> sortBy)
    implements Serializable {
  public static final TableSettings DEFAULT = new TableSettings(null, null, null);

  static final List<String> KEYS = List.of("table", "partition_by", "sort_by");

  private static final Pattern TERM =
      Pattern.compile("(?i)(?:(\\w+)(?:\\[(\\d+)])? *\\(([^()]*)\\)|([^(),]+?))(?: +(asc|desc))?");

  /** A comma that no parentheses enclose. */
  private static final Pattern BETWEEN_TERMS = Pattern.compile(",(?![^()]*\\))");

  /**
   * A column under one of Iceberg's transforms.
   *
   * @param transform as Iceberg's specification writes it, such as {@code bucket[16]}
   */
  public record Term(String transform, String column, boolean descending) implements Serializable {
    @Override
    public String toString() {
      return transform.equals("identity") ? column : transform + "(" + column + ")";
    }
  }

  TableSettings with(Yaml value) {
    return switch (value.key()) {
      case "table" -> new TableSettings(value.as(Variables::checked), partitionBy, sortBy);
      case "partition_by" -> new TableSettings(name, terms(value), sortBy);
      default -> new TableSettings(name, partitionBy, terms(value));
    };
  }

  /**
   * YAML splits an unquoted {@code [bucket(16, id)]} at its comma, so the items are joined first.
   */
  private static List<Term> terms(Yaml value) {
    List<Term> terms = new ArrayList<>();
    for (String text :
        BETWEEN_TERMS
            .splitAsStream(String.join(",", value.texts()))
            .filter(text -> !text.isBlank())
            .toList()) {
      Term term = term(text.strip());
      if (term == null || (term.descending && !value.key().equals("sort_by"))) {
        throw value.error(
            "%s: '%s' is not a column, year(c), month(c), day(c), hour(c), bucket(N, c) or truncate(N, c)"
                .formatted(value.key(), text.strip()));
      }
      terms.add(term);
    }
    return List.copyOf(terms);
  }

  private static @Nullable Term term(String text) {
    Matcher parts = TERM.matcher(text);
    if (!parts.matches()) {
      return null;
    }
    boolean descending = "desc".equalsIgnoreCase(parts.group(5));
    if (parts.group(4) != null) {
      return new Term("identity", column(parts.group(4)), descending);
    }
    Map<Boolean, List<String>> arguments =
        Stream.concat(Stream.ofNullable(parts.group(2)), Stream.of(parts.group(3).split(",", -1)))
            .map(String::strip)
            .collect(Collectors.partitioningBy(argument -> argument.matches("[1-9]\\d{0,8}")));
    List<String> widths = arguments.getOrDefault(true, List.of());
    List<String> columns = arguments.getOrDefault(false, List.of());
    String transform = parts.group(1).toLowerCase(Locale.ROOT).replaceFirst("s$", "");
    boolean isValid =
        columns.size() == 1
            && switch (transform) {
              case "identity", "year", "month", "day", "hour" -> widths.isEmpty();
              case "bucket", "truncate" -> widths.size() == 1;
              default -> false;
            };
    return isValid
        ? new Term(
            widths.isEmpty() ? transform : transform + "[" + widths.get(0) + "]",
            column(columns.get(0)),
            descending)
        : null;
  }

  private static String column(String text) {
    return text.startsWith("_") ? text : Names.of(text);
  }
}
