package io.feedberg.state;

import io.feedberg.config.Contract;
import io.feedberg.config.Feed;
import io.feedberg.config.Names;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A feed's {@code key}, to tell whether its ids are still made of the same fields.
 *
 * @param parts for each field, its own name and then the contract's others for it
 */
public record KeySetting(List<List<String>> parts) implements Serializable {
  private static final String DEFAULT_FIELD = "id";

  public static KeySetting of(Feed feed) {
    List<String> fields = feed.key().isEmpty() ? List.of(DEFAULT_FIELD) : feed.key();
    return new KeySetting(fields.stream().map(field -> spellings(field, feed.contract())).toList());
  }

  private static List<String> spellings(String field, @Nullable Contract contract) {
    List<String> names = new ArrayList<>(List.of(field.equals("*") ? field : Names.of(field)));
    for (Contract.Term term : contract == null ? List.<Contract.Term>of() : contract.fields()) {
      List<String> ofTerm =
          Stream.concat(Stream.of(term.name()), term.aliases().stream()).map(Names::of).toList();
      if (ofTerm.contains(names.get(0))) {
        names.addAll(ofTerm);
        Optional.ofNullable(term.column()).ifPresent(names::add);
      }
    }
    return names;
  }

  public List<String> names() {
    return parts.stream().map(spellings -> spellings.get(0)).toList();
  }

  public boolean isSameAs(List<String> logged) {
    return logged.size() == parts.size()
        && IntStream.range(0, parts.size()).allMatch(i -> parts.get(i).contains(logged.get(i)));
  }
}
