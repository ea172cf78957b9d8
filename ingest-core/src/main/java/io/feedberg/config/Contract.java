package io.feedberg.config;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a feed has promised to deliver. */
public record Contract(
    int version,
    NewFields newFields,
    BadEntries badEntries,
    long minEntries,
    List<Term> fields,
    Map<Integer, String> changelog)
    implements Serializable {

  /** What becomes of a field that the contract does not name. */
  public enum NewFields {
    EVOLVE,
    EXTRA,
    FAIL
  }

  /** What an entry that breaks the contract does to its document. */
  public enum BadEntries {
    FAIL,
    REJECT
  }

  /**
   * The promise about one field.
   *
   * @param populated the least share of a document's entries that have a value, from 0 to 1
   * @param column the column to fill, where it is not named after the field
   */
  public record Term(
      String name,
      FieldType type,
      boolean required,
      double populated,
      List<String> aliases,
      @Nullable String column)
      implements Serializable {}
}
