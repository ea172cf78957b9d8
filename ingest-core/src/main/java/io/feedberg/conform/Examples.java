package io.feedberg.conform;

import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The few values of a field that settle what {@code 1,234} and {@code 03/04/2026} mean in it. */
public final class Examples {
  private final Map<Object, String> byEvidence = new HashMap<>();

  /** Looks at each scalar of a tree. */
  public void add(@Nullable Object tree) {
    if (tree instanceof List<?> list) {
      list.forEach(this::add);
    } else if (tree instanceof Map<?, ?> map) {
      map.values().forEach(this::add);
    } else if (tree != null) {
      Object evidence = evidence(tree.toString().strip());
      if (evidence != null) {
        byEvidence.putIfAbsent(evidence, tree.toString());
      }
    }
  }

  private static @Nullable Object evidence(String text) {
    boolean withPoint = Numerals.plain(text, '.') != null;
    boolean withComma = Numerals.plain(text, ',') != null;
    if (withPoint || withComma) {
      return withPoint == withComma ? null : withPoint ? "." : ",";
    }
    WrittenDate written =
        text.isEmpty() || !Character.isDigit(text.charAt(0))
            ? null
            : DateScanner.scan(text, ZoneOffset.UTC);
    return written == null || written.date() == null || written.readings().isEmpty()
        ? null
        : String.valueOf(written.evidence());
  }

  public List<String> values() {
    return List.copyOf(byEvidence.values());
  }
}
