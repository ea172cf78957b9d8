package io.feedberg.conform;

import io.feedberg.parse.CellBlock;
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

  /** Past so many values, the looks are further apart, and each counts for several. */
  private static final int DENSE_UNTIL = 4_096;

  private static final int SPARSE_WEIGHT = 32;

  private static final int LONGEST_EXAMPLE = 40;

  private final FieldResolver resolver;
  private final Map<String, List<String>> covering = new HashMap<>();
  private final Map<String, Tally> byName = new LinkedHashMap<>();
  private final Map<String, Tally> byKey = new HashMap<>();
  private final NavigableSet<Integer> marks = new TreeSet<>();
  private int highestMark = Integer.MAX_VALUE;
  private long entries;

  private static final class Tally {
    final Map<ValueKind, Integer> forms = new EnumMap<>(ValueKind.class);
    final Examples examples = new Examples();
    long filled;
    long lastEntry;
    boolean wasArray;

    /** Which of the filled values is the next to be looked at. */
    long nextLook() {
      int step = filled < SAMPLE ? 1 : filled < DENSE_UNTIL ? SAMPLE : SAMPLE * SPARSE_WEIGHT;
      return (filled | (step - 1)) + 1;
    }

    void look(List<String> values) {
      forms.merge(
          wasArray ? ValueKind.ARRAY : ValueKind.of(values),
          filled > DENSE_UNTIL && filled % (SAMPLE * SPARSE_WEIGHT) == 0 ? SPARSE_WEIGHT : 1,
          Integer::sum);
      if (values.get(0).length() <= LONGEST_EXAMPLE) {
        examples.add(values.get(0));
      }
    }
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
        long due = tally.nextLook();
        if (++tally.filled == due || isArray != tally.wasArray) {
          tally.wasArray = isArray;
          tally.look(field.getValue());
        }
      }
    }
  }

  /** Whether each column has a tally of its own, which counting blocks relies on. */
  boolean keepsColumnsApart() {
    return byName.size() == resolver.header.size();
  }

  /** The same for rows of a block that are not faulty. */
  void count(CellBlock cells, int from, int to) {
    entries += to - from;
    for (int column = 0; column < resolver.header.size(); column++) {
      Tally tally = tally(resolver.header.get(column));
      long total = tally.filled + cells.filled(column, from, to);
      for (int row = from; tally.nextLook() <= total; ) {
        long due = tally.nextLook();
        while (tally.filled < due) {
          int end = (int) (row + due - tally.filled);
          tally.filled += cells.filled(column, row, end);
          row = end;
        }
        tally.look(List.of(cells.cell(row - 1, column)));
      }
      tally.filled = total;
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
  void mark(int idHashCode) {
    int mark = (Integer.reverseBytes(idHashCode * SCATTER) * SCATTER) >>> 8;
    if (mark < highestMark && marks.add(mark) && marks.size() > MARKS) {
      marks.pollLast();
      highestMark = marks.last();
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
