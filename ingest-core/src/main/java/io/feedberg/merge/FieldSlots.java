package io.feedberg.merge;

import io.feedberg.conform.Field;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;

/**
 * Numbers one document's fields, for its encoded rows to refer to. It may be used on many threads.
 */
final class FieldSlots {
  /**
   * One field.
   *
   * @param hashesValues whether its values count towards an entry's hash
   * @param whenEmpty what it adds to the hash without any
   */
  record Slot(int number, boolean hashesValues, long nameHash, Digest whenEmpty) {}

  private final IdentityHashMap<Field, Slot> slots = new IdentityHashMap<>();
  private final List<Field> fields = new ArrayList<>();

  synchronized Slot of(Field field) {
    Slot slot = slots.get(field);
    if (slot == null) {
      long nameHash = ContentHash.nameHash(field.name());
      slot =
          new Slot(
              fields.size(),
              field.hashed() && field.placement() != Field.Placement.NESTED,
              nameHash,
              ContentHash.ofEmpty(nameHash));
      slots.put(field, slot);
      fields.add(field);
    }
    return slot;
  }

  /** By their numbers. */
  synchronized List<Field> fields() {
    return List.copyOf(fields);
  }
}
