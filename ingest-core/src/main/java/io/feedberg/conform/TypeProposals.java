package io.feedberg.conform;

import io.feedberg.config.Feed;
import io.feedberg.config.FieldType;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The types that a feed's texts suggest, for a person to put into a contract. A member of a nested
 * value goes by its flattened name. What looks like a missing value counts for no type.
 */
public final class TypeProposals {
  private final Feed feed;
  private final Map<String, ScalarProposal> byName = new HashMap<>();

  public TypeProposals(Feed feed) {
    this.feed = feed;
  }

  /** Takes a text, or a tree of them. */
  public void add(String name, @Nullable Object tree) {
    if (tree instanceof List<?> list) {
      list.forEach(element -> add(name, element));
    } else if (tree instanceof Map<?, ?> map) {
      map.forEach((member, value) -> add(name + "_" + Trees.name(member), value));
    } else if (tree != null) {
      of(name).add(tree.toString());
    }
  }

  private ScalarProposal of(String name) {
    return byName.computeIfAbsent(name, absent -> new ScalarProposal(name, feed));
  }

  public void endDocument() {
    byName.values().forEach(ScalarProposal::endDocument);
  }

  /** The type with each of its strings replaced, where no spelling but these means "no value". */
  public FieldType refine(String name, FieldType type, Set<String> nulls) {
    if (type instanceof FieldType.ListOf list) {
      return new FieldType.ListOf(refine(name, list.element(), nulls));
    } else if (type instanceof FieldType.Struct struct) {
      Map<String, FieldType> members = new LinkedHashMap<>(struct.members());
      members.replaceAll((member, inner) -> refine(name + "_" + member, inner, nulls));
      return new FieldType.Struct(members);
    }
    return type.equals(FieldType.string()) && nulls.containsAll(of(name).placeholders())
        ? of(name).type()
        : type;
  }

  /**
   * The spellings that stand among numbers or dates. One that is also a word or a code, as NA is,
   * is left out if a field of text has it too.
   */
  public Set<String> nullSpellings() {
    Set<String> amongTyped = new TreeSet<>();
    Set<String> amongText = new HashSet<>();
    byName
        .values()
        .forEach(
            field ->
                (field.type().equals(FieldType.string()) ? amongText : amongTyped)
                    .addAll(field.placeholders()));
    amongTyped.removeIf(text -> amongText.contains(text) && text.matches("(?i)(?!null)[a-z]+"));
    return amongTyped;
  }

  /** Why a field that looks like numbers or dates stays text, if it does. */
  public @Nullable String doubt(String name, Set<String> nulls) {
    ScalarProposal field = of(name);
    return field.type().equals(FieldType.string()) || nulls.containsAll(field.placeholders())
        ? field.doubt()
        : "%s, but for %s; see null_values"
            .formatted(field.type(), JsonText.array(List.copyOf(field.placeholders())));
  }
}
