package io.feedberg.conform;

import io.feedberg.config.Contract;
import io.feedberg.config.Feed;
import io.feedberg.config.Names;
import io.feedberg.parse.Entry;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The fields that a feed's settings and contract name, each under the contract's own name. */
final class FieldRoles {
  private static final String ID = "id";

  private final Map<String, Contract.Term> terms = new HashMap<>();
  private final Map<String, String> resolved = new ConcurrentHashMap<>();
  private final boolean posts;
  private final List<String> spelledKey;

  /** Empty for posts that have no configured key, and for a key of the whole record. */
  final List<String> key;

  final String published;
  final String updated;
  final List<String> ignored;

  /** The fields of {@code delete_when}. */
  final List<String> markers;

  FieldRoles(Feed feed, DocumentSchema.Kind kind) {
    posts = kind.isPosts();
    if (feed.contract() != null) {
      for (Contract.Term term : feed.contract().fields()) {
        terms.put(Names.of(term.name()), term);
        term.aliases().forEach(alias -> terms.putIfAbsent(Names.of(alias), term));
      }
    }
    List<String> configured = feed.key().isEmpty() && !posts ? List.of(ID) : feed.key();
    spelledKey = configured;
    key = configured.contains("*") ? List.of() : configured.stream().map(this::resolve).toList();
    published = resolve(Objects.requireNonNullElse(feed.published(), Entry.PUBLISHED));
    updated = resolve(Objects.requireNonNullElse(feed.updated(), Entry.UPDATED));
    markers = feed.changes().deleteWhen().keySet().stream().map(this::resolve).toList();
    ignored = feed.ignoreChanges().stream().map(this::resolve).toList();
  }

  String resolve(String field) {
    return resolved.computeIfAbsent(field, this::lookUp);
  }

  private String lookUp(String field) {
    String name = Names.of(field);
    Contract.Term term = terms.get(name);
    return term == null ? name : Names.of(term.name());
  }

  /**
   * Whether the key's setting spells the field just so, which tells {@code id} from {@code _id}.
   */
  boolean spellsKey(String field) {
    return spelledKey.stream().anyMatch(field::equalsIgnoreCase);
  }

  Contract.@Nullable Term term(String name) {
    return terms.get(name);
  }

  static String columnOf(Contract.Term term) {
    return term.column() == null ? Names.of(term.name()) : term.column();
  }

  boolean isContractColumn(String name) {
    return terms.values().stream().anyMatch(term -> name.equals(term.column()));
  }

  boolean isDate(String name) {
    return name.equals(published) || name.equals(updated);
  }

  /** Whether a row holds the field as its id, a date or its categories. */
  boolean isConsumed(String name) {
    return isDate(name) || (posts ? name.equals(Entry.CATEGORIES) : isIdColumn(name));
  }

  private boolean isIdColumn(String name) {
    return name.equals(ID) && key.equals(List.of(ID));
  }
}
