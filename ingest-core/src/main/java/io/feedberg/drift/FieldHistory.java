package io.feedberg.drift;

import io.feedberg.conform.FieldCounts;
import io.feedberg.conform.ValueKind;

/**
 * What is usual for one field.
 *
 * @param filled how often an entry has a value
 * @param formed how often a value has the usual form
 */
record FieldHistory(Presence presence, Rate filled, ValueKind form, Rate formed) {

  enum Presence {
    /** It was in the last document. */
    PRESENT,
    /** It was not, which is no news yet. */
    ABSENT,
    /** It has been reported as vanished or renamed. */
    GONE,
    /** It is a column that has gone and come back, so some files simply lack it. */
    OCCASIONAL
  }

  static FieldHistory of(FieldCounts.Count count, long entries) {
    ValueKind form = count.commonest();
    return new FieldHistory(
        Presence.PRESENT,
        Rate.of((double) count.filled(), (double) entries),
        form,
        Rate.of(count.of(form), count.sampled()));
  }

  FieldHistory with(Presence next) {
    return new FieldHistory(next, filled, form, formed);
  }
}
