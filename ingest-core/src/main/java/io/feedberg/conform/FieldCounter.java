package io.feedberg.conform;

import io.feedberg.parse.Entry;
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

  private final FieldResolver resolver;
  private final Map<String, Tally> byName = new LinkedHashMap<>();
  private final Map<String, Tally> byKey = new HashMap<>();
  private final NavigableSet<Integer> marks = new TreeSet<>();
  private long entries;

  private static final class Tally {
    final Map<ValueKind, Integer> forms = new EnumMap<>(ValueKind.class);
    long filled;
    long lastEntry;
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
        if (++tally.filled <= SAMPLE || tally.filled % SAMPLE == 0) {
          tally.forms.merge(ValueKind.of(field.getValue()), 1, Integer::sum);
        }
      }
    }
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
