package io.feedberg.table;

import io.feedberg.parse.PlainText;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.data.Record;
import org.jspecify.annotations.Nullable;

/** Matches the rows whose text has all of some words, in any case, and also within longer ones. */
public final class WordSearch implements Predicate<Record> {
  private final List<String> words;
  private final Set<Integer> html;
  private final int[] searched;

  public WordSearch(Columns columns, String words) {
    this.words = List.of(words.strip().toLowerCase(Locale.ROOT).split("\\s+", -1));
    html = positions(columns, Column.SUMMARY, Column.CONTENT);
    Set<Integer> addresses = positions(columns, Column.GUID, Column.LINK, Column.ENCLOSURES);
    searched =
        IntStream.range(0, columns.schema().columns().size())
            .filter(position -> columns.holdsValues(position) && !addresses.contains(position))
            .toArray();
  }

  private static Set<Integer> positions(Columns columns, Column... wanted) {
    return Stream.of(wanted).map(columns::position).collect(Collectors.toSet());
  }

  @Override
  public boolean test(Record row) {
    String text =
        IntStream.of(searched)
            .boxed()
            .flatMap(
                position ->
                    texts(row.get(position))
                        .map(value -> html.contains(position) ? PlainText.of(value) : value))
            .collect(Collectors.joining("\n"))
            .toLowerCase(Locale.ROOT);
    return words.stream().allMatch(text::contains);
  }

  private static Stream<String> texts(@Nullable Object value) {
    if (value instanceof Record struct) {
      return IntStream.range(0, struct.size()).mapToObj(struct::get).flatMap(WordSearch::texts);
    } else if (value instanceof Map<?, ?> map) {
      return texts(map.values());
    } else if (value instanceof Collection<?> list) {
      return list.stream().flatMap(WordSearch::texts);
    }
    return value instanceof String text ? Stream.of(text) : Stream.empty();
  }
}
