package io.feedberg.drift;

import io.feedberg.conform.FieldCounts;
import io.feedberg.conform.FieldCounts.Count;
import io.feedberg.conform.ValueKind;
import java.io.Serializable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** One document's {@link FieldCounts}, in a form that can be sent to another machine. */
public record DocumentFields(
    long entries, boolean declared, List<Field> fields, List<Integer> marks)
    implements Serializable {

  record Field(String name, long filled, Map<ValueKind, Integer> forms) implements Serializable {}

  public static DocumentFields of(FieldCounts counts) {
    List<Field> fields =
        counts.fields().entrySet().stream()
            .map(
                each -> new Field(each.getKey(), each.getValue().filled(), each.getValue().forms()))
            .toList();
    return new DocumentFields(counts.entries(), counts.declared(), fields, counts.marks());
  }

  Map<String, Count> byName() {
    Map<String, Count> counts = new LinkedHashMap<>();
    fields.forEach(field -> counts.put(field.name, new Count(field.filled, field.forms)));
    return counts;
  }
}
