package io.feedberg.conform;

import java.io.Serializable;
import java.util.List;

/**
 * What all rows of one document have in common.
 *
 * @param fields every field that a row has a cell for, in order of appearance
 * @param notation how to read its text into a column that has been retyped
 */
public record DocumentSchema(
    Kind kind, List<Field> fields, DateRole published, DateRole updated, Notation notation)
    implements Serializable {

  /** What one of a row's two dates does to a stored row. */
  public enum DateRole {
    /** The file lacks the column, so the stored date stays. */
    ABSENT,
    /** It is stored along with an edit, and its change alone is none. */
    IGNORED,
    HASHED
  }

  public boolean setsPublished() {
    return published != DateRole.ABSENT;
  }

  public boolean setsUpdated() {
    return updated != DateRole.ABSENT;
  }

  /** How rows are told apart, and what they do to a stored row. */
  public enum Kind {
    /** Feed entries, known by guid, link or text. Each replaces its whole row. */
    POSTS,
    /** Feed entries with a configured key. Each replaces its whole row. */
    KEYED_POSTS,
    /** JSON records. Each replaces its whole row. */
    RECORDS,
    /** CSV or Parquet rows, with a cell for every column. Other columns keep their values. */
    PATCHES;

    public boolean isPosts() {
      return this == POSTS || this == KEYED_POSTS;
    }
  }
}
