package io.feedberg.admin.copy;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.PartitionSpecParser;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.SortOrderParser;
import org.apache.iceberg.types.TypeUtil;

/**
 * The target's field IDs, by the source's. A catalog numbers a new table's fields as it likes;
 * those that are added later keep their IDs.
 */
record FieldIds(Map<Integer, Integer> assigned) {
  private static final Pattern SOURCE_ID = Pattern.compile("(?<=\"source-id\":)\\d+");

  /** From the source's first schema, and what the target's catalog made of it. */
  static FieldIds between(Schema asked, Schema created) {
    Map<Integer, Integer> assigned = new HashMap<>();
    TypeUtil.indexNameById(asked.asStruct())
        .forEach((id, name) -> assigned.put(id, created.findField(name).fieldId()));
    return new FieldIds(assigned);
  }

  /** Whether the same IDs are in use, so that none can collide with a later field's. */
  boolean isPermutation() {
    return assigned.keySet().equals(Set.copyOf(assigned.values()));
  }

  boolean isIdentity() {
    return assigned.keySet().stream().allMatch(id -> of(id) == id);
  }

  int of(int id) {
    return assigned.getOrDefault(id, id);
  }

  Schema of(Schema schema) {
    return new Schema(
        schema.schemaId(),
        TypeUtil.assignIds(schema.asStruct(), this::of).asStructType().fields(),
        schema.identifierFieldIds().stream().map(this::of).collect(Collectors.toSet()));
  }

  PartitionSpec of(PartitionSpec spec, Schema target) {
    return PartitionSpecParser.fromJson(target, in(PartitionSpecParser.toJson(spec), SOURCE_ID));
  }

  SortOrder of(SortOrder order, Schema target) {
    return SortOrderParser.fromJson(target, in(SortOrderParser.toJson(order), SOURCE_ID));
  }

  /** The text, with each ID that the pattern finds replaced. */
  String in(String text, Pattern id) {
    return id.matcher(text)
        .replaceAll(found -> String.valueOf(of(Integer.parseInt(found.group()))));
  }
}
