package io.feedberg.parse.records;

import io.feedberg.config.FeedException;
import io.feedberg.config.Limits;
import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A file's columns. Its rows share them, so that a row costs no hash table of its own. */
final class Header {
  static final String TOO_MANY = "the document has more than " + Limits.FIELDS + " fields";

  private final List<String> keys;
  private final Map<String, String> headings;
  private final Map<String, Integer> indexes = new HashMap<>();

  /**
   * A repeated name gets a number: {@code note}, {@code note_2}.
   *
   * @param texts what the file calls each column
   */
  Header(List<String> names, List<String> texts) {
    if (names.size() > Limits.FIELDS) {
      throw new FeedException(TOO_MANY);
    }
    Set<String> given = new HashSet<>(names);
    Map<String, Integer> repeats = new HashMap<>();
    List<String> distinct = new ArrayList<>();
    for (String name : names) {
      String key = name;
      while (indexes.containsKey(key) || (!key.equals(name) && given.contains(key))) {
        key = name + "_" + (repeats.merge(name, 1, Integer::sum) + 1);
      }
      indexes.put(key, distinct.size());
      distinct.add(key);
    }
    keys = List.copyOf(distinct);
    headings = Headings.of(keys, texts);
  }

  Map<String, String> headings() {
    return headings;
  }

  List<String> keys() {
    return keys;
  }

  /** An entry's fields, from each column's values in order. */
  Map<String, List<String>> fields(List<List<String>> values) {
    return new Fields(values);
  }

  /** Adds values to a field's. Most fields have one, and need no list that can grow. */
  static List<String> joined(List<String> values, List<String> more) {
    if (values.isEmpty()) {
      return more;
    }
    List<String> all = values.size() == 1 ? new ArrayList<>(values) : values;
    all.addAll(more);
    return all;
  }

  private final class Fields extends AbstractMap<String, List<String>> {
    private final List<List<String>> values;

    Fields(List<List<String>> values) {
      this.values = values;
    }

    @Override
    public @Nullable List<String> get(Object key) {
      Integer index = indexes.get(key);
      return index == null ? null : values.get(index);
    }

    @Override
    public boolean containsKey(Object key) {
      return indexes.containsKey(key);
    }

    @Override
    public Set<Map.Entry<String, List<String>>> entrySet() {
      return new AbstractSet<>() {
        @Override
        public int size() {
          return keys.size();
        }

        @Override
        public Iterator<Map.Entry<String, List<String>>> iterator() {
          return new Iterator<>() {
            private int next;

            @Override
            public boolean hasNext() {
              return next < keys.size();
            }

            @Override
            public Map.Entry<String, List<String>> next() {
              int index = next++;
              return Map.entry(keys.get(index), values.get(index));
            }
          };
        }
      };
    }
  }
}
