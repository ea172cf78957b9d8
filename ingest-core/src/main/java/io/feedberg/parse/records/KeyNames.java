package io.feedberg.parse.records;

import io.feedberg.config.Contract;
import io.feedberg.config.Feed;
import io.feedberg.config.Names;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The names that a feed's key fields go by. A header or a record is known by having one. */
record KeyNames(List<String> spellings, Set<String> names) {
  static KeyNames of(Feed feed) {
    Set<String> names = new HashSet<>();
    List<String> spellings = feed.key().isEmpty() ? List.of("id") : feed.key();
    for (String field : spellings) {
      if (!field.equals("*")) {
        names.add(Names.of(field));
      }
    }
    Contract contract = feed.contract();
    for (Contract.Term term : contract == null ? List.<Contract.Term>of() : contract.fields()) {
      if (names.contains(Names.of(term.name()))) {
        term.aliases().forEach(alias -> names.add(Names.of(alias)));
      }
    }
    return new KeyNames(spellings, names);
  }

  /** Tells {@code id} from {@code _id}, which have one name. */
  boolean spells(String field) {
    return spellings.stream().anyMatch(field::equalsIgnoreCase);
  }

  boolean isIn(CsvRow row) {
    return row.cells().stream()
        .anyMatch(cell -> !cell.isEmpty() && cell.length() < 200 && includes(cell));
  }

  boolean includes(String field) {
    return names.contains(Names.of(field));
  }
}
