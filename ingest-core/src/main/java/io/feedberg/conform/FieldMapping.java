package io.feedberg.conform;

import io.feedberg.config.Contract;
import io.feedberg.config.FieldType;
import org.jspecify.annotations.Nullable;

/**
 * One place for a value in a row. A contract's aliases share one, so it is compared by identity.
 */
final class FieldMapping {
  /** What settings and the contract call it. */
  final String name;

  /** Null where the value is consumed as the id, a date or the categories, and gets no cell. */
  final @Nullable Field field;

  final Contract.@Nullable Term term;

  /** Null where the values stay as they are written. */
  final @Nullable ValueReader reader;

  /** Whether its changes are no edit. */
  final boolean ignored;

  FieldMapping(
      String name,
      @Nullable Field field,
      Contract.@Nullable Term term,
      @Nullable ValueReader reader,
      boolean ignored) {
    this.name = name;
    this.field = field;
    this.term = term;
    this.reader = reader;
    this.ignored = ignored;
  }

  @Nullable FieldType promisedType() {
    return term == null ? null : term.type();
  }
}
