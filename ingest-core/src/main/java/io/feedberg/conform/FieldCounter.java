package io.feedberg.conform;

import io.feedberg.parse.Entry;
import io.feedberg.parse.Nested;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;

/** Counts a document's fields as its entries pass, in memory that does not grow with them. */
final class FieldCounter {
  private static final int MARKS = 32;

  /** Spreads the hashes of ids that differ only in their last digits. */
  private static final int SCATTER = 0x9E3779B1;

  /** The form of a field's first values is looked at, and then of one in so many. */
  private static final int SAMPLE = 32;

  private static final int LONGEST_EXAMPLE = 40;

  private final FieldResolver resolver;
  private final Map<String, List<String>> covering = new HashMap<>();
  private final Map<String, Tally> byName = new LinkedHashMap<>();
  private final Map<String, Tally> byKey = new HashMap<>();
  private final NavigableSet<Integer> marks = new TreeSet<>();
  private long entries;

  private static final class Tally {
    final Map<ValueKind, Integer> forms = new EnumMap<>(ValueKind.class);
    final Examples examples = new Examples();
    long filled;
    long lastEntry;
    boolean wasArray;
  }

  FieldCounter(FieldResolver resolver) {
    this.resolver = resolver;
    resolver.header.forEach(this::tally);
  }

  /** A damaged entry says nothing of its feed's fields. */
  void count(Entry entry) {
    if (entry.fault() != null) {
      return;
    }
    entries++;
    for (Map.Entry<String, List<String>> field : entry.fields().entrySet()) {
      Tally tally = tally(field.getKey());
      if (!field.getValue().isEmpty() && tally.lastEntry != entries) {
        tally.lastEntry = entries;
        boolean isArray = isInArray(field.getKey(), entry);
        if (++tally.filled <= SAMPLE || tally.filled % SAMPLE == 0 || isArray != tally.wasArray) {
          tally.wasArray = isArray;
          tally.forms.merge(
              isArray ? ValueKind.ARRAY : ValueKind.of(field.getValue()), 1, Integer::sum);
          if (field.getValue().get(0).length() <= LONGEST_EXAMPLE) {
            tally.examples.add(field.getValue().get(0));
          }
        }
      }
    }
  }

  private boolean isInArray(String key, Entry entry) {
    if (!entry.nested().isEmpty()) {
      for (String outer : covering.computeIfAbsent(key, Nested::keysCovering)) {
        Nested nested = entry.nested().get(outer);
        if (nested != null && nested.kind() == Nested.Kind.ARRAY) {
          return true;
        }
      }
    }
    return false;
  }

  /** By key. An array has those of its members. */
  Map<String, List<String>> examples() {
    Map<String, List<String>> examples = new HashMap<>();
    byKey.forEach(
        (key, tally) -> {
          for (String example : tally.examples.values()) {
            Nested.keysCovering(key)
                .forEach(
                    outer ->
                        examples.computeIfAbsent(outer, absent -> new ArrayList<>()).add(example));
          }
        });
    return examples;
  }

  /** Keeps the lowest hashes, so that two documents sample the same ids in any order. */
  void mark(String id) {
    int mark = (Integer.reverseBytes(id.hashCode() * SCATTER) * SCATTER) >>> 8;
    if ((marks.size() < MARKS || mark < marks.last()) && marks.add(mark) && marks.size() > MARKS) {
      marks.pollLast();
    }
  }

  long entries() {
    return entries;
  }

  FieldCounts counts() {
    Map<String, FieldCounts.Count> fields = new LinkedHashMap<>();
    byName.forEach(
        (name, tally) -> fields.put(name, new FieldCounts.Count(tally.filled, tally.forms)));
    return new FieldCounts(entries, resolver.kind, fields, List.copyOf(marks));
  }

  private Tally tally(String key) {
    Tally tally = byKey.get(key);
    if (tally == null) {
      tally = byName.computeIfAbsent(resolver.source(key).name(), name -> new Tally());
      byKey.put(key, tally);
    }
    return tally;
  }
}
