package io.feedberg.conform;

import java.io.Serializable;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** What one document's fields were like, for {@link FieldStatistics} to compare with the past. */
public final class FieldCounts implements Serializable {
  private final long entries;
  private final boolean declared;
  private final Map<String, Count> fields;
  private final List<Integer> marks;

  /**
   * One field.
   *
   * @param filled how many entries have a value
   * @param forms how many of a sample of those have each form
   */
  public record Count(long filled, Map<ValueKind, Integer> forms) implements Serializable {
    public static final Count NONE = new Count(0, Map.of());

    public int sampled() {
      return forms.values().stream().mapToInt(Integer::intValue).sum();
    }

    public int of(ValueKind form) {
      return forms.getOrDefault(form, 0);
    }

    public ValueKind commonest() {
      return forms.isEmpty()
          ? ValueKind.TEXT
          : Collections.max(forms.entrySet(), Map.Entry.comparingByValue()).getKey();
    }
  }

  FieldCounts(
      long entries, DocumentSchema.Kind kind, Map<String, Count> fields, List<Integer> marks) {
    this.entries = entries;
    this.declared = kind == DocumentSchema.Kind.PATCHES;
    this.fields = fields;
    this.marks = marks;
  }

  public long entries() {
    return entries;
  }

  /** Whether a header names the fields, so that an absent one is absent on purpose. */
  public boolean declared() {
    return declared;
  }

  public Map<String, Count> fields() {
    return fields;
  }

  /** A sample of hashed ids, which tells how much of the document was seen before. */
  public List<Integer> marks() {
    return marks;
  }

  List<String> namesOf(ValueKind form) {
    return fields.entrySet().stream()
        .filter(field -> field.getValue().commonest() == form)
        .map(Map.Entry::getKey)
        .toList();
  }
}
