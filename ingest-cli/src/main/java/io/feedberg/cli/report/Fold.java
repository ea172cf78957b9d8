package io.feedberg.cli.report;

import io.feedberg.cli.output.Words;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A part of a long list.
 *
 * @param label what a reader clicks to see it; null for the part that is always shown
 */
record Fold<T>(@Nullable String label, List<T> items) {
  /** The first few items, and then the others under one label for each kind. */
  static <T> List<Fold<T>> after(int shown, List<T> items, Function<T, String> kind) {
    if (items.size() <= shown + shown / 4) {
      return items.isEmpty() ? List.of() : List.of(new Fold<>(null, items));
    }
    List<Fold<T>> parts = new ArrayList<>();
    parts.add(new Fold<>(null, items.subList(0, shown)));
    items.stream()
        .skip(shown)
        .collect(Collectors.groupingBy(kind, LinkedHashMap::new, Collectors.toList()))
        .forEach(
            (name, rest) ->
                parts.add(new Fold<>(Words.number(rest.size()) + " more " + name, rest)));
    return parts;
  }
}
