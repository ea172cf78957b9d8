package io.feedberg.parse.records;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Gathers an object's members. One that comes again becomes a list, so that no value is lost. */
final class Members {
  private final Map<String, @Nullable Object> values = new LinkedHashMap<>();
  private final Map<String, List<@Nullable Object>> repeated = new HashMap<>();

  void add(String name, @Nullable Object value) {
    if (!values.containsKey(name)) {
      values.put(name, value);
      return;
    }
    List<@Nullable Object> all = repeated.get(name);
    if (all == null) {
      all = new ArrayList<>();
      all.add(values.put(name, all));
      repeated.put(name, all);
    }
    all.add(value);
  }

  Map<String, @Nullable Object> values() {
    return values;
  }
}
